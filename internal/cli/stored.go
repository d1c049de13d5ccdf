package cli

import (
	"context"
	"sync/atomic"
)

// storedJobs tells one goroutine how far a submit on another has come.
type storedJobs struct {
	count   atomic.Int64
	changed chan struct{} // holds a value if count has changed since await last looked
}

func newStoredJobs() *storedJobs { return &storedJobs{changed: make(chan struct{}, 1)} }

// set is the submit's Stored function.
func (s *storedJobs) set(jobs int) {
	s.count.Store(int64(jobs))
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

func (s *storedJobs) has(job int) bool { return s.count.Load() >= int64(job) }

// await waits until the submit has come as far as a job.
func (s *storedJobs) await(ctx context.Context, job int) error {
	for !s.has(job) {
		select {
		case <-s.changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
