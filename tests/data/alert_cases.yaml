# For `promtool test rules`. Each case is half an hour of a sound site, with one fault that lasts.
sound:
  minewright_build_info: 1+0x30
  minewright_redis_up: 1 1 1 0 1+0x26 # a restart is not worth an alert
  minewright_workers: 2+0x30
  minewright_games_room: 30000+0x30
  minewright_max_games: 100000+0x30
  minewright_fallbacks_total{reason="worker_slow"}: 0+1x30
  minewright_request_seconds_count{status="200"}: 0+1000x30
  minewright_request_seconds_count{status="429"}: 0+100x30
  minewright_request_seconds_count{status="503"}: 0+5x30
  minewright_request_seconds_bucket{route="/v1/games/{id}/moves",le="1.0"}: 0+995x30
  minewright_request_seconds_bucket{route="/v1/games/{id}/moves",le="2.5"}: 0+1000x30
  minewright_request_seconds_bucket{route="/v1/games/{id}/moves",le="+Inf"}: 0+1000x30
  minewright_request_seconds_bucket{route="/v1/games/{id}/events",le="1.0"}: 0+0x30
  minewright_request_seconds_bucket{route="/v1/games/{id}/events",le="2.5"}: 0+0x30
  minewright_request_seconds_bucket{route="/v1/games/{id}/events",le="+Inf"}: 0+500x30
faults:
  MinewrightDown:
    minewright_build_info: 1 stale
  MinewrightRedisDown:
    minewright_redis_up: 0+0x30
    minewright_workers: 0+0x30 # as none can be seen
  MinewrightNoWorker:
    minewright_workers: 0+0x30
  MinewrightFallbacks:
    minewright_fallbacks_total{reason="worker_slow"}: 0+60x30
  MinewrightFailingRequests:
    minewright_request_seconds_count{status="503"}: 0+50x30
  MinewrightSlowRequests:
    minewright_request_seconds_bucket{route="/v1/games/{id}/moves",le="1.0"}: 0+900x30
  MinewrightStoreNearlyFull:
    minewright_games_room: 15000+0x30
