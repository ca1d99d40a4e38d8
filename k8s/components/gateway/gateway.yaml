# The API reads this whenever it exists. So it holds for as long as the route does, whatever is applied later.
apiVersion: v1
kind: ConfigMap
metadata:
  name: minewright-gateway
data:
  MINEWRIGHT_RATE_LIMIT: "1200" # the Gateway API has no limit of its own
  MINEWRIGHT_TRUSTED_PROXIES: 10.0.0.0/8 # where the gateway's pods are
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: minewright
spec:
  gatewayClassName: example # one from `kubectl get gatewayclass`
  listeners:
    - name: https
      protocol: HTTPS
      port: 443
      hostname: mines.example.com
      tls:
        certificateRefs:
          - {name: minewright-tls}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: minewright
spec:
  parentRefs:
    - {name: minewright}
  hostnames: [mines.example.com]
  rules:
    # Listed one by one, to keep /metrics and the probes inside the cluster.
    - matches:
        - path: {type: PathPrefix, value: /v1}
        - path: {type: PathPrefix, value: /static}
        - path: {type: PathPrefix, value: /docs}
        - path: {type: Exact, value: /openapi.json}
        - path: {type: Exact, value: /}
      backendRefs:
        - {name: minewright, port: 80}
      timeouts: {request: 0s} # none, as an event stream lasts as long as its game
