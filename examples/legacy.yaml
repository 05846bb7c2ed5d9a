# An etcd that something else runs. The hub finds its pods and watches them through the API server.
apiVersion: etcdhub.dev/v1
kind: EtcdCluster
metadata:
  name: legacy
  namespace: etcdhub-demo
spec:
  provider: imported
  context: east
  connection:
    pods: { selector: app=legacy-etcd }
