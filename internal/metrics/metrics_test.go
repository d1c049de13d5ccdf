package metrics_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil/promlint"

	"github.com/puzzleq/puzzleq/internal/metrics"
	"github.com/puzzleq/puzzleq/tasks"
)

func TestScrapes(t *testing.T) {
	t.Parallel()
	overview := tasks.Overview{
		Workers: make([]tasks.Worker, 2),
		Backlog: tasks.Backlog{Jobs: 40, Seconds: 8, OldestSeconds: 1.5},
		Totals: tasks.Totals{
			Results: map[tasks.KindStatus]int{
				{Kind: "marble", Status: tasks.Solved}: 5,
				{Status: tasks.Invalid}:                1,
			},
			SolveTime:  map[string]time.Duration{"marble": 250 * time.Millisecond},
			Recoveries: 3,
		},
	}
	requests := metrics.NewRequests()
	requests.Add(metrics.Route{Method: "GET", Path: "/readyz"}, http.StatusServiceUnavailable, 20*time.Millisecond)
	system := func(err error) http.Handler {
		return metrics.System(func(context.Context) (tasks.Overview, error) { return overview, err }, requests)
	}
	for name, test := range map[string]struct {
		handler http.Handler
		want    []string
		absent  string
	}{
		"system": {
			handler: system(nil),
			want: []string{
				`puzzleq_jobs_total{kind="marble",status="solved"} 5`,
				`puzzleq_jobs_total{kind="unknown",status="invalid"} 1`,
				`puzzleq_jobs_total{kind="pacman",status="failed"} 0`,
				`puzzleq_solve_seconds_total{kind="marble"} 0.25`,
				"puzzleq_recovered_jobs_total 3",
				"puzzleq_backlog_jobs 40",
				"puzzleq_backlog_seconds 8",
				"puzzleq_oldest_waiting_seconds 1.5",
				"puzzleq_workers 2",
				"puzzleq_redis_up 1",
			},
			absent: "go_",
		},
		"Redis down": {
			handler: system(tasks.ErrUnavailable),
			want: []string{
				"puzzleq_redis_up 0",
				`puzzleq_http_requests_total{code="503",method="GET",route="/readyz"} 1`,
				`puzzleq_http_request_duration_seconds_bucket{method="GET",route="/readyz",le="0.01"} 0`,
				`puzzleq_http_request_duration_seconds_bucket{method="GET",route="/readyz",le="0.025"} 1`,
			},
			absent: "puzzleq_jobs_total",
		},
		"worker": {
			handler: metrics.Worker(func() tasks.Totals { return overview.Totals }, func() error { return nil }),
			want: []string{
				`puzzleq_worker_jobs_total{kind="marble",status="solved"} 5`,
				"puzzleq_worker_redis_up 1",
			},
			absent: "puzzleq_jobs_total",
		},
	} {
		reply := httptest.NewRecorder()
		test.handler.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/metrics", nil))
		text := reply.Body.String()
		lines := strings.Split(text, "\n")
		for _, line := range test.want {
			if !slices.Contains(lines, line) {
				t.Errorf("%s: no line %s in:\n%s", name, line, text)
			}
		}
		if strings.Contains(text, test.absent) {
			t.Errorf("%s: %s should not be in:\n%s", name, test.absent, text)
		}
		problems, err := promlint.New(reply.Body).Lint()
		if err != nil || len(problems) > 0 {
			t.Errorf("%s: %v, %v in:\n%s", name, err, problems, text)
		}
	}
}
