apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  selector:
    matchLabels: {app.kubernetes.io/name: minewright, app.kubernetes.io/component: api}
  template:
    metadata:
      labels: {app.kubernetes.io/name: minewright, app.kubernetes.io/component: api}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8000"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # or the Service would set MINEWRIGHT_PORT to a URL
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      terminationGracePeriodSeconds: 45 # the drain, then the longest wait for a job
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/component: api}
      containers:
        - name: api
          image: minewright
          args: [serve]
          envFrom:
            - configMapRef: {name: minewright-gateway, optional: true}
            - configMapRef: {name: minewright}
          env:
            - name: MINEWRIGHT_DAILY_SECRET
              valueFrom:
                secretKeyRef: {name: minewright, key: daily-secret}
            - name: MINEWRIGHT_DAILY_ROTATION
              valueFrom:
                secretKeyRef: {name: minewright, key: daily-rotation, optional: true}
            - name: MINEWRIGHT_API_KEYS
              valueFrom:
                secretKeyRef: {name: minewright, key: api-keys, optional: true}
          ports:
            - {name: http, containerPort: 8000}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 1
            failureThreshold: 30
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 2
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 5Gi} # a backup passes through it
---
apiVersion: v1
kind: Service
metadata:
  name: minewright
  labels: {app.kubernetes.io/name: minewright, app.kubernetes.io/component: api}
spec:
  selector: {app.kubernetes.io/name: minewright, app.kubernetes.io/component: api}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: api
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: api}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 100} # half of the one core that a process can use
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: api
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: minewright, app.kubernetes.io/component: api}
