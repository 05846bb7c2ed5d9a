# Every cluster of the namespace gets a backup each night, and a log from which any second of the last week can be restored.
apiVersion: etcdhub.dev/v1
kind: EtcdBackupPolicy
metadata:
  name: standard
  namespace: etcdhub-demo
spec:
  clusterSelector: { matchLabels: {} }
  template:
    schedule: '0 2 * * *'
    backupTemplate:
      destination:
        objectURLTemplate: 'file:///{{ .Namespace }}/{{ .ClusterName }}/{{ .Name }}.db'
    retention: { daily: 7, weekly: 4, monthly: 6 }
    continuous: { window: 7d }
