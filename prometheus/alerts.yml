# puzzleq's alerts. Check a change with: promtool test rules alerts_test.yml
#
# Each server reports the whole system, so the rules take the max over servers.
# The first rule expects the scrape jobs to be named as in prometheus.yml.

groups:
  - name: puzzleq
    rules:
      - alert: PuzzleqTargetDown
        expr: up{job=~"puzzleq-(server|worker)"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: Prometheus cannot scrape {{ $labels.job }} at {{ $labels.instance }}.

      - alert: PuzzleqRedisDown
        expr: puzzleq_redis_up == 0 or puzzleq_worker_redis_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job }} at {{ $labels.instance }} cannot use Redis."

      - alert: PuzzleqNoWorkers
        expr: max(puzzleq_backlog_jobs) > 0 and max(puzzleq_workers) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Jobs are waiting, and no worker is alive.

      - alert: PuzzleqStalled
        expr: >-
          max(puzzleq_backlog_jobs) > 0
          and max(puzzleq_workers) > 0
          and sum(rate(puzzleq_jobs_total[5m])) == 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: Workers are alive and jobs are waiting, but none finishes. puzzleq status says why.

      - alert: PuzzleqLongWait
        expr: max(puzzleq_oldest_waiting_seconds) > 15 * 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The oldest work has waited {{ $value | humanizeDuration }} for a worker.

      # One killed worker keeps the condition true for ten minutes, which is not enough.
      - alert: PuzzleqWorkersKeepDying
        expr: max(rate(puzzleq_recovered_jobs_total[10m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Jobs keep being recovered from workers that were lost.

      # The workers' own counters would miss a job that fails before its worker is first scraped.
      - alert: PuzzleqJobsFail
        expr: max by (kind) (rate(puzzleq_jobs_total{status="failed"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Jobs of the kind {{ $labels.kind }} have failed in the last 15 minutes.

      - alert: PuzzleqServerErrors
        expr: >-
          sum by (route) (rate(puzzleq_http_requests_total{code=~"5..", route=~"/v1/.*"}[5m]))
          / sum by (route) (rate(puzzleq_http_requests_total[5m]))
          > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the requests to {{ $labels.route }} get a 5xx status."
