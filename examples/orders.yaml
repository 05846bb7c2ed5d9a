# Three members with mutual TLS, run by the hub itself in the context "east".
apiVersion: etcdhub.dev/v1
kind: EtcdCluster
metadata:
  name: orders
  namespace: etcdhub-demo
  labels: { tier: gold }
spec:
  provider: native
  context: east
  size: 3
  version: 3.7.5
  storage: { size: 1Gi }
  pod:
    resources:
      requests: { cpu: 50m, memory: 64Mi }
