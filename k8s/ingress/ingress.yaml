apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: minewright
  annotations:
    # For each client address.
    nginx.ingress.kubernetes.io/limit-rps: "20"
    nginx.ingress.kubernetes.io/limit-connections: "20"
    # Above the API's own 4 MiB, so that clients get its problem and not the proxy's page.
    nginx.ingress.kubernetes.io/proxy-body-size: 5m
spec:
  ingressClassName: nginx
  tls:
    - hosts: [mines.example.com]
      secretName: minewright-tls
  rules:
    - host: mines.example.com
      http:
        # Listed one by one, to keep /metrics and the probes inside the cluster.
        paths:
          - {path: /v1, pathType: Prefix, backend: &api {service: {name: minewright, port: {name: http}}}}
          - {path: /static, pathType: Prefix, backend: *api}
          - {path: /docs, pathType: Exact, backend: *api}
          - {path: /openapi.json, pathType: ImplementationSpecific, backend: *api}
          - {path: /, pathType: Exact, backend: *api}
