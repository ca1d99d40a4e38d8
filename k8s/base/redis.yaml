apiVersion: apps/v1
kind: Deployment
metadata:
  name: redis
spec:
  replicas: 1
  strategy: {type: Recreate} # two at once would split the queue
  selector:
    matchLabels: {app.kubernetes.io/name: minewright, app.kubernetes.io/component: redis}
  template:
    metadata:
      labels: {app.kubernetes.io/name: minewright, app.kubernetes.io/component: redis}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: redis:8-alpine
          # Nothing in Redis needs to outlive it.
          args: [redis-server, --save, "", --maxmemory, 512mb]
          ports:
            - {name: redis, containerPort: 6379}
          livenessProbe:
            exec:
              command: [redis-cli, ping]
            timeoutSeconds: 5
          readinessProbe:
            tcpSocket: {port: redis}
            periodSeconds: 2
          resources:
            requests: {cpu: 100m, memory: 192Mi}
            limits: {memory: 640Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: redis
spec:
  selector: {app.kubernetes.io/name: minewright, app.kubernetes.io/component: redis}
  ports:
    - {name: redis, port: 6379, targetPort: redis}
