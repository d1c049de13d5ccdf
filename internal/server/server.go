// Package server is puzzleq over HTTP: the API, the dashboard and the probes.
// It is a thin layer over package producer and keeps no state, so any number of
// servers can share a Redis.
package server

import (
	"cmp"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/puzzleq/puzzleq/internal/metrics"
)

// Options configure a server. The zero value of each is its default.
type Options struct {
	Token     string        // the bearer token that /v1 demands, if any
	Hosts     []string      // names, beyond localhost, by which a server without a token is reached
	Retention time.Duration // of the batches that name none
	Logger    *slog.Logger

	// AddHint sees a request's error before it is answered and logged. It may wrap
	// the error in advice that the server cannot give, such as which setting to change.
	AddHint func(error) error

	MaxBytes   int64         // of one upload, both as sent and decompressed
	MaxUploads int           // at once
	MaxSilence time.Duration // of a client that should be sending or reading

	MaxQueueTime time.Duration // of a request that waits for memory

	MaxCalls    int           // at once; a call is a request that the server solves itself
	MaxCallTime time.Duration // from the end of a call's body to its reply
}

// These are the limits, which docs/http.md and openapi.yaml state too.
const (
	defaultMaxBytes     = 4 << 30
	defaultMaxUploads   = 128
	defaultMaxSilence   = time.Minute
	defaultMaxQueueTime = 30 * time.Second
	defaultMaxCalls     = 128
	defaultMaxCallTime  = 30 * time.Second
	maxWait             = time.Hour
	maxHeaderTime       = 10 * time.Second
	maxHeaderBytes      = 64 << 10
)

type server struct {
	Options
	connection Connection
	requests   *metrics.Requests
	uploads    chan struct{} // holds a value for each upload under way

	uploadClasses, readClasses []*sizeClass
	stalledExports             chan struct{} // holds a value for each export that has left its place for a stall

	calls       chan struct{} // holds a value for each call under way
	callClasses []*sizeClass
	solvers     *solverPool
}

// A handler leaves its error to be answered, unless its reply has begun.
type handler func(http.ResponseWriter, *http.Request) error

// New returns the handler of every route.
func New(connection Connection, opts Options) http.Handler {
	opts.Logger = cmp.Or(opts.Logger, slog.Default())
	opts.MaxBytes = cmp.Or(opts.MaxBytes, defaultMaxBytes)
	opts.MaxUploads = cmp.Or(opts.MaxUploads, defaultMaxUploads)
	opts.MaxSilence = cmp.Or(opts.MaxSilence, defaultMaxSilence)
	opts.MaxQueueTime = cmp.Or(opts.MaxQueueTime, defaultMaxQueueTime)
	opts.MaxCalls = cmp.Or(opts.MaxCalls, defaultMaxCalls)
	opts.MaxCallTime = cmp.Or(opts.MaxCallTime, defaultMaxCallTime)
	s := &server{
		Options:       opts,
		connection:    connection,
		requests:      metrics.NewRequests(),
		uploads:       make(chan struct{}, opts.MaxUploads),
		uploadClasses: uploadClasses(opts.MaxUploads),
		readClasses:   readClasses(),

		stalledExports: make(chan struct{}, maxStalledExports),

		calls:       make(chan struct{}, opts.MaxCalls),
		callClasses: callClasses(opts.MaxCalls),
		solvers:     newSolverPool(),
	}

	mux := http.NewServeMux()
	methods := map[string][]string{} // by path
	route := func(method, path string, h handler) {
		mux.Handle(method+" "+path, s.wrap(h))
		methods[path] = append(methods[path], method)
	}
	route("GET", "/v1/batches", s.withRedis(connected.list))
	route("POST", "/v1/batches", s.withRedis(connected.submit))
	route("GET", "/v1/batches/{id}", s.withRedis(connected.status))
	route("DELETE", "/v1/batches/{id}", s.withRedis(connected.delete))
	route("GET", "/v1/batches/{id}/results", s.withRedis(connected.results))
	route("GET", "/v1/batches/{id}/hardest", s.withRedis(connected.hardest))
	route("GET", "/v1/batches/{id}/events", s.withRedis(connected.events))
	route("POST", "/v1/batches/{id}/cancel", s.withRedis(connected.cancel))
	route("POST", "/v1/batches/{id}/retry", s.withRedis(connected.retry))
	route("GET", "/v1/jobs/{id}", s.withRedis(connected.job))
	route("GET", "/v1/jobs/{id}/drawing", s.withRedis(connected.drawing))
	route("GET", "/v1/jobs/{id}/thumbnail", s.withRedis(connected.thumbnail))
	route("GET", "/v1/workers", s.withRedis(connected.workers))
	route("POST", solvePath, s.solve)
	route("POST", verifyPath, s.verify)
	route("GET", "/healthz", alive)
	route("GET", "/readyz", s.withRedis(connected.ready))
	route("GET", "/metrics", fromStandard(metrics.System(s.overview, s.requests)))
	route("GET", "/openapi.yaml", openAPI)
	route("GET", "/{$}", dashboard)
	route("GET", "/dashboard/{file}", dashboard)

	// The mux's own refusals would be plain text.
	for path, allowed := range methods {
		mux.Handle(path, s.wrap(wrongMethod(allowed)))
	}
	mux.Handle("/", s.wrap(noRoute))
	return mux
}

func wrongMethod(allowed []string) handler {
	return func(w http.ResponseWriter, _ *http.Request) error {
		w.Header().Set("Allow", strings.Join(allowed, ", "))
		return refuse(http.StatusMethodNotAllowed, "this route takes "+strings.Join(allowed, " or "))
	}
}

func noRoute(http.ResponseWriter, *http.Request) error {
	return refuse(http.StatusNotFound, "there is no such route; /openapi.yaml lists them")
}

// fromStandard adapts a handler that answers its own errors.
func fromStandard(h http.Handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		h.ServeHTTP(w, r)
		return nil
	}
}
