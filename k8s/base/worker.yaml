apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: minewright, app.kubernetes.io/component: worker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: minewright, app.kubernetes.io/component: worker}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # or the Service would set MINEWRIGHT_PORT to a URL
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: minewright
          args: [worker]
          envFrom:
            - configMapRef: {name: minewright}
          startupProbe:
            exec:
              command: [test, -e, /tmp/heartbeat]
            periodSeconds: 2
            failureThreshold: 30
          livenessProbe:
            exec:
              command: [sh, -c, "find /tmp/heartbeat -mmin -1 | grep -q ."]
            periodSeconds: 20
            timeoutSeconds: 5
          resources:
            requests: {cpu: 500m, memory: 224Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 64Mi}
