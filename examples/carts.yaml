# The same in the context "west", reachable from outside it through a NodePort.
apiVersion: etcdhub.dev/v1
kind: EtcdCluster
metadata:
  name: carts
  namespace: etcdhub-demo
  labels: { tier: silver }
spec:
  provider: native
  context: west
  size: 3
  version: 3.7.5
  storage: { size: 1Gi }
  expose: { type: NodePort }
  deletionPolicy: Delete
