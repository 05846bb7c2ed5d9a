# See docs/guides/install.md. values.schema.json refuses a name that is not here.

image:
  # None is published. Build the Dockerfile, and push it to your registry.
  repository: etcdhub
  # By default, the chart's appVersion.
  tag: ''
  # sha256:..., in place of the tag.
  digest: ''
  pullPolicy: IfNotPresent
imagePullSecrets: []

# By default 2, or 1 with the trial Postgres.
replicas: null

# A Secret with the keys admin-token and encryption-key; postgres-password for the trial Postgres; and optionally
# metrics-token and previous-encryption-key. Without it, Helm generates one, once, and never removes it.
# Set it under Argo CD, or wherever `helm template` renders the chart: they cannot see what was generated before.
existingSecret: ''

# Your Postgres, 14 or later.
database:
  # A Secret that holds its URL. By default, etcdhub-database for a release named etcdhub.
  existingSecret: ''
  key: url
  # The CA of its certificate, in a ConfigMap or a Secret. With it, the hub verifies the server unless the URL has
  # another sslmode.
  ca:
    configMap: ''
    secret: ''
    key: ca.crt

# One Postgres pod instead, with no replica, backup or TLS. Its volume outlasts the release.
trialPostgres:
  enabled: false
  # Its data can be opened only by the major version that made it.
  image: postgres:18-bookworm
  size: 2Gi
  storageClassName: ''
  resources:
    requests: { cpu: 50m, memory: 128Mi }
  podSecurityContext:
    runAsNonRoot: true
    # initdb needs a user that the image knows.
    runAsUser: 999
    runAsGroup: 999
    fsGroup: 999
    fsGroupChangePolicy: OnRootMismatch
    seccompProfile: { type: RuntimeDefault }

# Where file:// backups go, and by default the backup before each etcd upgrade. Without it they fail; buckets still work.
# Several replicas need a ReadWriteMany volume.
backupVolume:
  existingClaim: ''
  # Makes a claim, which outlasts the release: ReadWriteOnce for one replica, and otherwise ReadWriteMany.
  create: false
  size: 20Gi
  storageClassName: ''
  # In place of that choice.
  accessMode: ''

hub:
  # `::` in an IPv6 cluster.
  listenHost: 0.0.0.0
  # Empty leaves the hub's default. See docs/guides/running.md.
  logLevel: ''
  pollInterval: ''
  defaultContext: ''
  helperImage: ''
  # Packages with further providers, in the image's /app/node_modules. See docs/internals/adding-a-provider.md.
  providers: []
  # Also grants the permissions on kstone's resources.
  followKstone: false

access:
  # Custom resources in these namespaces have an admin's reach. By default, the release's namespace; [] for none.
  adminNamespaces: null
  # CIDRs of the proxies whose forwarded headers the hub believes, such as your Ingress controller's pods.
  trustedProxies: []
  # What the addresses that users supply are checked against. Empty leaves the hub's default.
  allowAddresses: []
  denyAddresses: []
  oidc:
    issuer: ''
    audience: ''
    groupsClaim: ''
    usernameClaim: ''
    # - { group: shop-team, role: operator, namespaces: [shop], readKeys: false }
    roles: []

tls:
  # A kubernetes.io/tls Secret. With it the hub itself serves HTTPS, and reads a renewed certificate without a restart.
  secretName: ''

service:
  type: ClusterIP
  port: 8420
  nodePort: null
  annotations: {}

ingress:
  enabled: false
  className: ''
  host: ''
  # Without it, tokens cross the network in the clear, unless the controller has a certificate of its own.
  tlsSecretName: ''
  # With tls.secretName, tell your controller here that the backend speaks HTTPS.
  annotations: {}

networkPolicy:
  enabled: true
  # NetworkPolicy peers that may reach the API. Empty admits all. Remember the Ingress controller and Prometheus.
  from: []
  # Egress rules: to Postgres, every API server, buckets, and imported etcd. Empty sets no limit.
  # DNS and the trial Postgres are added.
  egress: []

# Applies with more than one replica.
podDisruptionBudget:
  enabled: true

# Both need the Prometheus operator. The labels are for its selectors.
serviceMonitor:
  enabled: false
  labels: {}
  interval: 30s
  # With tls.secretName. By default, trusts that Secret's ca.crt for the name SERVICE.NAMESPACE.svc.
  tlsConfig: {}
prometheusRule:
  enabled: false
  labels: {}

crds:
  # They are upgraded with the release, and outlast it.
  install: true

rbac:
  create: true

serviceAccount:
  create: true
  name: ''
  # For a cloud identity.
  annotations: {}

# For up to about 600 clusters. docs/reference/performance.md has a sizing table.
resources:
  requests: { cpu: 100m, memory: 384Mi }
  limits: { memory: 1Gi }

# On OpenShift the three IDs are left out, here and for the trial Postgres, since the platform assigns them.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: { type: RuntimeDefault }
# Of every container.
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }

podAnnotations: {}
podLabels: {}
priorityClassName: ''
nodeSelector: {}
tolerations: []
affinity: {}
# By default, over nodes and zones where that is possible.
topologySpreadConstraints: []

# For any other setting, such as ETCDHUB_NOTIFY_URL or HTTPS_PROXY, and for files.
extraEnv: []
extraVolumes: []
extraVolumeMounts: []

nameOverride: ''
fullnameOverride: ''
