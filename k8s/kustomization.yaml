# Your deployment: edit this file, and run `kubectl apply -k k8s`. docs/operating/deploying.md has the steps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: minewright
resources:
  - base
images:
  - name: minewright
    # newName: registry.example.com/minewright
components:
  # - components/gateway
  # - components/keda
  # - components/monitoring
configMapGenerator:
  - name: minewright
    behavior: merge
    literals:
      - MINEWRIGHT_DAILY_TIMEZONE=UTC
