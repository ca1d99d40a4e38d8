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
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: redis:8-alpine
          # Games live here, so Redis keeps a log on disk and evicts nothing.
          args: [redis-server, --save, "", --appendonly, "yes", --maxmemory, 2304mb, --maxmemory-policy, noeviction]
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
            requests: {cpu: 100m, memory: 384Mi}
            limits: {memory: 3Gi} # rewriting the log takes a copy of what changes meanwhile
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: redis}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: redis
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 8Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: redis
spec:
  selector: {app.kubernetes.io/name: minewright, app.kubernetes.io/component: redis}
  ports:
    - {name: redis, port: 6379, targetPort: redis}
