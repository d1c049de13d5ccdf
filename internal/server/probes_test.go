package server_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/puzzleq/puzzleq/internal/server"
	"github.com/puzzleq/puzzleq/tasks"
)

func TestWorkerProbes(t *testing.T) {
	t.Parallel()
	for status, trouble := range map[int]error{200: nil, 503: errors.New("away")} {
		h := server.ForWorker(func() tasks.Totals { return tasks.Totals{Recoveries: 7} }, func() error { return trouble })
		health, metrics := httptest.NewRecorder(), httptest.NewRecorder()
		h.ServeHTTP(health, httptest.NewRequest(http.MethodGet, "/healthz", nil))
		h.ServeHTTP(metrics, httptest.NewRequest(http.MethodGet, "/metrics", nil))
		equal(t, health.Code, status)
		contains(t, metrics.Body.String(), "puzzleq_worker_recovered_jobs_total 7")
	}
}
