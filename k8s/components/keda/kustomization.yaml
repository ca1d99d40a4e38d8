# Scales the workers on unfinished jobs and on CPU. Needs KEDA in the namespace `keda`, and a metrics server.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - scaling.yaml
patches:
  - target: {kind: Deployment, name: worker}
    patch: |
      - {op: remove, path: /spec/replicas}
