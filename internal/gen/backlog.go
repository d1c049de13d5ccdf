package gen

import (
	"context"
	"sync"

	"github.com/puzzleq/puzzleq/tasks"
)

// A backlog passes jobs from one goroutine to another. Unlike a channel it never blocks the sender, which must go on
// taking results for the receiver to make progress.
type backlog struct {
	changed chan struct{} // holds a value if there is news since drain last looked

	mu     sync.Mutex
	jobs   []tasks.Job
	closed bool
}

func newBacklog() *backlog { return &backlog{changed: make(chan struct{}, 1)} }

func (b *backlog) add(job tasks.Job) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.jobs = append(b.jobs, job)
	b.signal()
}

func (b *backlog) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	b.signal()
}

func (b *backlog) signal() {
	select {
	case b.changed <- struct{}{}:
	default:
	}
}

// drain yields jobs until the backlog is closed and empty. If the context ends first, it yields that error.
func (b *backlog) drain(ctx context.Context, yield func(tasks.Job, error) bool) {
	for {
		jobs, closed := b.take()
		for _, job := range jobs {
			if !yield(job, nil) {
				return
			}
		}
		if closed {
			return
		}
		select {
		case <-b.changed:
		case <-ctx.Done():
			yield(tasks.Job{}, ctx.Err())
			return
		}
	}
}

func (b *backlog) take() (jobs []tasks.Job, closed bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	jobs = b.jobs
	b.jobs = nil
	return jobs, b.closed
}
