# Written by "npm run generate" from src/api. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: etcdrestores.etcdhub.dev
spec:
  group: etcdhub.dev
  scope: Namespaced
  names:
    kind: EtcdRestore
    listKind: EtcdRestoreList
    plural: etcdrestores
    singular: etcdrestore
    shortNames:
      - ehr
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
          jsonPath: .spec.clusterTemplate.clusterName
        - name: Phase
          type: string
          jsonPath: .status.phase
        - name: Reason
          type: string
          jsonPath: .status.reason
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
          priority: 1
      schema:
        openAPIV3Schema:
          description: A new etcd cluster, made from a backup or from a point in time.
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
                - source
                - clusterTemplate
              properties:
                source:
                  type: object
                  properties:
                    backup:
                      description: An EtcdBackup in the same namespace. The fields below override its own.
                      type: string
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    objectURL:
                      description: "A snapshot: plain, compressed, or in a zip or tar archive."
                      type: string
                      maxLength: 2000
                    cluster:
                      description: "A cluster of this namespace, or the name of a lost one, that has a continuous backup. Default: its latest point."
                      type: string
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    time:
                      description: With a zone, such as 2026-12-31T14:31:00Z, or such as "20m ago".
                      type: string
                      maxLength: 100
                    revision:
                      description: The data as it was just after this revision.
                      type: integer
                      minimum: 1
                    skipHashCheck:
                      description: Take a database with no hash, such as a copy of a member's member/snap/db.
                      type: boolean
                    secretRef:
                      description: "A Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or for azblob:// with AZURE_STORAGE_ACCOUNT and AZURE_STORAGE_KEY. Default: the hub's own identity."
                      type: object
                      required:
                        - name
                      properties:
                        name:
                          type: string
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                    endpoint:
                      description: "The store's server. Default: Amazon's for s3://, Google's for gs://, and the account's for azblob://."
                      type: string
                      maxLength: 300
                    region:
                      type: string
                      pattern: ^[-a-zA-Z0-9]{1,63}$
                    forcePathStyle:
                      description: "Put the bucket in the path. Default: true with an endpoint."
                      type: boolean
                    encryption:
                      description: The object is encrypted, in the age format.
                      type: object
                      required:
                        - secretRef
                      properties:
                        secretRef:
                          type: object
                          required:
                            - name
                          description: A Secret whose "key" is a passphrase or an age identity.
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                clusterTemplate:
                  type: object
                  required:
                    - clusterName
                    - spec
                  properties:
                    clusterName:
                      type: string
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      description: Of the new cluster, in the same namespace.
                    metadata:
                      type: object
                      properties:
                        labels:
                          type: object
                          additionalProperties:
                            type: string
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                        annotations:
                          type: object
                          additionalProperties:
                            type: string
                    spec:
                      type: object
                      required:
                        - provider
                      description: With a source.backup or source.cluster, version, pod, args, image, auth and networkPolicy default to those of its cluster.
                      properties:
                        provider:
                          type: string
                          maxLength: 63
                          description: "Who runs the cluster: coreos, cozystack, druid, etcd-io, imported, improbable, kstone, native, or another that the hub has loaded."
                        context:
                          description: The Kubernetes cluster that it starts in.
                          type: string
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        targetNamespace:
                          description: "Default: metadata.namespace. Created if missing."
                          type: string
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        size:
                          description: "Voting members. Default: 3, or the sum of spec.spread."
                          type: integer
                          minimum: 1
                          maximum: 7
                        spread:
                          description: The contexts that are to have voters, in place of spec.context.
                          minItems: 1
                          maxItems: 7
                          type: array
                          items:
                            type: object
                            required:
                              - context
                              - size
                            properties:
                              context:
                                type: string
                                maxLength: 63
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                              size:
                                type: integer
                                minimum: 1
                                maximum: 7
                                description: The voters there.
                              storageClassName:
                                description: "Default: spec.storage.storageClassName."
                                type: string
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              preferLeader:
                                description: The hub keeps the leader there while every member is healthy.
                                type: boolean
                        peerNetwork:
                          description: How the members of spec.spread reach each other.
                          type: object
                          properties:
                            type:
                              description: "The type of each member's Service. Default: NodePort."
                              type: string
                              enum:
                                - NodePort
                                - LoadBalancer
                                - ClusterIP
                            annotations:
                              description: For those Services.
                              type: object
                              additionalProperties:
                                type: string
                        version:
                          description: With its patch level. Required, except for an import.
                          type: string
                          pattern: ^v?3\.(0|[1-9]\d{0,2})\.(0|[1-9]\d{0,3})(-[0-9A-Za-z.-]{1,32})?$
                        storage:
                          description: Each member's volume. With the native provider, its size can be raised.
                          type: object
                          properties:
                            size:
                              description: "Per member. Default: 8Gi."
                              x-kubernetes-preserve-unknown-fields: true
                            storageClassName:
                              description: "Default: the context's default class."
                              type: string
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                        tls:
                          description: TLS for clients and peers, and where its certificates come from.
                          type: object
                          properties:
                            enabled:
                              description: "Default: on, wherever the provider can."
                              type: boolean
                            caSecretRef:
                              description: "A Secret in the same namespace with the tls.crt and tls.key of the CA to issue from. Default: a CA that the hub makes."
                              type: object
                              required:
                                - name
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                            issuerRef:
                              description: The cert-manager issuer that is to sign, in the cluster's context.
                              type: object
                              required:
                                - name
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                kind:
                                  description: "Default: Issuer, in the target namespace."
                                  type: string
                                  pattern: ^[A-Z][A-Za-z0-9]{0,62}$
                                group:
                                  description: "Default: cert-manager.io."
                                  type: string
                                  maxLength: 253
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                        auth:
                          description: etcd's own logins, and how the hub logs in.
                          type: object
                          properties:
                            enabled:
                              description: With true, the hub turns the logins on and keeps them on. With false, it turns them off again.
                              type: boolean
                            secretRef:
                              description: A Secret in the same namespace with the hub's username and password, for a user with the root role. With enabled, the default is one that the hub generates.
                              type: object
                              required:
                                - name
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                        image:
                          description: Where the etcd image comes from.
                          type: object
                          properties:
                            repository:
                              description: "Default: quay.io/coreos/etcd."
                              type: string
                              maxLength: 255
                              pattern: ^([-a-zA-Z0-9.]+(:\d+)?\/)?[a-z0-9][-a-z0-9._/]*$
                            tag:
                              description: "Default: v<version>. It must hold that version."
                              type: string
                              pattern: ^\w[-.\w]{0,127}$
                            digest:
                              description: Pins the image, which must hold the version.
                              type: string
                              pattern: ^sha(256:[0-9a-f]{64}|512:[0-9a-f]{128})$
                            pullPolicy:
                              type: string
                              enum:
                                - IfNotPresent
                                - Always
                                - Never
                        pod:
                          description: Passed to the members' pods.
                          type: object
                          properties:
                            resources:
                              type: object
                              properties:
                                requests:
                                  type: object
                                  additionalProperties:
                                    x-kubernetes-preserve-unknown-fields: true
                                limits:
                                  type: object
                                  additionalProperties:
                                    x-kubernetes-preserve-unknown-fields: true
                            affinity:
                              type: object
                              properties:
                                nodeAffinity:
                                  type: object
                                  properties:
                                    requiredDuringSchedulingIgnoredDuringExecution:
                                      type: object
                                      required:
                                        - nodeSelectorTerms
                                      properties:
                                        nodeSelectorTerms:
                                          minItems: 1
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  required:
                                                    - key
                                                    - operator
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                      enum:
                                                        - In
                                                        - NotIn
                                                        - Exists
                                                        - DoesNotExist
                                                        - Gt
                                                        - Lt
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                              matchFields:
                                                type: array
                                                items:
                                                  type: object
                                                  required:
                                                    - key
                                                    - operator
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                      enum:
                                                        - In
                                                        - NotIn
                                                        - Exists
                                                        - DoesNotExist
                                                        - Gt
                                                        - Lt
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                    preferredDuringSchedulingIgnoredDuringExecution:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                          - weight
                                          - preference
                                        properties:
                                          weight:
                                            type: integer
                                            minimum: 1
                                            maximum: 100
                                          preference:
                                            type: object
                                            properties:
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  required:
                                                    - key
                                                    - operator
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                      enum:
                                                        - In
                                                        - NotIn
                                                        - Exists
                                                        - DoesNotExist
                                                        - Gt
                                                        - Lt
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                              matchFields:
                                                type: array
                                                items:
                                                  type: object
                                                  required:
                                                    - key
                                                    - operator
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                      enum:
                                                        - In
                                                        - NotIn
                                                        - Exists
                                                        - DoesNotExist
                                                        - Gt
                                                        - Lt
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                podAffinity:
                                  type: object
                                  properties:
                                    requiredDuringSchedulingIgnoredDuringExecution:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                          - topologyKey
                                        properties:
                                          topologyKey:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          labelSelector:
                                            type: object
                                            properties:
                                              matchLabels:
                                                type: object
                                                additionalProperties:
                                                  type: string
                                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  required:
                                                    - key
                                                    - operator
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                      enum:
                                                        - In
                                                        - NotIn
                                                        - Exists
                                                        - DoesNotExist
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                          namespaces:
                                            type: array
                                            items:
                                              type: string
                                              maxLength: 63
                                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                          namespaceSelector:
                                            type: object
                                            properties:
                                              matchLabels:
                                                type: object
                                                additionalProperties:
                                                  type: string
                                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  required:
                                                    - key
                                                    - operator
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                      enum:
                                                        - In
                                                        - NotIn
                                                        - Exists
                                                        - DoesNotExist
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                          matchLabelKeys:
                                            type: array
                                            items:
                                              type: string
                                              maxLength: 317
                                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          mismatchLabelKeys:
                                            type: array
                                            items:
                                              type: string
                                              maxLength: 317
                                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    preferredDuringSchedulingIgnoredDuringExecution:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                          - weight
                                          - podAffinityTerm
                                        properties:
                                          weight:
                                            type: integer
                                            minimum: 1
                                            maximum: 100
                                          podAffinityTerm:
                                            type: object
                                            required:
                                              - topologyKey
                                            properties:
                                              topologyKey:
                                                type: string
                                                maxLength: 317
                                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                              labelSelector:
                                                type: object
                                                properties:
                                                  matchLabels:
                                                    type: object
                                                    additionalProperties:
                                                      type: string
                                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                                  matchExpressions:
                                                    type: array
                                                    items:
                                                      type: object
                                                      required:
                                                        - key
                                                        - operator
                                                      properties:
                                                        key:
                                                          type: string
                                                        operator:
                                                          type: string
                                                          enum:
                                                            - In
                                                            - NotIn
                                                            - Exists
                                                            - DoesNotExist
                                                        values:
                                                          type: array
                                                          items:
                                                            type: string
                                              namespaces:
                                                type: array
                                                items:
                                                  type: string
                                                  maxLength: 63
                                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                              namespaceSelector:
                                                type: object
                                                properties:
                                                  matchLabels:
                                                    type: object
                                                    additionalProperties:
                                                      type: string
                                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                                  matchExpressions:
                                                    type: array
                                                    items:
                                                      type: object
                                                      required:
                                                        - key
                                                        - operator
                                                      properties:
                                                        key:
                                                          type: string
                                                        operator:
                                                          type: string
                                                          enum:
                                                            - In
                                                            - NotIn
                                                            - Exists
                                                            - DoesNotExist
                                                        values:
                                                          type: array
                                                          items:
                                                            type: string
                                              matchLabelKeys:
                                                type: array
                                                items:
                                                  type: string
                                                  maxLength: 317
                                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                              mismatchLabelKeys:
                                                type: array
                                                items:
                                                  type: string
                                                  maxLength: 317
                                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                podAntiAffinity:
                                  type: object
                                  properties:
                                    requiredDuringSchedulingIgnoredDuringExecution:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                          - topologyKey
                                        properties:
                                          topologyKey:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          labelSelector:
                                            type: object
                                            properties:
                                              matchLabels:
                                                type: object
                                                additionalProperties:
                                                  type: string
                                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  required:
                                                    - key
                                                    - operator
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                      enum:
                                                        - In
                                                        - NotIn
                                                        - Exists
                                                        - DoesNotExist
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                          namespaces:
                                            type: array
                                            items:
                                              type: string
                                              maxLength: 63
                                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                          namespaceSelector:
                                            type: object
                                            properties:
                                              matchLabels:
                                                type: object
                                                additionalProperties:
                                                  type: string
                                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  required:
                                                    - key
                                                    - operator
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                      enum:
                                                        - In
                                                        - NotIn
                                                        - Exists
                                                        - DoesNotExist
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                          matchLabelKeys:
                                            type: array
                                            items:
                                              type: string
                                              maxLength: 317
                                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          mismatchLabelKeys:
                                            type: array
                                            items:
                                              type: string
                                              maxLength: 317
                                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    preferredDuringSchedulingIgnoredDuringExecution:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                          - weight
                                          - podAffinityTerm
                                        properties:
                                          weight:
                                            type: integer
                                            minimum: 1
                                            maximum: 100
                                          podAffinityTerm:
                                            type: object
                                            required:
                                              - topologyKey
                                            properties:
                                              topologyKey:
                                                type: string
                                                maxLength: 317
                                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                              labelSelector:
                                                type: object
                                                properties:
                                                  matchLabels:
                                                    type: object
                                                    additionalProperties:
                                                      type: string
                                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                                  matchExpressions:
                                                    type: array
                                                    items:
                                                      type: object
                                                      required:
                                                        - key
                                                        - operator
                                                      properties:
                                                        key:
                                                          type: string
                                                        operator:
                                                          type: string
                                                          enum:
                                                            - In
                                                            - NotIn
                                                            - Exists
                                                            - DoesNotExist
                                                        values:
                                                          type: array
                                                          items:
                                                            type: string
                                              namespaces:
                                                type: array
                                                items:
                                                  type: string
                                                  maxLength: 63
                                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                              namespaceSelector:
                                                type: object
                                                properties:
                                                  matchLabels:
                                                    type: object
                                                    additionalProperties:
                                                      type: string
                                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                                  matchExpressions:
                                                    type: array
                                                    items:
                                                      type: object
                                                      required:
                                                        - key
                                                        - operator
                                                      properties:
                                                        key:
                                                          type: string
                                                        operator:
                                                          type: string
                                                          enum:
                                                            - In
                                                            - NotIn
                                                            - Exists
                                                            - DoesNotExist
                                                        values:
                                                          type: array
                                                          items:
                                                            type: string
                                              matchLabelKeys:
                                                type: array
                                                items:
                                                  type: string
                                                  maxLength: 317
                                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                              mismatchLabelKeys:
                                                type: array
                                                items:
                                                  type: string
                                                  maxLength: 317
                                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                            tolerations:
                              maxItems: 100
                              type: array
                              items:
                                type: object
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    type: string
                                    enum:
                                      - Equal
                                      - Exists
                                  value:
                                    type: string
                                  effect:
                                    type: string
                                    enum:
                                      - ""
                                      - NoSchedule
                                      - PreferNoSchedule
                                      - NoExecute
                                  tolerationSeconds:
                                    type: integer
                            nodeSelector:
                              type: object
                              additionalProperties:
                                type: string
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                            labels:
                              type: object
                              additionalProperties:
                                type: string
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                            annotations:
                              type: object
                              additionalProperties:
                                type: string
                            env:
                              maxItems: 200
                              type: array
                              items:
                                type: object
                                required:
                                  - name
                                properties:
                                  name:
                                    type: string
                                    pattern: ^[-._a-zA-Z][-._a-zA-Z0-9]*$
                                  value:
                                    type: string
                                  valueFrom:
                                    type: object
                                    properties:
                                      secretKeyRef:
                                        type: object
                                        required:
                                          - name
                                          - key
                                        properties:
                                          name:
                                            type: string
                                            maxLength: 253
                                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                          key:
                                            type: string
                                            minLength: 1
                                          optional:
                                            type: boolean
                                      configMapKeyRef:
                                        type: object
                                        required:
                                          - name
                                          - key
                                        properties:
                                          name:
                                            type: string
                                            maxLength: 253
                                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                          key:
                                            type: string
                                            minLength: 1
                                          optional:
                                            type: boolean
                                      fieldRef:
                                        type: object
                                        required:
                                          - fieldPath
                                        properties:
                                          apiVersion:
                                            type: string
                                          fieldPath:
                                            type: string
                                      resourceFieldRef:
                                        type: object
                                        required:
                                          - resource
                                        properties:
                                          containerName:
                                            type: string
                                          resource:
                                            type: string
                                          divisor:
                                            x-kubernetes-preserve-unknown-fields: true
                            securityContext:
                              description: Each field replaces its default.
                              type: object
                              properties:
                                runAsUser:
                                  type: integer
                                  minimum: 0
                                  maximum: 2147483647
                                runAsGroup:
                                  type: integer
                                  minimum: 0
                                  maximum: 2147483647
                                runAsNonRoot:
                                  type: boolean
                                seccompProfile:
                                  type: object
                                  required:
                                    - type
                                  properties:
                                    type:
                                      type: string
                                      enum:
                                        - RuntimeDefault
                                        - Localhost
                                        - Unconfined
                                    localhostProfile:
                                      type: string
                                      maxLength: 253
                                appArmorProfile:
                                  type: object
                                  required:
                                    - type
                                  properties:
                                    type:
                                      type: string
                                      enum:
                                        - RuntimeDefault
                                        - Localhost
                                        - Unconfined
                                    localhostProfile:
                                      type: string
                                      maxLength: 253
                                seLinuxOptions:
                                  type: object
                                  properties:
                                    user:
                                      type: string
                                      maxLength: 253
                                    role:
                                      type: string
                                      maxLength: 253
                                    type:
                                      type: string
                                      maxLength: 253
                                    level:
                                      type: string
                                      maxLength: 253
                                fsGroup:
                                  type: integer
                                  minimum: 0
                                  maximum: 2147483647
                                fsGroupChangePolicy:
                                  type: string
                                  enum:
                                    - OnRootMismatch
                                    - Always
                                supplementalGroups:
                                  maxItems: 100
                                  type: array
                                  items:
                                    type: integer
                                    minimum: 0
                                    maximum: 2147483647
                                supplementalGroupsPolicy:
                                  type: string
                                  enum:
                                    - Merge
                                    - Strict
                                seLinuxChangePolicy:
                                  type: string
                                  enum:
                                    - MountOption
                                    - Recursive
                                sysctls:
                                  maxItems: 100
                                  type: array
                                  items:
                                    type: object
                                    required:
                                      - name
                                      - value
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                      value:
                                        type: string
                                        maxLength: 253
                            containerSecurityContext:
                              description: Of etcd's container.
                              type: object
                              properties:
                                runAsUser:
                                  type: integer
                                  minimum: 0
                                  maximum: 2147483647
                                runAsGroup:
                                  type: integer
                                  minimum: 0
                                  maximum: 2147483647
                                runAsNonRoot:
                                  type: boolean
                                seccompProfile:
                                  type: object
                                  required:
                                    - type
                                  properties:
                                    type:
                                      type: string
                                      enum:
                                        - RuntimeDefault
                                        - Localhost
                                        - Unconfined
                                    localhostProfile:
                                      type: string
                                      maxLength: 253
                                appArmorProfile:
                                  type: object
                                  required:
                                    - type
                                  properties:
                                    type:
                                      type: string
                                      enum:
                                        - RuntimeDefault
                                        - Localhost
                                        - Unconfined
                                    localhostProfile:
                                      type: string
                                      maxLength: 253
                                seLinuxOptions:
                                  type: object
                                  properties:
                                    user:
                                      type: string
                                      maxLength: 253
                                    role:
                                      type: string
                                      maxLength: 253
                                    type:
                                      type: string
                                      maxLength: 253
                                    level:
                                      type: string
                                      maxLength: 253
                                privileged:
                                  type: boolean
                                allowPrivilegeEscalation:
                                  type: boolean
                                readOnlyRootFilesystem:
                                  type: boolean
                                procMount:
                                  type: string
                                  enum:
                                    - Default
                                    - Unmasked
                                capabilities:
                                  type: object
                                  properties:
                                    add:
                                      maxItems: 100
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 253
                                    drop:
                                      maxItems: 100
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 253
                            imagePullSecrets:
                              description: In the target namespace.
                              maxItems: 20
                              type: array
                              items:
                                type: object
                                required:
                                  - name
                                properties:
                                  name:
                                    type: string
                                    maxLength: 253
                                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                            priorityClassName:
                              type: string
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                            serviceAccountName:
                              type: string
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                            runtimeClassName:
                              type: string
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                            topologySpreadConstraints:
                              description: "Default: over zones, where that is possible."
                              maxItems: 10
                              type: array
                              items:
                                type: object
                                required:
                                  - topologyKey
                                  - maxSkew
                                  - whenUnsatisfiable
                                properties:
                                  topologyKey:
                                    type: string
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  maxSkew:
                                    type: integer
                                    minimum: 1
                                  whenUnsatisfiable:
                                    type: string
                                    enum:
                                      - DoNotSchedule
                                      - ScheduleAnyway
                                  labelSelector:
                                    description: "Default: the cluster's members."
                                    type: object
                                    properties:
                                      matchLabels:
                                        type: object
                                        additionalProperties:
                                          type: string
                                          pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                      matchExpressions:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                            - key
                                            - operator
                                          properties:
                                            key:
                                              type: string
                                            operator:
                                              type: string
                                              enum:
                                                - In
                                                - NotIn
                                                - Exists
                                                - DoesNotExist
                                            values:
                                              type: array
                                              items:
                                                type: string
                                  minDomains:
                                    type: integer
                                    minimum: 1
                                  matchLabelKeys:
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  nodeAffinityPolicy:
                                    type: string
                                    enum:
                                      - Honor
                                      - Ignore
                                  nodeTaintsPolicy:
                                    type: string
                                    enum:
                                      - Honor
                                      - Ignore
                            sidecars:
                              description: Further containers, as in Kubernetes.
                              maxItems: 10
                              type: array
                              items:
                                type: object
                                required:
                                  - name
                                  - image
                                properties:
                                  name:
                                    type: string
                                    maxLength: 63
                                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                  image:
                                    type: string
                                    maxLength: 400
                                    pattern: ^[a-zA-Z0-9][-\w./:@]*$
                                  restartPolicy:
                                    description: Starts it before etcd, and stops it after.
                                    type: string
                                    enum:
                                      - Always
                                  securityContext:
                                    type: object
                                    properties:
                                      runAsUser:
                                        type: integer
                                        minimum: 0
                                        maximum: 2147483647
                                      runAsGroup:
                                        type: integer
                                        minimum: 0
                                        maximum: 2147483647
                                      runAsNonRoot:
                                        type: boolean
                                      seccompProfile:
                                        type: object
                                        required:
                                          - type
                                        properties:
                                          type:
                                            type: string
                                            enum:
                                              - RuntimeDefault
                                              - Localhost
                                              - Unconfined
                                          localhostProfile:
                                            type: string
                                            maxLength: 253
                                      appArmorProfile:
                                        type: object
                                        required:
                                          - type
                                        properties:
                                          type:
                                            type: string
                                            enum:
                                              - RuntimeDefault
                                              - Localhost
                                              - Unconfined
                                          localhostProfile:
                                            type: string
                                            maxLength: 253
                                      seLinuxOptions:
                                        type: object
                                        properties:
                                          user:
                                            type: string
                                            maxLength: 253
                                          role:
                                            type: string
                                            maxLength: 253
                                          type:
                                            type: string
                                            maxLength: 253
                                          level:
                                            type: string
                                            maxLength: 253
                                      privileged:
                                        type: boolean
                                      allowPrivilegeEscalation:
                                        type: boolean
                                      readOnlyRootFilesystem:
                                        type: boolean
                                      procMount:
                                        type: string
                                        enum:
                                          - Default
                                          - Unmasked
                                      capabilities:
                                        type: object
                                        properties:
                                          add:
                                            maxItems: 100
                                            type: array
                                            items:
                                              type: string
                                              maxLength: 253
                                          drop:
                                            maxItems: 100
                                            type: array
                                            items:
                                              type: string
                                              maxLength: 253
                                  volumeMounts:
                                    maxItems: 50
                                    type: array
                                    items:
                                      type: object
                                      required:
                                        - name
                                        - mountPath
                                      properties:
                                        name:
                                          type: string
                                          maxLength: 63
                                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                        mountPath:
                                          type: string
                                          maxLength: 4096
                                      x-kubernetes-preserve-unknown-fields: true
                                x-kubernetes-preserve-unknown-fields: true
                            volumes:
                              description: Further volumes, as in Kubernetes.
                              maxItems: 20
                              type: array
                              items:
                                type: object
                                required:
                                  - name
                                properties:
                                  name:
                                    type: string
                                    maxLength: 63
                                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                x-kubernetes-preserve-unknown-fields: true
                            volumeMounts:
                              description: In etcd's container.
                              maxItems: 50
                              type: array
                              items:
                                type: object
                                required:
                                  - name
                                  - mountPath
                                properties:
                                  name:
                                    type: string
                                    maxLength: 63
                                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                  mountPath:
                                    type: string
                                    maxLength: 4096
                                x-kubernetes-preserve-unknown-fields: true
                        args:
                          description: Extra etcd flags.
                          maxItems: 100
                          type: array
                          items:
                            type: string
                            maxLength: 4096
                            pattern: ^--[a-z][-a-z0-9]*(=.*)?$
                        expose:
                          description: The Service for applications.
                          type: object
                          properties:
                            type:
                              description: "Default: ClusterIP."
                              type: string
                              enum:
                                - ClusterIP
                                - NodePort
                                - LoadBalancer
                            serviceName:
                              description: "Default: the cluster's name, and -client."
                              type: string
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            annotations:
                              type: object
                              additionalProperties:
                                type: string
                            labels:
                              type: object
                              additionalProperties:
                                type: string
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                            loadBalancerClass:
                              description: Fixed for as long as the type is LoadBalancer.
                              type: string
                              maxLength: 317
                            loadBalancerSourceRanges:
                              description: Who may reach the load balancer.
                              maxItems: 200
                              type: array
                              items:
                                type: string
                            nodePort:
                              description: "Default: one that Kubernetes chooses."
                              type: integer
                              minimum: 1
                              maximum: 65535
                            hostnames:
                              description: Further names and addresses for the members' certificates.
                              maxItems: 100
                              type: array
                              items:
                                type: string
                                maxLength: 253
                        networkPolicy:
                          description: Closes the members to all but these sources.
                          type: object
                          properties:
                            from:
                              description: "Who may reach etcd, as in a NetworkPolicy. Default: nobody."
                              maxItems: 100
                              type: array
                              items:
                                type: object
                                properties:
                                  podSelector:
                                    type: object
                                    properties:
                                      matchLabels:
                                        type: object
                                        additionalProperties:
                                          type: string
                                          pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                      matchExpressions:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                            - key
                                            - operator
                                          properties:
                                            key:
                                              type: string
                                            operator:
                                              type: string
                                              enum:
                                                - In
                                                - NotIn
                                                - Exists
                                                - DoesNotExist
                                            values:
                                              type: array
                                              items:
                                                type: string
                                  namespaceSelector:
                                    type: object
                                    properties:
                                      matchLabels:
                                        type: object
                                        additionalProperties:
                                          type: string
                                          pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                      matchExpressions:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                            - key
                                            - operator
                                          properties:
                                            key:
                                              type: string
                                            operator:
                                              type: string
                                              enum:
                                                - In
                                                - NotIn
                                                - Exists
                                                - DoesNotExist
                                            values:
                                              type: array
                                              items:
                                                type: string
                                  ipBlock:
                                    type: object
                                    required:
                                      - cidr
                                    properties:
                                      cidr:
                                        type: string
                                      except:
                                        maxItems: 100
                                        type: array
                                        items:
                                          type: string
                        providerOptions:
                          description: Validated by the provider.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            flavour:
                              description: "coreos: By default, the CRD decides. improbable: With ondat, the fork's additions. Default: original."
                              x-kubernetes-preserve-unknown-fields: true
                            installOperator:
                              description: "coreos: Runs the operator in the target namespace. Either true, or its settings."
                              x-kubernetes-preserve-unknown-fields: true
                            tlsSecrets:
                              description: "coreos: Your own Secrets, in place of certificates from the hub."
                              x-kubernetes-preserve-unknown-fields: true
                            serviceName:
                              description: "coreos: The fork's client Service. Default: the cluster's name, and -client."
                              x-kubernetes-preserve-unknown-fields: true
                            busyboxImage:
                              description: "coreos: For the members' init container."
                              x-kubernetes-preserve-unknown-fields: true
                            priorityClassName:
                              description: For coreos.
                              x-kubernetes-preserve-unknown-fields: true
                            progressDeadlineSeconds:
                              description: "cozystack: When the operator gives up on a start or a change. Default: 600."
                              x-kubernetes-preserve-unknown-fields: true
                            restoreRepository:
                              description: "cozystack: etcd's own image, which fills the volumes in a restore. Default: quay.io/coreos/etcd. druid: etcd's own image, which fills the volumes in a restore. Default: quay.io/coreos/etcd. improbable: etcd's own image, which fills the volumes in a restore. Default: quay.io/coreos/etcd."
                              x-kubernetes-preserve-unknown-fields: true
                            tls:
                              description: "cozystack: The operator's own tls, in place of certificates from the hub."
                              x-kubernetes-preserve-unknown-fields: true
                            registry:
                              description: "druid: A mirror of Gardener's etcd-wrapper and etcdbrctl."
                              x-kubernetes-preserve-unknown-fields: true
                            volumeClaimTemplate:
                              description: "druid: Begins the claims' names. Default: the cluster's name."
                              x-kubernetes-preserve-unknown-fields: true
                            etcd:
                              description: For druid.
                              x-kubernetes-preserve-unknown-fields: true
                            backup:
                              description: For druid.
                              x-kubernetes-preserve-unknown-fields: true
                            extraServerCertSANs:
                              description: For kstone.
                              x-kubernetes-preserve-unknown-fields: true
                            externalCASecret:
                              description: "kstone: A CA in the target namespace, from which the operator issues."
                              x-kubernetes-preserve-unknown-fields: true
                            externalCerts:
                              description: For kstone.
                              x-kubernetes-preserve-unknown-fields: true
                        connection:
                          description: How to reach an imported cluster.
                          type: object
                          properties:
                            endpoints:
                              description: "Dialled directly. One is enough: the other members are discovered."
                              minItems: 1
                              maxItems: 32
                              type: array
                              items:
                                type: string
                                maxLength: 300
                            addressMap:
                              description: Advertised host:port to reachable host:port.
                              type: object
                              additionalProperties:
                                type: string
                            pods:
                              description: Reached through the API server's port-forward. Needs spec.context.
                              type: object
                              required:
                                - selector
                              properties:
                                namespace:
                                  description: "Default: metadata.namespace."
                                  type: string
                                  maxLength: 63
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                selector:
                                  type: string
                                port:
                                  description: "Default: 2379."
                                  type: integer
                                  minimum: 1
                                  maximum: 65535
                                credentials:
                                  type: object
                                  description: Read from the pods' namespace, and followed. Each replaces the same value of secretRef.
                                  properties:
                                    ca:
                                      type: object
                                      required:
                                        - key
                                      properties:
                                        secret:
                                          type: string
                                          maxLength: 253
                                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                        configMap:
                                          type: string
                                          maxLength: 253
                                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                        key:
                                          type: string
                                          minLength: 1
                                          maxLength: 253
                                    cert:
                                      type: object
                                      required:
                                        - key
                                      properties:
                                        secret:
                                          type: string
                                          maxLength: 253
                                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                        configMap:
                                          type: string
                                          maxLength: 253
                                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                        key:
                                          type: string
                                          minLength: 1
                                          maxLength: 253
                                    key:
                                      type: object
                                      required:
                                        - key
                                      properties:
                                        secret:
                                          type: string
                                          maxLength: 253
                                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                        configMap:
                                          type: string
                                          maxLength: 253
                                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                        key:
                                          type: string
                                          minLength: 1
                                          maxLength: 253
                                    username:
                                      description: "Default: root, if there is a password."
                                      type: string
                                      minLength: 1
                                      maxLength: 253
                                    password:
                                      type: object
                                      required:
                                        - key
                                      properties:
                                        secret:
                                          type: string
                                          maxLength: 253
                                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                        configMap:
                                          type: string
                                          maxLength: 253
                                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                        key:
                                          type: string
                                          minLength: 1
                                          maxLength: 253
                            secretRef:
                              description: A Secret in the same namespace with ca.crt, tls.crt, tls.key, username, password.
                              type: object
                              required:
                                - name
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                            serverName:
                              description: The name to verify, where it is not the member's advertised host.
                              type: string
                              maxLength: 253
                              pattern: ^[-\w.:]+$
                            metrics:
                              description: Where each member serves /metrics, if its client port does not.
                              type: object
                              required:
                                - port
                              properties:
                                port:
                                  type: integer
                                  minimum: 1
                                  maximum: 65535
                                scheme:
                                  description: "Default: http."
                                  type: string
                                  enum:
                                    - http
                                    - https
                        allowMaintenance:
                          description: An imported cluster is only watched until this is set.
                          type: boolean
                        maintenance:
                          description: What the hub does for the cluster by itself.
                          type: object
                          properties:
                            window:
                              description: When the hub may defragment by itself. Without one, it never does.
                              type: object
                              required:
                                - schedule
                                - duration
                              properties:
                                schedule:
                                  type: string
                                  maxLength: 200
                                  description: When it opens, as cron.
                                duration:
                                  type: string
                                  maxLength: 32
                                  description: How long it stays open.
                                timeZone:
                                  description: "Default: UTC."
                                  type: string
                                  maxLength: 64
                            defragment:
                              description: How much of a member's database must be unused, by both measures, for that to be worth it.
                              type: object
                              properties:
                                minUnusedPercent:
                                  description: "Default: 50."
                                  type: integer
                                  minimum: 0
                                  maximum: 99
                                minUnused:
                                  description: "Default: 100Mi."
                                  x-kubernetes-preserve-unknown-fields: true
                            replace:
                              description: Replacing a member that has lost its data or stays down.
                              type: object
                              properties:
                                automatic:
                                  description: "Default: true."
                                  type: boolean
                                after:
                                  description: "How long a member may be down. Default: 10m."
                                  type: string
                                  maxLength: 32
                            upgrade:
                              type: object
                              properties:
                                destination:
                                  description: "Of the backup before it. Default: the hub's backup folder."
                                  type: object
                                  required:
                                    - objectURLTemplate
                                  properties:
                                    objectURLTemplate:
                                      type: string
                                      maxLength: 2000
                                      description: A file://, s3://, gs:// or azblob:// URL. It may use {{ .Namespace }}, {{ .Name }}, {{ .UID }}, {{ .CreationTimestamp }} and {{ .ClusterName }}.
                                    secretRef:
                                      description: "A Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or for azblob:// with AZURE_STORAGE_ACCOUNT and AZURE_STORAGE_KEY. Default: the hub's own identity."
                                      type: object
                                      required:
                                        - name
                                      properties:
                                        name:
                                          type: string
                                          maxLength: 253
                                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                    endpoint:
                                      description: "The store's server. Default: Amazon's for s3://, Google's for gs://, and the account's for azblob://."
                                      type: string
                                      maxLength: 300
                                    region:
                                      type: string
                                      pattern: ^[-a-zA-Z0-9]{1,63}$
                                    forcePathStyle:
                                      description: "Put the bucket in the path. Default: true with an endpoint."
                                      type: boolean
                                    encryption:
                                      description: The object is encrypted, in the age format.
                                      type: object
                                      required:
                                        - secretRef
                                      properties:
                                        secretRef:
                                          type: object
                                          required:
                                            - name
                                          description: A Secret whose "key" is a passphrase or an age identity.
                                          properties:
                                            name:
                                              type: string
                                              maxLength: 253
                                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                    compression:
                                      description: "Default: none."
                                      type: string
                                      enum:
                                        - none
                                        - gzip
                                via:
                                  description: The patch levels to stop at, instead of the hub's own.
                                  maxItems: 10
                                  type: array
                                  items:
                                    type: string
                                    pattern: ^v?3\.(0|[1-9]\d{0,2})\.(0|[1-9]\d{0,3})(-[0-9A-Za-z.-]{1,32})?$
                            certificates:
                              description: For those that are issued from now on. Each is renewed after two thirds of its life.
                              type: object
                              properties:
                                lifetime:
                                  description: "Default: 730d."
                                  type: string
                                  maxLength: 32
                                authorityLifetime:
                                  description: "Default: 3650d."
                                  type: string
                                  maxLength: 32
                            restartAfterRevocation:
                              description: "Once a user has lost access, restart the members that serve watches, to end its own. Default: true."
                              type: boolean
                            disruptionBudget:
                              description: "Refuse an eviction that would cost the quorum. Default: true."
                              type: boolean
                        inspections:
                          description: What the hub checks. Each is on by default, except request.
                          type: object
                          properties:
                            healthy:
                              description: Members that are down, and quorum.
                              type: object
                              properties:
                                enabled:
                                  type: boolean
                            alarm:
                              description: The alarms NOSPACE and CORRUPT.
                              type: object
                              properties:
                                enabled:
                                  type: boolean
                            sync:
                              description: A spec that the hub cannot carry out.
                              type: object
                              properties:
                                enabled:
                                  type: boolean
                            backupcheck:
                              description: Missed slots, the age of the last good backup, and failed drills.
                              type: object
                              properties:
                                maxAge:
                                  description: "Default: what the schedules imply, or 24h without one."
                                  type: string
                                  maxLength: 32
                                enabled:
                                  type: boolean
                            lineage:
                              description: Data that has been replaced, and not by the hub.
                              type: object
                              properties:
                                enabled:
                                  type: boolean
                            consistency:
                              description: Whether the members hold the same data. Above 1 GiB it hashes only when enabled is set.
                              type: object
                              properties:
                                interval:
                                  description: "Default: 2h for each GiB of data, and at least 5m."
                                  type: string
                                  maxLength: 32
                                enabled:
                                  type: boolean
                            request:
                              description: Key counts and write rates by prefix. Off by default, since it watches every write.
                              type: object
                              properties:
                                prefix:
                                  description: "Default: every key."
                                  type: string
                                  maxLength: 1024
                                  pattern: ^\P{Cc}*$
                                depth:
                                  description: "The path segments, after the prefix, to group by. Default: 2."
                                  type: integer
                                  minimum: 1
                                  maximum: 5
                                enabled:
                                  type: boolean
                            space:
                              description: Use against the quota, and when it will be full.
                              type: object
                              properties:
                                enabled:
                                  type: boolean
                            fragmentation:
                              description: Space that defragmenting would give back.
                              type: object
                              properties:
                                enabled:
                                  type: boolean
                            disk:
                              description: The members' fsync and commit latency.
                              type: object
                              properties:
                                enabled:
                                  type: boolean
                            network:
                              description: The round trip between members.
                              type: object
                              properties:
                                enabled:
                                  type: boolean
                            leader:
                              description: Frequent changes of leader.
                              type: object
                              properties:
                                enabled:
                                  type: boolean
                            certificates:
                              description: Certificates that are about to expire.
                              type: object
                              properties:
                                warnBefore:
                                  description: "Default: 30d. It is critical in the last quarter of that."
                                  type: string
                                  maxLength: 32
                                enabled:
                                  type: boolean
                            version:
                              description: Versions that have ended or have known faults.
                              type: object
                              properties:
                                enabled:
                                  type: boolean
                            size:
                              description: An even number of voters.
                              type: object
                              properties:
                                enabled:
                                  type: boolean
                            placement:
                              description: A majority on one node or in one zone.
                              type: object
                              properties:
                                enabled:
                                  type: boolean
                            spread:
                              description: A spread cluster that could not lose a context.
                              type: object
                              properties:
                                enabled:
                                  type: boolean
                            resources:
                              description: Members whose pods request no memory or CPU.
                              type: object
                              properties:
                                enabled:
                                  type: boolean
                            exposure:
                              description: A load balancer that is open to anyone.
                              type: object
                              properties:
                                enabled:
                                  type: boolean
                            volumes:
                              description: Volumes that the hub cannot retain, and those that have outlived their claims.
                              type: object
                              properties:
                                enabled:
                                  type: boolean
                            move:
                              description: What a move has left behind, and changes to an imported source.
                              type: object
                              properties:
                                enabled:
                                  type: boolean
                            failover:
                              description: "The old side of a failover: whether it may still serve, and the keys that only it has."
                              type: object
                              properties:
                                enabled:
                                  type: boolean
                            monitor:
                              description: Offers the members to Prometheus, and relays their metrics.
                              type: object
                              properties:
                                enabled:
                                  type: boolean
                        bootstrap:
                          description: The data to start on. Read only when the cluster would be created.
                          type: object
                          properties:
                            from:
                              description: Start on the data of this backup.
                              type: object
                              properties:
                                backup:
                                  description: An EtcdBackup in the same namespace. The fields below override its own.
                                  type: string
                                  maxLength: 63
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                objectURL:
                                  description: "A snapshot: plain, compressed, or in a zip or tar archive."
                                  type: string
                                  maxLength: 2000
                                cluster:
                                  description: "A cluster of this namespace, or the name of a lost one, that has a continuous backup. Default: its latest point."
                                  type: string
                                  maxLength: 63
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                time:
                                  description: With a zone, such as 2026-12-31T14:31:00Z, or such as "20m ago".
                                  type: string
                                  maxLength: 100
                                revision:
                                  description: The data as it was just after this revision.
                                  type: integer
                                  minimum: 1
                                skipHashCheck:
                                  description: Take a database with no hash, such as a copy of a member's member/snap/db.
                                  type: boolean
                                secretRef:
                                  description: "A Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or for azblob:// with AZURE_STORAGE_ACCOUNT and AZURE_STORAGE_KEY. Default: the hub's own identity."
                                  type: object
                                  required:
                                    - name
                                  properties:
                                    name:
                                      type: string
                                      maxLength: 253
                                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                endpoint:
                                  description: "The store's server. Default: Amazon's for s3://, Google's for gs://, and the account's for azblob://."
                                  type: string
                                  maxLength: 300
                                region:
                                  type: string
                                  pattern: ^[-a-zA-Z0-9]{1,63}$
                                forcePathStyle:
                                  description: "Put the bucket in the path. Default: true with an endpoint."
                                  type: boolean
                                encryption:
                                  description: The object is encrypted, in the age format.
                                  type: object
                                  required:
                                    - secretRef
                                  properties:
                                    secretRef:
                                      type: object
                                      required:
                                        - name
                                      description: A Secret whose "key" is a passphrase or an age identity.
                                      properties:
                                        name:
                                          type: string
                                          maxLength: 253
                                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                            empty:
                              description: Start empty, although this name had data.
                              type: boolean
                        adopt:
                          description: Take over the cluster, or the retained volumes, that this name already has in the target namespace.
                          type: boolean
                        deletionPolicy:
                          default: RetainData
                          description: "On deleting the cluster: RetainData keeps the volumes, and Orphan keeps everything running."
                          type: string
                          enum:
                            - RetainData
                            - Delete
                            - Orphan
                        finalBackup:
                          description: Deleting the cluster waits for this backup to complete, unless the policy is Orphan.
                          type: object
                          required:
                            - destination
                          properties:
                            destination:
                              type: object
                              required:
                                - objectURLTemplate
                              properties:
                                objectURLTemplate:
                                  type: string
                                  maxLength: 2000
                                  description: A file://, s3://, gs:// or azblob:// URL. It may use {{ .Namespace }}, {{ .Name }}, {{ .UID }}, {{ .CreationTimestamp }} and {{ .ClusterName }}.
                                secretRef:
                                  description: "A Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or for azblob:// with AZURE_STORAGE_ACCOUNT and AZURE_STORAGE_KEY. Default: the hub's own identity."
                                  type: object
                                  required:
                                    - name
                                  properties:
                                    name:
                                      type: string
                                      maxLength: 253
                                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                endpoint:
                                  description: "The store's server. Default: Amazon's for s3://, Google's for gs://, and the account's for azblob://."
                                  type: string
                                  maxLength: 300
                                region:
                                  type: string
                                  pattern: ^[-a-zA-Z0-9]{1,63}$
                                forcePathStyle:
                                  description: "Put the bucket in the path. Default: true with an endpoint."
                                  type: boolean
                                encryption:
                                  description: The object is encrypted, in the age format.
                                  type: object
                                  required:
                                    - secretRef
                                  properties:
                                    secretRef:
                                      type: object
                                      required:
                                        - name
                                      description: A Secret whose "key" is a passphrase or an age identity.
                                      properties:
                                        name:
                                          type: string
                                          maxLength: 253
                                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                compression:
                                  description: "Default: none."
                                  type: string
                                  enum:
                                    - none
                                    - gzip
                        paused:
                          default: false
                          description: No changes downstream. Health is still polled.
                          type: boolean
                bumpRevision:
                  description: "Added to the revision, which is then marked compacted. Default: a billion past the highest seen."
                  type: integer
                  minimum: 0
                  maximum: 1000000000000000
                helperImage:
                  description: "For native: an image with a shell. Default: ETCDHUB_HELPER_IMAGE."
                  type: string
                  maxLength: 400
                  pattern: ^[a-zA-Z0-9][-\w./:@]*$
                timeout:
                  default: 1h
                  type: string
                  maxLength: 32
            status:
              type: object
              properties:
                phase:
                  type: string
                  enum:
                    - Pending
                    - Completed
                    - Failed
                reason:
                  type: string
                message:
                  type: string
                startTime:
                  type: string
                completionTime:
                  type: string
                progress:
                  type: object
                  required:
                    - stage
                  properties:
                    stage:
                      type: string
                    doneBytes:
                      type: integer
                    totalBytes:
                      type: integer
                objectURL:
                  type: string
                snapshotRevision:
                  type: integer
                snapshotTime:
                  description: The time that the data is from.
                  type: string
                revision:
                  description: Of the new cluster, when the restore ended.
                  type: integer
                keyCount:
                  description: In the new cluster, when the restore ended.
                  type: integer
                revisionBumped:
                  type: boolean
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
