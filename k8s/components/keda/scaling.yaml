apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: worker
spec:
  scaleTargetRef: {name: worker}
  # With no worker the API makes players' boards itself, so the queue would never grow to wake one.
  minReplicaCount: 1
  maxReplicaCount: 16
  triggers:
    # Every accepted job, running ones too: a queue is empty while one long job keeps a worker busy.
    - type: redis
      metadata: {address: "redis.minewright.svc:6379", listName: "minewright:v4:unfinished", listLength: "1"}
    # The parts of simulations that another worker could take.
    - type: redis
      metadata: {address: "redis.minewright.svc:6379", listName: "rq:queue:minewright-v4-spare", listLength: "4"}
    # Players' boards go by too fast for any list to show them.
    - type: cpu
      metricType: Utilization
      metadata: {value: "120"} # of the half core requested
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: redis-from-keda
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: minewright, app.kubernetes.io/component: redis}
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: keda}
      ports:
        - {port: 6379}
