# Written by "npm run generate" from src/api. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: etcdusers.etcdhub.dev
spec:
  group: etcdhub.dev
  scope: Namespaced
  names:
    kind: EtcdUser
    listKind: EtcdUserList
    plural: etcdusers
    singular: etcduser
    shortNames:
      - ehu
    categories:
      - etcdhub
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Cluster
          type: string
          jsonPath: .spec.cluster
        - name: Login
          type: string
          jsonPath: .status.login
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - name: Enforced
          type: string
          jsonPath: .status.conditions[?(@.type=="Enforced")].status
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
          priority: 1
      schema:
        openAPIV3Schema:
          description: A user of an etcd cluster, with its permissions and the Secrets that hold its credentials.
          type: object
          required:
            - spec
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              type: object
              required:
                - cluster
              properties:
                cluster:
                  type: string
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  description: An EtcdCluster in the same namespace. It cannot be changed.
                permissions:
                  description: The keys that it may use.
                  maxItems: 100
                  type: array
                  items:
                    type: object
                    required:
                      - prefix
                      - access
                    properties:
                      prefix:
                        type: string
                        maxLength: 1024
                        description: Every key that begins with this. With '', every key.
                      access:
                        type: string
                        enum:
                          - Read
                          - ReadWrite
                root:
                  description: It may do anything, in place of permissions. A Kubernetes API server needs this.
                  type: boolean
                login:
                  description: "Default: Certificate if the hub holds the cluster's CA, and otherwise Password."
                  type: string
                  enum:
                    - Certificate
                    - Password
                deliverTo:
                  description: The Secrets in which the hub keeps its credentials.
                  maxItems: 20
                  type: array
                  items:
                    type: object
                    properties:
                      context:
                        description: "Default: each context that the cluster runs in, or has run in since."
                        type: string
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      namespace:
                        description: "Default: metadata.namespace. Created if it is missing at first."
                        type: string
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      secretName:
                        description: "Default: <user>-etcd, or cilium-etcd-secrets for Cilium. For ClusterAPI, the name of that Cluster."
                        type: string
                        maxLength: 200
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                      format:
                        default: Default
                        description: The layout that the consumer expects.
                        type: string
                        enum:
                          - Default
                          - ClusterAPI
                          - Cilium
                          - Kamaji
            status:
              type: object
              properties:
                observedGeneration:
                  type: integer
                username:
                  description: Its name in etcd. A rotation can add a number.
                  type: string
                login:
                  type: string
                  enum:
                    - Certificate
                    - Password
                endpoints:
                  type: array
                  description: As in its Secrets.
                  items:
                    type: string
                credentialsTime:
                  description: When its credentials were made or last rotated.
                  type: string
                certificateExpiryTime:
                  type: string
                formerLogins:
                  description: Those that a rotation has left working for a while.
                  type: array
                  items:
                    type: object
                    required:
                      - username
                      - until
                    properties:
                      username:
                        type: string
                      until:
                        type: string
                deliveries:
                  type: array
                  items:
                    type: object
                    required:
                      - context
                      - namespace
                      - secretName
                      - format
                      - delivered
                    properties:
                      context:
                        type: string
                      namespace:
                        type: string
                      secretName:
                        type: string
                      format:
                        type: string
                        enum:
                          - Default
                          - ClusterAPI
                          - Cilium
                          - Kamaji
                      delivered:
                        type: boolean
                        description: The Secret has the present credentials and endpoints.
                      message:
                        type: string
                conditions:
                  type: array
                  items:
                    type: object
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - lastTransitionTime
                    properties:
                      type:
                        type: string
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                      reason:
                        type: string
                      message:
                        type: string
                      lastTransitionTime:
                        type: string
                      observedGeneration:
                        type: integer
