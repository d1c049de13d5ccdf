package server_test

import (
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/server"
	"github.com/puzzleq/puzzleq/internal/testbed"
)

func TestRequestsAreCountedByRoute(t *testing.T) {
	t.Parallel()
	s := start(t, testbed.AnyRedis(t), server.Options{})
	s.want(200, "GET /")
	s.want(404, "GET /v1/batches/typed-1")
	s.want(404, "GET /v1/batches/typed-2")
	s.want(403, "GET /v1/workers", "Host: typed.example")
	s.want(404, "GET /typed")
	s.want(405, "TYPED /v1/workers")

	metrics := s.want(200, "GET /metrics")
	for _, line := range []string{
		`puzzleq_http_requests_total{code="200",method="GET",route="/"} 1`,
		`puzzleq_http_requests_total{code="404",method="GET",route="/v1/batches/{id}"} 2`,
		`puzzleq_http_requests_total{code="403",method="GET",route="/v1/workers"} 1`,
		`puzzleq_http_requests_total{code="404",method="other",route="other"} 1`,
		`puzzleq_http_requests_total{code="405",method="other",route="other"} 1`,
		`puzzleq_http_request_duration_seconds_count{method="GET",route="/v1/batches/{id}"} 2`,
	} {
		contains(t, metrics, line+"\n")
	}
	if strings.Contains(strings.ToLower(metrics), "typed") {
		t.Errorf("a client's own text became a label:\n%s", metrics)
	}
}
