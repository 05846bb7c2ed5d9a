# Written by "npm run generate" from src/api. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: etcdbackups.etcdhub.dev
spec:
  group: etcdhub.dev
  scope: Namespaced
  names:
    kind: EtcdBackup
    listKind: EtcdBackupList
    plural: etcdbackups
    singular: etcdbackup
    shortNames:
      - ehb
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
          jsonPath: .status.cluster
        - name: Phase
          type: string
          jsonPath: .status.phase
        - name: Keys
          type: integer
          jsonPath: .status.keyCount
        - name: Flag
          type: string
          jsonPath: .status.flag.reason
        - name: Drill
          type: string
          jsonPath: .status.drill.phase
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
          priority: 1
      schema:
        openAPIV3Schema:
          description: One snapshot of an etcd cluster, checked and stored.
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
                - destination
              properties:
                source:
                  type: object
                  properties:
                    cluster:
                      description: An EtcdCluster in the same namespace.
                      type: string
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    clusterURL:
                      description: The cluster of this namespace that has this address. If none has, it is dialled as it is.
                      type: string
                      maxLength: 300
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
            status:
              type: object
              properties:
                phase:
                  type: string
                  enum:
                    - BackingUp
                    - Completed
                    - Failed
                reason:
                  type: string
                message:
                  type: string
                cluster:
                  description: The EtcdCluster that it is of.
                  type: string
                startTime:
                  type: string
                completionTime:
                  type: string
                attempts:
                  type: integer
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
                sizeBytes:
                  type: integer
                  minimum: 0
                  description: Of the stored object.
                sha256:
                  type: string
                  pattern: ^[0-9a-f]{64}$
                  description: Of the stored object.
                snapshotSizeBytes:
                  type: integer
                  minimum: 0
                  description: Without compression or encryption.
                snapshotTime:
                  type: string
                  format: date-time
                  pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z))$
                  description: Every write that was acknowledged before this is in it, unless withoutQuorum is set.
                revision:
                  type: integer
                  minimum: 0
                keyCount:
                  type: integer
                  minimum: 0
                keysCountedAt:
                  description: The revision of keyCount, if etcd had compacted the later one.
                  type: integer
                etcdVersion:
                  type: string
                  pattern: ^[-+.\w]{1,64}$
                clusterId:
                  type: string
                  pattern: ^[0-9a-f]{1,16}$
                lineage:
                  description: The history of revisions that it belongs to.
                  type: string
                  format: uuid
                  pattern: ^([0-9a-fA-F]{8}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{12})$
                withoutQuorum:
                  description: It was taken without quorum, and may lack acknowledged writes.
                  type: boolean
                forkRevision:
                  description: It is of the old side of a failover, which began at this revision.
                  type: integer
                compression:
                  type: string
                  enum:
                    - none
                    - gzip
                encrypted:
                  type: boolean
                flag:
                  description: Why a completed backup does not count as a good one.
                  type: object
                  required:
                    - reason
                    - message
                  properties:
                    reason:
                      type: string
                      enum:
                        - Empty
                        - Smaller
                        - NoQuorum
                        - Damaged
                        - Unverified
                        - OldSide
                    message:
                      type: string
                drill:
                  type: object
                  required:
                    - phase
                    - message
                    - backup
                    - startTime
                  properties:
                    phase:
                      type: string
                      enum:
                        - Running
                        - Passed
                        - Failed
                    message:
                      type: string
                    backup:
                      type: string
                    restore:
                      description: The EtcdRestore that does the work. It goes when the drill ends.
                      type: string
                    startTime:
                      type: string
                    completionTime:
                      type: string
                    durationSeconds:
                      description: Until the restored cluster had been checked.
                      type: number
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
