package tasks

import (
	"crypto/tls"
	"time"
)

// Redis says how producers and workers reach their Redis.
type Redis struct {
	// URL has the scheme redis, rediss, unix, redis+sentinel, rediss+sentinel,
	// redis+cluster or rediss+cluster. Empty means redis://localhost:6379.
	URL string
	// Password, if set, replaces the one in the URL.
	Password string
	// TLS, if set, configures the rediss schemes, and the URL's skip_verify adds to it. Every server's
	// certificate is checked against its ServerName, or if that is empty against the server's own address.
	TLS *tls.Config
	// AllowEviction accepts a server that may evict any key, and so lose jobs. The volatile-* policies do not need it.
	AllowEviction bool
}

// An Overview is the status of the whole system.
type Overview struct {
	Workers []Worker `json:"workers"`
	Backlog Backlog  `json:"backlog"`
	Totals  Totals   `json:"-"`
	// Stalled says why no batch can move, if none can.
	Stalled string `json:"stalled,omitempty"`
}

// A Worker is a live worker process and its load.
type Worker struct {
	ID            string    `json:"id"`
	Host          string    `json:"host"`
	PID           int       `json:"pid"`
	StartedAt     time.Time `json:"started_at"`
	Concurrency   int       `json:"concurrency"`
	Busy          int       `json:"busy"` // chunks being solved
	Jobs          int       `json:"jobs"` // finished since it started
	JobsPerSecond float64   `json:"jobs_per_second"`
}

// A Backlog is the work that is still to do.
type Backlog struct {
	Jobs int `json:"jobs"`
	// Seconds is how long Jobs take at the workers' recent rate, or 0 if they have none.
	Seconds float64 `json:"seconds"`
	// OldestSeconds is how long the oldest waiting chunk has waited.
	OldestSeconds float64 `json:"oldest_seconds"`
}

// Totals count the work done, by one worker or by all there have been.
type Totals struct {
	Results    map[KindStatus]int
	SolveTime  map[string]time.Duration // by kind
	Recoveries int                      // jobs delivered again after their chunk was lost
}

// A KindStatus is what Totals count results by. Kind is empty for an invalid job of no known kind.
type KindStatus struct {
	Kind   string
	Status Status
}
