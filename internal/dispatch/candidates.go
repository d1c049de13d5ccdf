package dispatch

import (
	"context"
	"sync"
)

// candidates are the queues that may have a task, and so are worth a poll.
type candidates struct {
	mu     sync.Mutex
	queues map[string]bool
	added  chan struct{} // holds a value if a queue was added since awaitAny last looked
}

func newCandidates() *candidates {
	c := &candidates{queues: map[string]bool{}, added: make(chan struct{}, 1)}
	c.addAll()
	return c
}

func (c *candidates) addAll() { c.add("") }

// add adds a queue, or all of them if the name is "". It ignores a name that it does not know.
func (c *candidates) add(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for queue := range queueWeights() {
		if name == "" || name == queue {
			c.queues[queue] = true
		}
	}
	select {
	case c.added <- struct{}{}:
	default:
	}
}

// remove reports whether the queue was a candidate. Call it before the poll and
// not after, so that a task that arrives during the poll makes it one again.
func (c *candidates) remove(queue string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	was := c.queues[queue]
	delete(c.queues, queue)
	return was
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
