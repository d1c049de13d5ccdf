package worker

import (
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

// logGap is the least time between two log lines about trouble that lasts.
const logGap = 30 * time.Second

// health follows the worker's trouble with Redis, and logs it without flooding the log.
type health struct {
	log *slog.Logger

	mu           sync.Mutex
	heartbeatErr error     // why the last heartbeat failed, if it did
	unavailable  error     // the last such error of other work since that heartbeat
	lastFull     time.Time // when Redis last refused for lack of memory
	lastLogged   time.Time // when any other error was last logged
}

// noteError takes any error but a heartbeat's.
func (h *health) noteError(err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case errors.Is(err, tasks.ErrUnavailable):
		// In an outage the heartbeats fail too, and noteHeartbeat logs that. If they do not, the trouble
		// is with this work alone, as when a large chunk runs into a timeout.
		h.unavailable = err
	case errors.Is(err, tasks.ErrFull):
		if time.Since(h.lastFull) > logGap {
			h.log.Warn("work is paused", "cause", err)
		}
		h.lastFull = time.Now()
	case time.Since(h.lastLogged) > logGap:
		h.log.Error("cannot do some work", "cause", err)
		h.lastLogged = time.Now()
	}
}

// noteHeartbeat takes the outcome of a heartbeat, and logs the start and the end of an outage.
func (h *health) noteHeartbeat(err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err != nil && h.heartbeatErr == nil {
		h.log.Warn("waiting for Redis", "cause", err)
	}
	if err == nil && h.heartbeatErr != nil {
		h.log.Info("Redis is back")
	}
	wasInTouch := err == nil && h.heartbeatErr == nil
	if wasInTouch && h.unavailable != nil && time.Since(h.lastLogged) > logGap {
		h.log.Warn("some work is held up", "cause", h.unavailable)
		h.lastLogged = time.Now()
	}
	h.unavailable = nil
	h.heartbeatErr = err
}

func (h *health) lastHeartbeatError() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.heartbeatErr
}

// redisIsFull reports whether Redis has refused for lack of memory since about the last heartbeat.
func (h *health) redisIsFull() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return time.Since(h.lastFull) < store.HeartbeatInterval
}
