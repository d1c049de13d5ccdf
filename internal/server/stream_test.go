package server_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http/httptrace"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/puzzleq/puzzleq/internal/server"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

// readToEnd reads a stream, which must end with the given error.
func readToEnd(t *testing.T, stream io.Reader, want error) string {
	t.Helper()
	text, err := io.ReadAll(stream)
	if !errors.Is(err, want) {
		t.Errorf("the stream ended with %v, want %v", err, want)
	}
	return string(text)
}

func TestStreamsFollowABatch(t *testing.T) {
	testbed.OnEachRedis(t, func(t *testing.T, redis tasks.Redis) {
		s := start(t, redis, server.Options{})
		s.post(202, "batch=b", mixed)
		events := bufio.NewReader(s.stream("GET /v1/batches/b/events"))
		results := s.stream("GET /v1/batches/b/results?wait&format=judge")
		first, err := events.ReadString('\n')
		testbed.Must(t, err)
		equal(t, first, "event: progress\n")

		testbed.StartWorker(t, redis)
		_, last, _ := strings.Cut(readToEnd(t, events, nil), "event: end\ndata: ")
		contains(t, last, `"state":"done"`)
		testbed.Must(t, s.spec.Components.Schemas["Batch"].Value.VisitJSON(decode[map[string]any](t, last)))
		equal(t, readToEnd(t, results, nil), "1\n-1\n3\nINVALID\n")
	})
}

func TestStreamsThatBreakOffSaySo(t *testing.T) {
	t.Parallel()
	for cause, end := range map[string]func(*site){
		"deleted":  func(s *site) { s.want(204, "DELETE /v1/batches/b") },
		"stopping": func(s *site) { s.stop() },
	} {
		t.Run(cause, func(t *testing.T) {
			testbed.OnEachRedis(t, func(t *testing.T, redis tasks.Redis) {
				s := start(t, redis, server.Options{})
				s.post(202, "batch=b", mixed)
				events := s.stream("GET /v1/batches/b/events")
				results := s.stream("GET /v1/batches/b/results?wait")
				end(s)
				contains(t, readToEnd(t, events, nil), "event: problem\n", cause)
				contains(t, readToEnd(t, results, io.ErrUnexpectedEOF), "puzzleq: this export is incomplete", cause)
			})
		})
	}
}

func TestHalfSubmittedBatchNeverLooksComplete(t *testing.T) {
	testbed.OnEachRedis(t, func(t *testing.T, redis tasks.Redis) {
		s := start(t, redis, server.Options{})
		breakOff := s.hangingUpload("batch=b", manyBoards)
		s.awaitStoredJobs(1000)
		breakOff()

		contains(t, readToEnd(t, s.stream("GET /v1/batches/b/results"), io.ErrUnexpectedEOF), "not fully submitted")
		s.want(409, "GET /v1/batches/b/results?status=solved")
		equal(t, s.want(200, "GET /v1/batches/b/results?status=solved&partial"), "")
		equal(t, s.want(200, "GET /v1/batches/b/results?limit=2&format=judge"), "PENDING\nPENDING\n")
		contains(t, s.post(202, "batch=b", manyBoards), `"total":20000`)
	})
}

func TestRedisDownIsA503(t *testing.T) {
	t.Parallel()
	redis := testbed.StartRedis(t)
	s := start(t, redis.Config(), server.Options{})
	s.post(202, "batch=b", mixed)
	redis.Kill()
	// This only saves time. An upload within 100 ms of the last check of Redis
	// counts as under way, and so waits 30 seconds for Redis before its 503.
	time.Sleep(100 * time.Millisecond)
	for _, line := range []string{
		"GET /readyz",
		"POST /v1/batches",
		"GET /v1/batches",
		"GET /v1/batches/b?wait=1m",
		"GET /v1/batches/b/results?wait",
		"GET /v1/batches/b/hardest",
		"GET /v1/batches/b/events",
		"POST /v1/batches/b/cancel",
		"DELETE /v1/batches/b",
		"GET /v1/jobs/b:1",
		"GET /v1/workers",
	} {
		body := s.want(503, line)
		if strings.Contains(body, redis.Port) {
			t.Errorf("%s tells where Redis is: %s", line, body)
		}
	}
	s.want(200, "GET /healthz")
	contains(t, s.want(200, "GET /metrics"), "puzzleq_redis_up 0")
	redis.Start()
	testbed.Eventually(t, "the server is ready again", func() bool {
		got, err := s.try(s.request("GET /readyz", nil))
		return err == nil && got.status == 200
	})
}

func TestAThousandWaitersShareAFewConnections(t *testing.T) {
	t.Parallel()
	const waiters, few = 1000, 8
	redis := testbed.StartRedis(t)
	s := start(t, redis.Config(), server.Options{})
	s.post(202, "batch=b", mixed)
	var sent sync.WaitGroup
	var answered errgroup.Group
	for range waiters {
		sent.Add(1)
		done := sync.OnceFunc(sent.Done)
		r := s.request("GET /v1/batches/b?wait=1m", nil)
		r = r.WithContext(httptrace.WithClientTrace(r.Context(), &httptrace.ClientTrace{WroteHeaders: done}))
		answered.Go(func() error {
			defer done()
			got, err := s.try(r)
			if err == nil && !strings.Contains(got.body, `"state":"canceled"`) {
				err = fmt.Errorf("a waiter got %s", got.body)
			}
			return err
		})
	}
	sent.Wait()
	s.want(200, "POST /v1/batches/b/cancel")
	testbed.Must(t, answered.Wait())
	open, err := strconv.Atoi(redis.Client.InfoMap(t.Context(), "clients").Item("Clients", "connected_clients"))
	testbed.Must(t, err)
	if open > few {
		t.Errorf("%d waiters took %d connections", waiters, open)
	}
}
