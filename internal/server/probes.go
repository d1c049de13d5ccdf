package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/puzzleq/puzzleq/internal/metrics"
	"github.com/puzzleq/puzzleq/tasks"
)

const pingTimeout = 2 * time.Second

func alive(w http.ResponseWriter, _ *http.Request) error {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, err := fmt.Fprintln(w, "ok")
	return err
}

func (s connected) ready(w http.ResponseWriter, r *http.Request) error {
	ctx, cancel := context.WithTimeout(r.Context(), pingTimeout)
	defer cancel()
	err := s.client.Ready(ctx)
	if errors.Is(err, tasks.ErrReadOnly) {
		return err
	}
	if errors.Is(err, tasks.ErrRefused) {
		return refuse(http.StatusServiceUnavailable, withoutAddress(err))
	}
	if err != nil {
		return fmt.Errorf("not ready: %w (%w)", tasks.ErrUnavailable, err)
	}
	return alive(w, r)
}

// ForWorker returns the handler of a worker's own /metrics and /healthz.
func ForWorker(totals func() tasks.Totals, healthy func() error) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", metrics.Worker(totals, healthy))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, r *http.Request) {
		err := healthy()
		if errors.Is(err, tasks.ErrReadOnly) {
			answerError(w, r, err)
			return
		}
		if err != nil {
			answerError(w, r, tasks.ErrUnavailable) // The worker has logged the cause.
			return
		}
		_ = alive(w, r) // If this fails, the client is gone.
	})
	return mux
}
