# The base, published through ingress-nginx. An example: change the host and the TLS secret.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: minewright
resources:
  - ../base
  - ingress.yaml
