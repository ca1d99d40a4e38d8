# The base, with workers scaled on the queue's length. Needs KEDA in the namespace `keda`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: minewright
resources:
  - ../base
  - scaling.yaml
patches:
  - target: {kind: Deployment, name: worker}
    patch: |
      - {op: remove, path: /spec/replicas}
