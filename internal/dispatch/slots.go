package dispatch

import (
	"context"
	"sync"
	"time"
)

// handlerStartTimeout bounds the wait for a dequeued task to reach its handler, since asynq may drop it on the way.
const handlerStartTimeout = time.Second

// slots limit how many turns a worker takes at once.
type slots struct {
	inUse chan struct{} // holds a value for each slot that is taken
	taken chan struct{} // holds a value if a slot was taken since awaitFreeAfterDequeue last looked

	mu        sync.Mutex
	lastTaken time.Time
}

func newSlots(count int) *slots {
	return &slots{inUse: make(chan struct{}, count), taken: make(chan struct{}, 1)}
}

// take waits for a free slot, and takes it.
func (s *slots) take() {
	s.inUse <- struct{}{}
	select {
	case s.taken <- struct{}{}:
	default:
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastTaken = time.Now()
}

func (s *slots) free() { <-s.inUse }

// awaitFreeAfterDequeue waits for the task that was just dequeued to take its slot, and then for a
// slot to be free. Without the first wait, the slot that the task is about to take would pass for free.
func (s *slots) awaitFreeAfterDequeue(ctx context.Context) {
	select {
	case <-s.taken:
	case <-time.After(handlerStartTimeout):
	case <-ctx.Done():
	}
	select {
	case s.inUse <- struct{}{}:
		s.free() // This only shows that there is room. The next task's handler takes the slot.
	case <-ctx.Done():
	}
}

// takenWithin reports whether a slot was taken that recently.
func (s *slots) takenWithin(duration time.Duration) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return time.Since(s.lastTaken) < duration
}
