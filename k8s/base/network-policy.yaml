# Our pods may reach DNS and Redis and nothing else. Nothing may reach them, but for the two policies below.
# Other pods in the namespace, such as a gateway's proxy, are left alone.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: default
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: minewright}
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: In, values: [api, worker, redis]}
  policyTypes: [Ingress, Egress]
  egress:
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: minewright, app.kubernetes.io/component: redis}
      ports:
        - {port: 6379}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: api
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: minewright, app.kubernetes.io/component: api}
  ingress:
    - ports:
        - {port: 8000}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: redis
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: minewright, app.kubernetes.io/component: redis}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: minewright}
            matchExpressions:
              - {key: app.kubernetes.io/component, operator: In, values: [api, worker]}
      ports:
        - {port: 6379}
