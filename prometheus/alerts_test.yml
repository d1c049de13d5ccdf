# Each alert fires when it should, and not in the case that is most like it. A series has one value a minute.

rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: a target that stays down, but not a brief gap or another program's target
    interval: 1m
    input_series:
      - {series: 'up{job="puzzleq-server", instance="s"}', values: 1 0 0 0}
      - {series: 'up{job="puzzleq-worker", instance="w1"}', values: 1 0 0 0}
      - {series: 'up{job="puzzleq-worker", instance="w2"}', values: 1 1 0 0}
      - {series: 'up{job="other", instance="o"}', values: 0 0 0 0}
    alert_rule_test:
      - alertname: PuzzleqTargetDown
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: warning, job: puzzleq-server, instance: s}
            exp_annotations: {summary: Prometheus cannot scrape puzzleq-server at s.}
          - exp_labels: {severity: warning, job: puzzleq-worker, instance: w1}
            exp_annotations: {summary: Prometheus cannot scrape puzzleq-worker at w1.}

  - name: an outage of Redis, but not a restart
    interval: 1m
    input_series:
      - {series: 'puzzleq_redis_up{job="puzzleq-server", instance="s"}', values: 1 0 1 0 0}
      - {series: 'puzzleq_worker_redis_up{job="puzzleq-worker", instance="w1"}', values: 1 0 1 0 0}
      - {series: 'puzzleq_worker_redis_up{job="puzzleq-worker", instance="w2"}', values: 1 1 1 1 1}
    alert_rule_test:
      - {alertname: PuzzleqRedisDown, eval_time: 1m, exp_alerts: []}
      - alertname: PuzzleqRedisDown
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: critical, job: puzzleq-server, instance: s}
            exp_annotations: {summary: puzzleq-server at s cannot use Redis.}
          - exp_labels: {severity: critical, job: puzzleq-worker, instance: w1}
            exp_annotations: {summary: puzzleq-worker at w1 cannot use Redis.}

  - name: no workers, once there are jobs and until one starts; that is not also a stall
    interval: 1m
    input_series:
      - {series: 'puzzleq_backlog_jobs{instance="s"}', values: 0x9 50x30}
      - {series: 'puzzleq_workers{instance="s"}', values: 0x30 1x9}
      - {series: 'puzzleq_jobs_total{instance="s", kind="marble", status="solved"}', values: 0x40}
    alert_rule_test:
      - {alertname: PuzzleqNoWorkers, eval_time: 9m, exp_alerts: []}
      - alertname: PuzzleqNoWorkers
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "Jobs are waiting, and no worker is alive."}
      - {alertname: PuzzleqStalled, eval_time: 30m, exp_alerts: []}
      - {alertname: PuzzleqNoWorkers, eval_time: 31m, exp_alerts: []}

  - name: a stall, but not while the system is idle or any kind makes progress
    interval: 1m
    input_series:
      - {series: 'puzzleq_backlog_jobs{instance="s"}', values: 0x19 50x40}
      - {series: 'puzzleq_workers{instance="s"}', values: 2x60}
      - {series: 'puzzleq_jobs_total{instance="s", kind="marble", status="solved"}', values: 0x19 0+1x20 20x19}
      - {series: 'puzzleq_jobs_total{instance="s", kind="pacman", status="solved"}', values: 0x60}
    alert_rule_test:
      - {alertname: PuzzleqStalled, eval_time: 19m, exp_alerts: []}
      - {alertname: PuzzleqStalled, eval_time: 40m, exp_alerts: []}
      - alertname: PuzzleqStalled
        eval_time: 56m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Workers are alive and jobs are waiting, but none finishes. puzzleq status says why.

  - name: a long wait, counted once though two servers report it
    interval: 1m
    input_series:
      - {series: 'puzzleq_oldest_waiting_seconds{instance="s1"}', values: 0+60x30}
      - {series: 'puzzleq_oldest_waiting_seconds{instance="s2"}', values: 0+60x30}
    alert_rule_test:
      - {alertname: PuzzleqLongWait, eval_time: 20m, exp_alerts: []}
      - alertname: PuzzleqLongWait
        eval_time: 21m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: The oldest work has waited 21m 0s for a worker.}

  - name: recoveries that go on, but not those of one killed worker
    interval: 1m
    input_series:
      - {series: 'puzzleq_recovered_jobs_total{instance="s"}', values: 0 100x29 200x7 300x7 400x7}
    alert_rule_test:
      - {alertname: PuzzleqWorkersKeepDying, eval_time: 9m, exp_alerts: []}
      - {alertname: PuzzleqWorkersKeepDying, eval_time: 17m, exp_alerts: []}
      - alertname: PuzzleqWorkersKeepDying
        eval_time: 47m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: Jobs keep being recovered from workers that were lost.}

  - name: one failed job for a while, but no invalid job and no failure of long ago
    interval: 1m
    input_series:
      - {series: 'puzzleq_jobs_total{instance="s", kind="sokoban", status="failed"}', values: 0 0 1x20}
      - {series: 'puzzleq_jobs_total{instance="s", kind="marble", status="invalid"}', values: 0+5x22}
      - {series: 'puzzleq_jobs_total{instance="s", kind="pacman", status="failed"}', values: 9x22}
    alert_rule_test:
      - alertname: PuzzleqJobsFail
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: warning, kind: sokoban}
            exp_annotations: {summary: Jobs of the kind sokoban have failed in the last 15 minutes.}
      - {alertname: PuzzleqJobsFail, eval_time: 20m, exp_alerts: []}

  - name: a route that keeps failing, but not rare failures, clients' mistakes or the probe
    interval: 1m
    input_series:
      - {series: 'puzzleq_http_requests_total{route="/v1/batches", method="POST", code="503"}', values: 0+10x20}
      - {series: 'puzzleq_http_requests_total{route="/v1/batches", method="GET", code="200"}', values: 0+30x20}
      - {series: 'puzzleq_http_requests_total{route="/v1/solve", method="POST", code="503"}', values: 0+1x20}
      - {series: 'puzzleq_http_requests_total{route="/v1/solve", method="POST", code="400"}', values: 0+99x20}
      - {series: 'puzzleq_http_requests_total{route="/readyz", method="GET", code="503"}', values: 0+12x20}
    alert_rule_test:
      - {alertname: PuzzleqServerErrors, eval_time: 5m, exp_alerts: []}
      - alertname: PuzzleqServerErrors
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, route: /v1/batches}
            exp_annotations: {summary: 25% of the requests to /v1/batches get a 5xx status.}
