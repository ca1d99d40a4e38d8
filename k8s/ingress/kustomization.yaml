# The base, published through ingress-nginx, which is retired: for a new cluster use ../gateway.
# An example: change the host, the TLS secret and the network.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: minewright
resources:
  - ../base
  - ingress.yaml
configMapGenerator:
  - name: minewright
    behavior: merge
    literals:
      - MINEWRIGHT_TRUSTED_PROXIES=10.0.0.0/8 # where the controller's pods are
