# Written by "npm run generate" from src/api. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: etcdbackuppolicies.etcdhub.dev
spec:
  group: etcdhub.dev
  scope: Namespaced
  names:
    kind: EtcdBackupPolicy
    listKind: EtcdBackupPolicyList
    plural: etcdbackuppolicies
    singular: etcdbackuppolicy
    shortNames:
      - ehbp
    categories:
      - etcdhub
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Schedule
          type: string
          jsonPath: .spec.template.schedule
        - name: Selected
          type: integer
          jsonPath: .status.counts.selected
        - name: Covered
          type: integer
          jsonPath: .status.counts.covered
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
          priority: 1
      schema:
        openAPIV3Schema:
          description: A backup schedule for each etcd cluster that a selector matches.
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
                - template
              properties:
                clusterSelector:
                  default:
                    matchLabels: {}
                  type: object
                  properties:
                    matchLabels:
                      default: {}
                      description: A cluster must have all of these. With none, every cluster matches.
                      type: object
                      additionalProperties:
                        type: string
                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                allNamespaces:
                  default: false
                  description: Cover the clusters of every namespace, with the Secrets of the policy's own. This needs an admin.
                  type: boolean
                template:
                  type: object
                  required:
                    - schedule
                    - backupTemplate
                  description: The spec of each cluster's schedule, with no source.
                  properties:
                    schedule:
                      type: string
                      maxLength: 200
                      description: Cron, with five fields or with seconds first, or @daily, or "@every 90m".
                    timeZone:
                      default: UTC
                      type: string
                      maxLength: 64
                    jitter:
                      description: "Each run starts a fixed part of this after its slot. Default: a tenth of the period, and 5m at most."
                      type: string
                      maxLength: 32
                    backupTemplate:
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
                        timeout:
                          default: 2h
                          description: For one attempt.
                          type: string
                          maxLength: 32
                        deletionPolicy:
                          default: Retain
                          description: Whether deleting the EtcdBackup also deletes the stored object.
                          type: string
                          enum:
                            - Retain
                            - Delete
                    retention:
                      description: Without it, every backup is kept.
                      type: object
                      properties:
                        keep:
                          description: The number of good backups to keep.
                          type: integer
                          minimum: 1
                          maximum: 100000
                        maxAge:
                          description: Older backups go, except for the last good one.
                          type: string
                          maxLength: 32
                        hourly:
                          description: Also keep the last good backup of each of this many hours.
                          type: integer
                          minimum: 1
                          maximum: 100000
                        daily:
                          description: The same for days, in timeZone.
                          type: integer
                          minimum: 1
                          maximum: 100000
                        weekly:
                          description: The same for weeks, which begin on Monday.
                          type: integer
                          minimum: 1
                          maximum: 100000
                        monthly:
                          description: The same for months.
                          type: integer
                          minimum: 1
                          maximum: 100000
                    continuous:
                      description: Also keep every change, in the same store.
                      type: object
                      properties:
                        window:
                          default: 7d
                          description: How far back any second can be restored.
                          type: string
                          maxLength: 32
                    drill:
                      description: Restores the last good backup, or under continuous a random point, into a scratch cluster, and checks it.
                      type: object
                      properties:
                        schedule:
                          description: "Default: after each good backup."
                          type: string
                          maxLength: 200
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
                        version:
                          description: With its patch level. Required, except for an import.
                          type: string
                          pattern: ^v?3\.(0|[1-9]\d{0,2})\.(0|[1-9]\d{0,3})(-[0-9A-Za-z.-]{1,32})?$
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
                        timeout:
                          description: "Default: 1h."
                          type: string
                          maxLength: 32
                    paused:
                      default: false
                      type: boolean
            status:
              type: object
              properties:
                observedGeneration:
                  type: integer
                counts:
                  type: object
                  required:
                    - selected
                    - covered
                  properties:
                    selected:
                      type: integer
                      description: The clusters that match.
                    covered:
                      type: integer
                      description: Those that have their schedule, with the current template.
                uncovered:
                  type: array
                  description: The first of the clusters whose schedule was refused.
                  items:
                    type: object
                    required:
                      - cluster
                      - message
                    properties:
                      cluster:
                        type: string
                        description: As namespace/name.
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
