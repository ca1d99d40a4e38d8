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
      # Anyone can work out daily boards from this default. Set your own before you publish the port more widely.
      MINEWRIGHT_DAILY_SECRET: ${MINEWRIGHT_DAILY_SECRET:-minewright-development}
      MINEWRIGHT_DAILY_TIMEZONE: ${MINEWRIGHT_DAILY_TIMEZONE:-UTC}
      MINEWRIGHT_DAILY_ROTATION: ${MINEWRIGHT_DAILY_ROTATION:-}
      MINEWRIGHT_API_KEYS: ${MINEWRIGHT_API_KEYS:-}
      MINEWRIGHT_RATE_LIMIT: ${MINEWRIGHT_RATE_LIMIT:-}
      # A proxy on the host reaches the published port from Docker's own network, not from 127.0.0.1.
      MINEWRIGHT_TRUSTED_PROXIES: ${MINEWRIGHT_TRUSTED_PROXIES:-172.16.0.0/12}
      MINEWRIGHT_ROOT_PATH: ${MINEWRIGHT_ROOT_PATH:-}
    ports: ["127.0.0.1:8000:8000"]
    stop_grace_period: 40s
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      timeout: 5s
      start_period: 20s

  worker:
    <<: *minewright
    command: [worker]
    environment:
      MINEWRIGHT_REDIS_URL: redis://redis:6379/0
    healthcheck:
      test: [CMD-SHELL, "find /tmp/heartbeat -mmin -1 | grep -q ."]
      interval: 10s
      timeout: 5s
      start_period: 20s

  redis:
    image: redis:8-alpine
    # Games live here, so Redis keeps a log on disk and evicts nothing. Its limit is what 100,000 games and the
    # jobs take at worst.
    command: [redis-server, --save, "", --appendonly, "yes", --maxmemory, 2304mb, --maxmemory-policy, noeviction]
    volumes: ["redis:/data"]
    user: redis
    read_only: true
    cap_drop: [ALL]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
      timeout: 3s

volumes:
  redis:
