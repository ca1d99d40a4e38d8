# For the setup with Redis. Without the Prometheus Operator, what stands under `spec` is a plain rule file.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: minewright
spec:
  groups:
    - name: minewright
      rules:
        - alert: MinewrightDown
          expr: absent(minewright_build_info)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No server gives its metrics. Check the pods, and Prometheus's key.
        - alert: MinewrightRedisDown
          expr: min by (namespace, job) (minewright_redis_up) == 0
          for: 2m
          labels: {severity: critical}
          annotations:
            summary: Redis takes no writes, so games and long jobs get 503. The API's log names the cause.
        - alert: MinewrightNoWorker
          expr: max by (namespace, job) (minewright_workers) == 0 and max by (namespace, job) (minewright_redis_up) == 1
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: No worker is running, so long jobs wait, and fail after ten minutes.
        - alert: MinewrightFallbacks
          expr: sum by (namespace, job) (rate(minewright_fallbacks_total{reason="worker_slow"}[5m])) > 0.1
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: The workers are behind, and the API makes boards in their place. Add workers.
        - alert: MinewrightFailingRequests
          expr: |
            sum by (namespace, job) (rate(minewright_request_seconds_count{status=~"5.."}[5m]))
              / sum by (namespace, job) (rate(minewright_request_seconds_count[5m])) > 0.01
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: More than 1% of requests fail.
        - alert: MinewrightSlowRequests
          # Only what a player waits for. Streams, jobs and results take long by design.
          expr: |
            histogram_quantile(0.99, sum by (namespace, job, le) (
              rate(minewright_request_seconds_bucket{route=~"/v1/(boards|daily|hints|games|games/[^/]+/moves)"}[5m])
            )) > 1
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: More than 1% of boards, hints and moves take over a second.
        - alert: MinewrightStoreNearlyFull
          expr: min by (namespace, job) (minewright_games_room / minewright_max_games) < 0.2
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: The store of games is over 80% full. Raise MINEWRIGHT_MAX_GAMES, and Redis's memory with it.
