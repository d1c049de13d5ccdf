package dispatch

import (
	"sync"
	"time"

	"github.com/puzzleq/puzzleq/internal/store"
)

const (
	// putBacksInARound is more than the tickets that a batch keeps while nobody works on it.
	putBacksInARound = 3
	// skipTime is how long a worker leaves a queue alone once it has found nothing there for itself.
	skipTime = 250 * time.Millisecond
)

// putBacks notice that a queue holds only tasks for other workers. An idle worker would otherwise
// take them and put them back at full speed. It is safe for concurrent use, and its zero value is ready.
type putBacks struct {
	mu     sync.Mutex
	counts map[store.Queue]map[string]int // by batch, since the queue's last turn that was not put back
}

// note records how a turn went. It reports whether the worker has now been round the ticket's whole queue in vain.
func (p *putBacks) note(ticket store.Ticket, putBack bool) (wentRound bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	wentRound = putBack && p.counts[ticket.Queue][ticket.Batch]+1 >= putBacksInARound
	if wentRound || !putBack {
		delete(p.counts, ticket.Queue)
		return wentRound
	}
	if p.counts == nil {
		p.counts = map[store.Queue]map[string]int{}
	}
	if p.counts[ticket.Queue] == nil {
		p.counts[ticket.Queue] = map[string]int{}
	}
	p.counts[ticket.Queue][ticket.Batch]++
	return false
}
