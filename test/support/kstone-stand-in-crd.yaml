# A stand-in for the CRD of kstone's operator, for when the real one is not at hand. It checks only the top of the spec.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: etcdclusters.etcd.tkestack.io
spec:
  group: etcd.tkestack.io
  scope: Namespaced
  names: { kind: EtcdCluster, plural: etcdclusters }
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status: &anything { type: object, x-kubernetes-preserve-unknown-fields: true }
            spec:
              type: object
              required: [size, version]
              properties:
                size: { type: integer }
                version: { type: string }
                repository: { type: string }
                learners: { type: array, items: { type: string } }
                secure: *anything
                template: *anything
