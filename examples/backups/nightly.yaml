# A backup of "orders" each night, in the hub's backup folder. Each Sunday, one is restored in "west" and checked.
apiVersion: etcdhub.dev/v1
kind: EtcdBackupSchedule
metadata:
  name: orders-nightly
  namespace: etcdhub-demo
spec:
  schedule: '0 2 * * *'
  timeZone: Europe/Berlin
  backupTemplate:
    source: { cluster: orders }
    destination:
      objectURLTemplate: 'file:///{{ .Namespace }}/{{ .ClusterName }}/{{ .CreationTimestamp }}.db'
  retention: { keep: 14 }
  drill: { schedule: '0 4 * * SUN', context: west }
