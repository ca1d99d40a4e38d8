apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: minewright
resources:
  - namespace.yaml
  - api.yaml
  - worker.yaml
  - redis.yaml
  - network-policy.yaml
images:
  - name: minewright
    newTag: 2.0.0
configMapGenerator:
  - name: minewright
    literals:
      - MINEWRIGHT_REDIS_URL=redis://redis:6379/0
      - MINEWRIGHT_DRAIN_SECONDS=5
