// Package metrics serves Prometheus metrics. They count jobs, never chunks.
package metrics

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// System serves the metrics of the whole system, and a server's own requests. The system's counters start at the
// totals that overview first reads, and never go down, even if those do. While overview fails, puzzleq_redis_up is
// the system's only metric.
func System(overview func(context.Context) (tasks.Overview, error), requests *Requests) http.Handler {
	reader := &systemReader{overview: overview}
	return handler(func(metrics chan<- prometheus.Metric) {
		requests.answered.Collect(metrics)
		requests.durations.Collect(metrics)
		o, err := reader.read()
		s := scrape{prefix: "puzzleq_", metrics: metrics}
		s.redisUp(err)
		if err != nil {
			return
		}
		s.totals(o.Totals)
		s.gauge("backlog_jobs", "Jobs still to do.", float64(o.Backlog.Jobs))
		s.gauge("backlog_seconds", "Time that the backlog takes at the recent rate, or 0 if there is no rate.",
			o.Backlog.Seconds)
		s.gauge("oldest_waiting_seconds", "Age of the oldest work that waits for a worker.", o.Backlog.OldestSeconds)
		s.gauge("workers", "Live worker processes.", float64(len(o.Workers)))
	})
}

// Worker serves the metrics of one worker. Their names differ from the system's,
// so that no sum counts a job twice.
func Worker(totals func() tasks.Totals, healthy func() error) http.Handler {
	return handler(func(metrics chan<- prometheus.Metric) {
		s := scrape{prefix: "puzzleq_worker_", metrics: metrics}
		s.redisUp(healthy())
		s.totals(totals())
	})
}

func handler(collect collector) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collect)
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

// A collector describes nothing beforehand, which would take a call to Redis.
type collector func(chan<- prometheus.Metric)

func (collector) Describe(chan<- *prometheus.Desc)           {}
func (c collector) Collect(metrics chan<- prometheus.Metric) { c(metrics) }

// A scrape sends metrics whose names share a prefix.
type scrape struct {
	prefix  string
	metrics chan<- prometheus.Metric
}

func (s scrape) gauge(name, help string, value float64) {
	desc := prometheus.NewDesc(s.prefix+name, help, nil, nil)
	s.metrics <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value)
}

func (s scrape) counter(name, help string, value float64, labels prometheus.Labels) {
	desc := prometheus.NewDesc(s.prefix+name, help, nil, labels)
	s.metrics <- prometheus.MustNewConstMetric(desc, prometheus.CounterValue, value)
}

func (s scrape) redisUp(err error) {
	up := 0.0
	if err == nil {
		up = 1
	}
	s.gauge("redis_up", "1 if Redis answers, otherwise 0.", up)
}

// totals starts every series at 0, or else rate() would miss its first jobs.
func (s scrape) totals(t tasks.Totals) {
	counted := []tasks.Status{tasks.Solved, tasks.OverLimit, tasks.Unsolvable, tasks.Invalid, tasks.Failed}
	invalidOfNoKind := tasks.KindStatus{Kind: kindLabel(""), Status: tasks.Invalid}
	results := map[tasks.KindStatus]int{invalidOfNoKind: 0}
	solveTime := map[string]time.Duration{}
	for _, kind := range solver.Kinds() {
		solveTime[kind.Name] = 0
		for _, status := range counted {
			results[tasks.KindStatus{Kind: kind.Name, Status: status}] = 0
		}
	}
	for key, jobs := range t.Results {
		key.Kind = kindLabel(key.Kind)
		results[key] += jobs
	}
	for kind, took := range t.SolveTime {
		solveTime[kindLabel(kind)] += took
	}
	for key, jobs := range results {
		labels := prometheus.Labels{"kind": key.Kind, "status": string(key.Status)}
		s.counter("jobs_total", "Jobs finished.", float64(jobs), labels)
	}
	for kind, took := range solveTime {
		labels := prometheus.Labels{"kind": kind}
		s.counter("solve_seconds_total", "Time spent solving.", took.Seconds(), labels)
	}
	s.counter("recovered_jobs_total", "Jobs delivered again after their chunk was lost.", float64(t.Recoveries), nil)
}

// kindLabel takes any name that a program may have given its kind. Several names may share a label.
func kindLabel(name string) string { return cmp.Or(strings.ToValidUTF8(name, "?"), "unknown") }
