package server_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"
	"github.com/google/go-cmp/cmp"

	"github.com/puzzleq/puzzleq/internal/server"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

const (
	unsolvable = "3 5\n#####\n#BRO#\n#####\n" // both marbles fall
	solvable   = "4 5\n#####\n#R.O#\n#B..#\n#####\n"
	threeMoves = `{"kind":"marble","name":"<b>bend</b>","grid":["######","#R..##","###.##","#B#.O#","######"]}` + "\n"
	malformed  = `{"kind":"marble","grid":["###"]}` + "\n"
	mixed      = solvable + unsolvable + threeMoves + malformed
)

// manyBoards fill several chunks.
var manyBoards = strings.Repeat(solvable, 20_000)

// A site is a running server, whose replies are all held against its OpenAPI file.
type site struct {
	*testing.T
	url    string
	client *http.Client
	spec   *openapi3.T
	routes routers.Router
	stop   func() string // ends the server, and returns its log
}

type lockedBuffer struct {
	sync.Mutex
	bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.Buffer.Write(p)
}

func start(t *testing.T, redis tasks.Redis, opts server.Options) *site {
	t.Helper()
	return startOn(t, server.ConnectedTo(testbed.Connect(t, redis)), opts)
}

func startOn(t *testing.T, connection server.Connection, opts server.Options) *site {
	t.Helper()
	var log lockedBuffer
	opts.Logger = slog.New(slog.NewJSONHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	handler := server.New(connection, opts)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testbed.Must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- server.Serve(ctx, listener, handler, opts.Logger) }()

	s := &site{
		T:      t,
		url:    "http://" + listener.Addr().String(),
		client: &http.Client{Transport: &http.Transport{}, Timeout: testbed.Patience},
	}
	s.stop = sync.OnceValue(func() string {
		s.client.CloseIdleConnections()
		cancel()
		testbed.Must(t, <-stopped)
		log.Lock()
		defer log.Unlock()
		return log.String()
	})
	t.Cleanup(func() { s.stop() })
	s.spec, err = openapi3.NewLoader().LoadFromFile("openapi.yaml")
	testbed.Must(t, err)
	s.routes, err = gorillamux.NewRouter(s.spec)
	testbed.Must(t, err)
	return s
}

// startWorking starts a server and a worker.
func startWorking(t *testing.T, redis tasks.Redis) *site {
	t.Helper()
	testbed.StartWorker(t, redis)
	return start(t, redis, server.Options{})
}

// request takes a line such as "GET /path", and headers such as "Host: name".
func (s *site) request(line string, body io.Reader, headers ...string) *http.Request {
	method, path, _ := strings.Cut(line, " ")
	r, err := http.NewRequestWithContext(s.Context(), method, s.url+path, body)
	testbed.Must(s, err)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Set(name, value)
		if name == "Host" {
			r.Host = value
		}
	}
	return r
}

type answer struct {
	status int
	header http.Header
	body   string
}

// try makes a request. It fails if the reply is not as openapi.yaml describes it.
func (s *site) try(r *http.Request) (answer, error) {
	reply, err := s.client.Do(r)
	if err != nil {
		return answer{}, err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	got := answer{status: reply.StatusCode, header: reply.Header, body: string(body)}
	if err != nil {
		return got, err
	}
	return got, s.validate(r, got)
}

func (s *site) validate(r *http.Request, got answer) error {
	route, params, err := s.routes.FindRoute(r)
	if err != nil {
		return nil // The dashboard's files are not described, nor are unknown routes.
	}
	contentType := got.header.Get("Content-Type")
	if got.status < 400 && !describes(route.Operation, got.status, contentType) {
		return fmt.Errorf("%s: openapi.yaml lacks status %d with %q", r.URL, got.status, contentType)
	}
	isJSON := strings.HasSuffix(contentType, "json") && contentType != "application/x-ndjson"
	return openapi3filter.ValidateResponse(r.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: r, Route: route, PathParams: params},
		Status:                 got.status,
		Header:                 got.header,
		Body:                   io.NopCloser(strings.NewReader(got.body)),
		Options:                &openapi3filter.Options{IncludeResponseStatus: true, ExcludeResponseBody: !isJSON},
	})
}

func describes(operation *openapi3.Operation, status int, contentType string) bool {
	response := operation.Responses.Status(status)
	if response == nil {
		return false
	}
	return contentType == "" || response.Value.Content.Get(contentType) != nil
}

// check makes a request that must get a status. An error must come as a problem.
func (s *site) check(status int, r *http.Request) answer {
	s.Helper()
	got, err := s.try(r)
	testbed.Must(s, err)
	if got.status != status {
		s.Fatalf("%s %s: got %d, %.300s; want %d", r.Method, r.URL, got.status, got.body, status)
	}
	if status >= 400 {
		equal(s, got.header.Get("Content-Type"), "application/problem+json")
	}
	return got
}

func (s *site) want(status int, line string, headers ...string) string {
	s.Helper()
	return s.check(status, s.request(line, nil, headers...)).body
}

func (s *site) post(status int, query, body string, headers ...string) string {
	s.Helper()
	return s.check(status, s.request("POST /v1/batches?"+query, strings.NewReader(body), headers...)).body
}

// stream returns the body of a reply that has begun.
func (s *site) stream(line string) io.Reader {
	s.Helper()
	reply, err := s.client.Do(s.request(line, nil))
	testbed.Must(s, err)
	s.Cleanup(func() { _ = reply.Body.Close() })
	equal(s, reply.StatusCode, http.StatusOK)
	return reply.Body
}

// hangingUpload sends the start of a body. The function breaks it off.
func (s *site) hangingUpload(query, start string) (breakOff func()) {
	body, send := io.Pipe()
	var running sync.WaitGroup
	running.Go(func() { _, _ = io.WriteString(send, start) })
	running.Go(func() { _, _ = s.try(s.request("POST /v1/batches?"+query, body)) })
	breakOff = func() {
		send.CloseWithError(io.ErrUnexpectedEOF)
		running.Wait()
	}
	s.Cleanup(breakOff)
	return breakOff
}

type listing struct {
	Batches []tasks.Batch
	Next    string
}

func (s *site) batches() []tasks.Batch {
	return decode[listing](s, s.want(200, "GET /v1/batches")).Batches
}

// awaitStoredJobs waits until the only batch has more than so many jobs.
func (s *site) awaitStoredJobs(count int) {
	s.Helper()
	testbed.Eventually(s, "some jobs are stored", func() bool {
		batches := s.batches()
		return len(batches) == 1 && batches[0].Total > count
	})
}

func zip(t *testing.T, text string) string {
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, err := io.WriteString(w, text)
	testbed.Must(t, err)
	testbed.Must(t, w.Close())
	return zipped.String()
}

func decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	testbed.Must(t, json.Unmarshal([]byte(text), &value))
	return value
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %.2000q", part, text)
		}
	}
}
