# docker compose up -d --scale worker=4
#
# Each ${VARIABLE} can be set in the shell, or in a file named .env beside this one.

x-puzzleq: &puzzleq
  build:
    context: .
    args:
      GO_IMAGE: ${GO_IMAGE:-golang:1.26-bookworm}
  depends_on:
    redis:
      condition: service_healthy
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]

x-probe: &probe
  interval: 5s
  timeout: 5s
  retries: 6
  start_period: 1m

services:
  redis:
    image: ${REDIS_IMAGE:-redis:7-bookworm}
    command: >-
      redis-server --dir /data --appendonly yes --appendfsync ${REDIS_FSYNC:-everysec} --save "" --protected-mode no
      --maxmemory ${REDIS_MAXMEMORY:-4gb} --maxmemory-policy noeviction
    ports: ["127.0.0.1:${REDIS_PORT:-6379}:6379"]
    volumes: ["redis-data:/data"]
    restart: unless-stopped
    healthcheck:
      <<: *probe
      test: [CMD, redis-cli, -e, ping]
      interval: 2s

  worker:
    <<: *puzzleq
    command: [worker]
    cpus: ${WORKER_CPUS:-0}
    environment:
      PUZZLEQ_REDIS_URL: redis://redis:6379
      PUZZLEQ_WORKER_LISTEN: ":9090"
    healthcheck:
      <<: *probe
      test: [CMD, /puzzleq, health, "http://127.0.0.1:9090/healthz"]

  server:
    <<: *puzzleq
    command: [serve]
    environment:
      PUZZLEQ_REDIS_URL: redis://redis:6379
      PUZZLEQ_SERVER_LISTEN: ":8080"
      # The port is published on loopback only. Set a token before you widen that.
      PUZZLEQ_SERVER_ALLOW_OPEN: "true"
      PUZZLEQ_SERVER_TOKEN: ${PUZZLEQ_SERVER_TOKEN:-}
    ports: ["127.0.0.1:${HTTP_PORT:-8080}:8080"]
    healthcheck:
      <<: *probe
      test: [CMD, /puzzleq, health, "http://127.0.0.1:8080/readyz"]

volumes:
  redis-data:
