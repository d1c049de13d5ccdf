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
		totals := func() tasks.Totals { return tasks.Totals{Recoveries: 7} }
		h := server.ForWorker(totals, func() error { return trouble })
		get := func(path string) *httptest.ResponseRecorder {
			reply := httptest.NewRecorder()
			h.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, path, nil))
			return reply
		}
		equal(t, get("/healthz").Code, status)
		contains(t, get("/metrics").Body.String(), "puzzleq_worker_recovered_jobs_total 7")
	}
}
