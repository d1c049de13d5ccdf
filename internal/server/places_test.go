package server_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/server"
	"github.com/puzzleq/puzzleq/internal/testbed"
)

// largeBoard is in the largest class, both as an upload and as a result.
var largeBoard = "1900 1900\n" + strings.Repeat(strings.Repeat("0", 1900)+"\n", 1900) + "1 1 1 1 2 2\n"

func startImpatient(t *testing.T) *site {
	t.Parallel()
	return start(t, testbed.AnyRedis(t), server.Options{MaxQueueTime: 100 * time.Millisecond})
}

// eventually repeats a request until it gets a status.
func (s *site) eventually(status int, line, body string) {
	s.Helper()
	testbed.Eventually(s, fmt.Sprint(line, " gets ", status), func() bool {
		got, err := s.try(s.request(line, strings.NewReader(body)))
		return err == nil && got.status == status
	})
}

func TestStalledLargeUploadsKeepOutOnlyLargeUploads(t *testing.T) {
	s := startImpatient(t)
	breakOff := s.hangingUpload("", largeBoard+solvable)
	s.hangingUpload("", largeBoard+solvable)
	testbed.Eventually(t, "both uploads have stored jobs", func() bool {
		batches := s.batches()
		return len(batches) == 2 && batches[0].Total > 0 && batches[1].Total > 0
	})

	// The body is gzipped, so that all of it has been sent by the time of the refusal.
	refusal := s.check(429, s.request("POST /v1/batches", strings.NewReader(zip(t, largeBoard))))
	equal(t, refusal.header.Get("Retry-After"), "1")
	equal(t, len(s.batches()), 2)
	s.post(202, "", manyBoards)
	s.post(202, "", "1000 1000\n"+strings.Repeat(strings.Repeat("0 ", 1000)+"\n", 1000)+"1 1 1 1 2 2\n")

	breakOff()
	s.eventually(202, "POST /v1/batches", zip(t, largeBoard))
}

func TestStalledLargeExportsKeepOutOnlyLargeReads(t *testing.T) {
	s := startImpatient(t)
	s.post(202, "batch=large", strings.Repeat(largeBoard, 4)) // The sockets cannot buffer this much.
	s.post(202, "batch=small", manyBoards)
	var stalled *http.Response
	for range 3 {
		var err error
		export := s.request("GET /v1/batches/large/results?with_puzzles=true", nil, "Accept-Encoding: identity")
		stalled, err = s.client.Do(export)
		testbed.Must(t, err)
		defer stalled.Body.Close()
	}

	for _, path := range []string{"batches/large/results", "jobs/large:1", "jobs/large:1/drawing"} {
		refusal := s.check(429, s.request("GET /v1/"+path, nil))
		equal(t, refusal.header.Get("Retry-After"), "1")
	}
	s.want(200, "GET /v1/jobs/small:1/drawing")
	equal(t, strings.Count(s.want(200, "GET /v1/batches/small/results?with_puzzles=true"), "\n"), 20_000)

	rest, err := io.ReadAll(stalled.Body)
	testbed.Must(t, err)
	equal(t, strings.Count(string(rest), "\n"), 4)
	s.eventually(200, "GET /v1/jobs/large:1", "")
}

// A stalledWriter takes nothing until it is let go. It compares the body as it comes,
// since keeping many bodies would take most of a test's time.
type stalledWriter struct {
	http.ResponseWriter
	begun func()
	letGo chan struct{}

	missing []byte // the rest of the body that is wanted
	differs bool
}

func (w *stalledWriter) Write(p []byte) (int, error) {
	w.begun()
	<-w.letGo
	rest, matches := bytes.CutPrefix(w.missing, p)
	w.missing = rest
	w.differs = w.differs || !matches
	return len(p), nil
}

func TestStalledOrdinaryExportsHoldNoPlace(t *testing.T) {
	t.Parallel()
	redis := testbed.AnyRedis(t)
	s := start(t, redis, server.Options{})
	// The names make a chunk too large for the smallest class.
	named := strings.Replace(threeMoves, "bend", strings.Repeat("n", 100), 1)
	s.post(202, "batch=b", strings.Repeat(named, 5000))
	const path = "/v1/batches/b/results?with_puzzles=true"
	want := s.want(200, "GET "+path)

	handler := server.New(server.ConnectedTo(testbed.Connect(t, redis)), server.Options{Logger: testbed.Logger(t)})
	export := func(w http.ResponseWriter) {
		handler.ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "http://localhost"+path, nil))
	}
	stalled := make([]*stalledWriter, 180) // This is more than the two smallest classes have places.
	letGo := make(chan struct{})
	var begun atomic.Int64
	var exports sync.WaitGroup
	finish := sync.OnceFunc(func() {
		close(letGo)
		exports.Wait()
	})
	defer finish()
	wantBytes := []byte(want)
	for i := range stalled {
		stalled[i] = &stalledWriter{
			ResponseWriter: httptest.NewRecorder(),
			begun:          sync.OnceFunc(func() { begun.Add(1) }),
			letGo:          letGo,
			missing:        wantBytes,
		}
		exports.Go(func() { export(stalled[i]) })
	}
	testbed.Eventually(t, "every export has begun", func() bool { return int(begun.Load()) == len(stalled) })

	other := httptest.NewRecorder()
	export(other)
	testbed.SameLines(t, other.Body.String(), want)
	finish()
	for i, w := range stalled {
		if w.differs || len(w.missing) > 0 {
			t.Errorf("export %d is not as wanted in its last %d bytes", i, len(w.missing))
		}
	}
}

func TestExportsThatWaitHoldNoPlace(t *testing.T) {
	t.Parallel()
	redis := testbed.AnyRedis(t)
	s := start(t, redis, server.Options{})
	s.post(202, "batch=b", solvable)
	streams := make([]io.Reader, 200) // This is more than any class has places.
	for i := range streams {
		streams[i] = s.stream("GET /v1/batches/b/results?wait=true")
	}
	testbed.StartWorker(t, redis)
	for _, stream := range streams {
		results, err := io.ReadAll(stream)
		testbed.Must(t, err)
		contains(t, string(results), `"status":"solved"`)
	}
}
