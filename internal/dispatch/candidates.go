package dispatch

import (
	"context"
	"sync"
	"time"

	"github.com/puzzleq/puzzleq/internal/store"
)

// maxStartTime is how long the turns from a start queue may take in a row, while the main queue has tasks.
const maxStartTime = time.Second

// candidates are the queues that may have a task, and so are worth a poll. They choose which is next.
//
// The classes share the worker's time by their weights: the one with the least usage is
// next. Within a class, the start queue comes before the main queue, up to maxStartTime.
type candidates struct {
	mu        sync.Mutex
	queues    map[store.Queue]bool
	skipped   map[store.Queue]bool
	shares    map[store.Queue]*share // a class's queues have the same one
	lastUsage time.Duration          // that of the last class that was next
	accruedAt time.Time

	added chan struct{} // holds a value if a queue was added since awaitAny last looked
}

// A share is what one class has had of the worker.
type share struct {
	class
	running   int           // the slots that its tasks hold
	usage     time.Duration // the time that they have held slots, over its weight
	startTime time.Duration // that of the turns from its start queue, since the last from its main queue
}

// newCandidates returns every queue as a candidate.
func newCandidates() *candidates {
	c := &candidates{
		queues:  map[store.Queue]bool{},
		skipped: map[store.Queue]bool{},
		shares:  map[store.Queue]*share{},
		added:   make(chan struct{}, 1),
	}
	for _, class := range classes {
		s := &share{class: class}
		for _, queue := range class.queues() {
			c.shares[queue] = s
			c.queues[queue] = true
		}
	}
	return c
}

// add ignores a queue that it does not know, or that is being skipped.
func (c *candidates) add(queue store.Queue) {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.shares[queue]
	if s == nil || c.skipped[queue] {
		return
	}
	c.queues[queue] = true
	s.usage = max(s.usage, c.lastUsage) // A class saves nothing up while it has no tasks.
	select {
	case c.added <- struct{}{}:
	default:
	}
}

// skip keeps a queue from being a candidate for a time.
func (c *candidates) skip(queue store.Queue, duration time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.queues, queue)
	c.skipped[queue] = true
	time.AfterFunc(duration, func() {
		c.mu.Lock()
		delete(c.skipped, queue)
		c.mu.Unlock()
		c.add(queue)
	})
}

// removeIfNext removes a queue if it is the one to poll, and reports whether it was. Call it before
// the poll and not after, so that a task that arrives during the poll makes it a candidate again.
func (c *candidates) removeIfNext(queue store.Queue) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.queues[queue] || c.next() != queue {
		return false
	}
	delete(c.queues, queue)
	c.lastUsage = c.shares[queue].usage
	return true
}

// next needs the lock, and at least one candidate.
func (c *candidates) next() store.Queue {
	c.accrue()
	var least *share
	for _, class := range classes {
		s := c.shares[class.main]
		hasTasks := c.queues[class.start] || c.queues[class.main]
		if hasTasks && (least == nil || s.usage < least.usage) {
			least = s
		}
	}
	mainIsDue := c.queues[least.main] && least.startTime >= maxStartTime
	if c.queues[least.start] && !mainIsDue {
		return least.start
	}
	return least.main
}

// accrue brings the usages up to date. A turn counts while it runs, since it may last for minutes.
func (c *candidates) accrue() {
	now := time.Now()
	for _, class := range classes {
		if s := c.shares[class.main]; s.running > 0 {
			s.usage += now.Sub(c.accruedAt) * time.Duration(s.running) / time.Duration(s.weight)
		}
	}
	c.accruedAt = now
}

// beginTurn records that a task of a queue holds a slot, until end is called.
func (c *candidates) beginTurn(queue store.Queue) (end func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.accrue()
	began := c.accruedAt
	s := c.shares[queue]
	s.running++
	if queue == s.main {
		s.startTime = 0
	}
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.accrue()
		s.running--
		if queue == s.start {
			s.startTime += c.accruedAt.Sub(began)
		}
	}
}

// awaitAny returns once there is a candidate, or the context has ended. The caller has a slot free.
func (c *candidates) awaitAny(ctx context.Context) {
	for c.isEmpty() {
		select {
		case <-c.added:
			c.resetUsage()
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

// resetUsage follows a time in which no task waited, so that no class is behind another for what it had then.
func (c *candidates) resetUsage() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.accrue()
	c.lastUsage = 0
	for _, s := range c.shares {
		s.usage = 0
	}
}
