apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pockets.pocket.example.com
spec:
  group: pocket.example.com
  scope: Namespaced
  names: { kind: Pocket, plural: pockets }
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                members: { type: integer }
                release: { type: string }
                disk: { type: string }
                lining: { type: string }
            status:
              type: object
              properties:
                phase: { type: string }
