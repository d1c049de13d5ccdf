package worker

import (
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

// complaintGap is the least time between two log lines about trouble that lasts.
const complaintGap = 30 * time.Second

// health follows the worker's trouble with Redis, and logs its start and its end.
type health struct {
	log *slog.Logger

	mu         sync.Mutex
	away       error     // why the last heartbeat failed
	fullAt     time.Time // when Redis last refused for lack of memory
	complained time.Time
}

// passing reports whether an error is of a kind to wait out, and notes it.
func (h *health) passing(err error) bool {
	if !errors.Is(err, tasks.ErrFull) {
		return errors.Is(err, tasks.ErrUnavailable)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if time.Since(h.fullAt) > complaintGap {
		h.log.Warn("work is paused", "cause", err)
	}
	h.fullAt = time.Now()
	return true
}

func (h *health) full() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return time.Since(h.fullAt) < store.Heartbeat
}

// beaten takes the outcome of a heartbeat.
func (h *health) beaten(err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err != nil && h.away == nil {
		h.log.Warn("waiting for Redis", "cause", err)
	} else if err == nil && h.away != nil {
		h.log.Info("Redis is back")
	}
	h.away = err
}

func (h *health) unreachable() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.away
}

// complain logs an error that waiting will not cure.
func (h *health) complain(err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if time.Since(h.complained) > complaintGap {
		h.log.Error("cannot do some work", "cause", err)
		h.complained = time.Now()
	}
}
