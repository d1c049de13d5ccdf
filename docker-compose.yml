# docker compose up -d --scale worker=4
#
# Each ${VARIABLE} can be set in the shell, or in a file named .env beside this one.
# docs/operations.md explains them, and says when the password and the token are needed.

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

x-redis-settings: &redis-settings
  PUZZLEQ_REDIS_URL: redis://redis:6379
  PUZZLEQ_REDIS_PASSWORD: ${PUZZLEQ_REDIS_PASSWORD:-}

x-probe: &probe
  interval: 5s
  timeout: 5s
  retries: 6
  start_period: 1m

services:
  redis:
    image: ${REDIS_IMAGE:-redis:7-bookworm}
    # In a list, the password stays one argument whatever it holds. An empty one means none.
    command: [
      redis-server,
      --dir, /data,
      --appendonly, "yes",
      --appendfsync, "${REDIS_FSYNC:-everysec}",
      --save, "",
      --maxmemory, "${REDIS_MAXMEMORY:-4gb}",
      --maxmemory-policy, noeviction,
      --protected-mode, "no",
      --requirepass, "${PUZZLEQ_REDIS_PASSWORD:-}",
    ]
    environment:
      PASSWORD: ${PUZZLEQ_REDIS_PASSWORD:-}
    ports: ["127.0.0.1:${REDIS_PORT:-6379}:6379"]
    volumes: ["redis-data:/data"]
    restart: unless-stopped
    healthcheck:
      <<: *probe
      # With a user's name, Redis also accepts the empty password while it has none.
      test: [CMD-SHELL, 'REDISCLI_AUTH="$$PASSWORD" redis-cli --user default -e ping']
      interval: 2s

  worker:
    <<: *puzzleq
    command: [worker]
    cpus: ${WORKER_CPUS:-0}
    # A worker may need 40 MB, and for each job at once 150 MB and 44 bytes for each state of the budget.
    mem_limit: ${WORKER_MEMORY:-0}
    # If the host runs out of memory, the kernel should kill a worker rather than Redis.
    oom_score_adj: 1000
    environment:
      <<: *redis-settings
      PUZZLEQ_WORKER_CONCURRENCY: ${WORKER_CONCURRENCY:-0}
      PUZZLEQ_WORKER_LISTEN: ":9090"
    healthcheck:
      <<: *probe
      test: [CMD, /puzzleq, health, "http://127.0.0.1:9090/healthz"]

  server:
    <<: *puzzleq
    command: [serve]
    environment:
      <<: *redis-settings
      PUZZLEQ_SERVER_LISTEN: ":8080"
      PUZZLEQ_SERVER_HOSTS: server,${PUZZLEQ_SERVER_HOSTS:-}
      # The port is published on loopback only. Set a token before you widen that, and under Docker before 28.
      PUZZLEQ_SERVER_ALLOW_OPEN: "true"
      PUZZLEQ_SERVER_TOKEN: ${PUZZLEQ_SERVER_TOKEN:-}
    ports: ["127.0.0.1:${HTTP_PORT:-8080}:8080"]
    healthcheck:
      <<: *probe
      test: [CMD, /puzzleq, health, "http://127.0.0.1:8080/readyz"]

  # docker compose --profile monitoring up -d --scale worker=4
  prometheus:
    profiles: [monitoring]
    image: ${PROMETHEUS_IMAGE:-prom/prometheus:v3.5.0}
    command: [--config.file=/etc/prometheus/prometheus.yml, --storage.tsdb.path=/prometheus]
    ports: ["127.0.0.1:${PROMETHEUS_PORT:-9090}:9090"]
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus-data:/prometheus"]
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]

volumes:
  redis-data:
  prometheus-data:
