# docker compose up, then http://127.0.0.1:8000. More workers: docker compose up --scale worker=4
x-minewright: &minewright
  build:
    context: .
    dockerfile: service/Dockerfile
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  depends_on:
    redis:
      condition: service_healthy

services:
  api:
    <<: *minewright
    command: [serve]
    environment:
      MINEWRIGHT_REDIS_URL: redis://redis:6379/0
      # Unless you set a secret, one is made here at the first start.
      MINEWRIGHT_DAILY_SECRET_FILE: /var/lib/minewright/daily-secret
      MINEWRIGHT_SERIES_FILE: ${MINEWRIGHT_SERIES_FILE:+/etc/minewright/series.toml}
      # A proxy on the host reaches the published port from Docker's own network, not from 127.0.0.1.
      MINEWRIGHT_TRUSTED_PROXIES: ${MINEWRIGHT_TRUSTED_PROXIES:-172.16.0.0/12}
      # These come from your shell, or from a file .env beside this one.
      MINEWRIGHT_API_KEYS:
      MINEWRIGHT_API_KEY: # a slip, which the server must see in order to refuse it
      MINEWRIGHT_CORS_ORIGINS:
      MINEWRIGHT_DAILY_ROTATION:
      MINEWRIGHT_DAILY_SECRET:
      MINEWRIGHT_DAILY_TIMEZONE:
      MINEWRIGHT_DRAIN_SECONDS:
      MINEWRIGHT_INLINE_NO_GUESS:
      MINEWRIGHT_LOG_LEVEL:
      MINEWRIGHT_MAX_BACKLOG:
      MINEWRIGHT_MAX_GAMES:
      MINEWRIGHT_MAX_LONG_JOBS:
      MINEWRIGHT_MAX_STREAMS:
      MINEWRIGHT_PROCESSES:
      MINEWRIGHT_RATE_LIMIT:
      MINEWRIGHT_RESULTS_MB:
      MINEWRIGHT_ROOT_PATH:
      MINEWRIGHT_THREADS:
    volumes:
      - state:/var/lib/minewright
      - type: bind
        source: ${MINEWRIGHT_SERIES_FILE:-/dev/null}
        target: /etc/minewright/series.toml
        read_only: true
        bind: {create_host_path: false}
    ports: ["127.0.0.1:8000:8000"]
    stop_grace_period: 40s
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      timeout: 5s

  worker:
    <<: *minewright
    command: [worker]
    environment:
      MINEWRIGHT_REDIS_URL: redis://redis:6379/0
      MINEWRIGHT_LOG_LEVEL:
      MINEWRIGHT_RESULTS_MB:
    healthcheck:
      test: [CMD-SHELL, "find /tmp/heartbeat -mmin -1 | grep -q ."]
      interval: 10s
      timeout: 5s

  redis:
    image: redis:8-alpine
    # Games live here, so Redis keeps a log on disk and evicts nothing. Its limit is what 100,000 games and the
    # jobs take at worst.
    command: redis-server --save "" --appendonly yes --maxmemory-policy noeviction --maxmemory ${REDIS_MEMORY:-2304mb}
    volumes: ["redis:/data"]
    user: redis
    read_only: true
    cap_drop: [ALL]
    restart: unless-stopped
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"] # not while it is loading
      interval: 5s
      timeout: 3s

volumes:
  redis:
  state:
