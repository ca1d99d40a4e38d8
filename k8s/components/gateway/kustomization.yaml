# Publishes the API through the Gateway API. Change the class, the host and the network in gateway.yaml.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - gateway.yaml
# A pod reads its settings when it starts, so a change in these must change the pod.
patches:
  - target: {kind: Deployment, name: api}
    patch: |
      - {op: add, path: /spec/template/metadata/annotations/gateway, value: "limit proxies"}
replacements:
  - source: {kind: ConfigMap, name: minewright-gateway, fieldPath: data.MINEWRIGHT_RATE_LIMIT}
    targets:
      - select: {kind: Deployment, name: api}
        fieldPaths: [spec.template.metadata.annotations.gateway]
        options: {delimiter: " ", index: 0}
  - source: {kind: ConfigMap, name: minewright-gateway, fieldPath: data.MINEWRIGHT_TRUSTED_PROXIES}
    targets:
      - select: {kind: Deployment, name: api}
        fieldPaths: [spec.template.metadata.annotations.gateway]
        options: {delimiter: " ", index: 1}
