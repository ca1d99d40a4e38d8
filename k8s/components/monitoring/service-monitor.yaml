apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: minewright
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: minewright, app.kubernetes.io/component: api}
  endpoints:
    - port: http
      interval: 30s
      authorization:
        credentials: {name: minewright, key: metrics-key} # one of api-keys
