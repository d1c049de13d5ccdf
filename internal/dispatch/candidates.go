package dispatch

import (
	"context"
	"sync"
	"time"

	"github.com/puzzleq/puzzleq/internal/store"
)

// maxCharge is the most that one task counts for, so that one slow job does not shut its queue out for long.
const maxCharge = 500 * time.Millisecond

// candidates are the queues that may have a task, and so are worth a poll.
//
// They share the worker's time by their weights. Each queue's usage is the time that its tasks have held
// slots, over its weight, and the candidate with the least is next. A queue saves nothing up while it is empty.
type candidates struct {
	mu        sync.Mutex
	queues    map[store.Queue]bool
	usage     map[store.Queue]time.Duration
	lastUsage time.Duration // that of the last queue that was next; a new candidate starts from here

	added chan struct{} // holds a value if a queue was added since awaitAny last looked
}

// newCandidates returns every queue as a candidate.
func newCandidates() *candidates {
	c := &candidates{
		queues: map[store.Queue]bool{},
		usage:  map[store.Queue]time.Duration{},
		added:  make(chan struct{}, 1),
	}
	for queue := range weights {
		c.add(queue)
	}
	return c
}

// add ignores a queue that it does not know.
func (c *candidates) add(queue store.Queue) {
	if weights[queue] == 0 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.queues[queue] = true
	c.usage[queue] = max(c.usage[queue], c.lastUsage)
	select {
	case c.added <- struct{}{}:
	default:
	}
}

// removeIfNext removes a queue if it is the one to poll, and reports whether it was. Call it before
// the poll and not after, so that a task that arrives during the poll makes it a candidate again.
func (c *candidates) removeIfNext(queue store.Queue) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.queues[queue] {
		return false
	}
	for other := range c.queues {
		if c.precedes(other, queue) {
			return false
		}
	}
	delete(c.queues, queue)
	c.lastUsage = c.usage[queue]
	return true
}

func (c *candidates) precedes(a, b store.Queue) bool {
	if c.usage[a] == c.usage[b] {
		return weights[a] > weights[b]
	}
	return c.usage[a] < c.usage[b]
}

// charge records that a task of a queue has held a slot for a time.
func (c *candidates) charge(queue store.Queue, held time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.usage[queue] += min(held, maxCharge) / time.Duration(weights[queue])
}

// awaitAny returns once there is a candidate, or the context has ended.
func (c *candidates) awaitAny(ctx context.Context) {
	for c.isEmpty() {
		select {
		case <-c.added:
		case <-ctx.Done():
			return
		}
	}
}

func (c *candidates) isEmpty() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.queues) == 0
}
