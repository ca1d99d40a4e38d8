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
    - type: redis
      metadata:
        address: redis.minewright.svc:6379
        listName: rq:queue:minewright-v1
        listLength: "3"
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: redis-from-keda
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: redis}
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: keda}
      ports:
        - {port: 6379}
