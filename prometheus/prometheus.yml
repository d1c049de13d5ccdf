# The configuration of the compose file's Prometheus. /metrics needs no token.

global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: puzzleq-server
    static_configs:
      - targets: ["server:8080"]

  # Docker's DNS answers a service's name with the address of each of its running containers.
  - job_name: puzzleq-worker
    dns_sd_configs:
      - names: [worker]
        type: A
        port: 9090
        refresh_interval: 5s
