package metrics

import (
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// durationBuckets reach from a call that needs no Redis to a long export or wait.
var durationBuckets = []float64{0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 600}

// Requests counts and times the HTTP requests of one server. It is safe for concurrent use.
type Requests struct {
	answered  *prometheus.CounterVec
	durations *prometheus.HistogramVec
}

// A Route labels requests. Its fields must not be a client's own text, since each value makes new series.
type Route struct {
	Method string
	Path   string // the pattern, such as /v1/batches/{id}
}

// NewRequests starts with no series. Each appears with its first request.
func NewRequests() *Requests {
	return &Requests{
		answered: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "puzzleq_http_requests_total",
			Help: "Requests that this server has answered.",
		}, []string{"method", "route", "code"}),
		durations: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "puzzleq_http_request_duration_seconds",
			Help:    "Time from a request's headers to the end of its reply.",
			Buckets: durationBuckets,
		}, []string{"method", "route"}),
	}
}

// Add records a request whose reply has ended.
func (r *Requests) Add(route Route, code int, took time.Duration) {
	r.answered.WithLabelValues(route.Method, route.Path, strconv.Itoa(code)).Inc()
	r.durations.WithLabelValues(route.Method, route.Path).Observe(took.Seconds())
}
