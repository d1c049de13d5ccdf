package worker

import (
	"sync"
	"time"
)

const (
	// passesPerTurn is how many turns may be passed after that of another batch. With none left, a batch
	// takes its turn after all, so one that has the worker to itself loses next to no time.
	passesPerTurn = 8
	// maxOverruns bounds the memory for batches that have ended with an overrun.
	maxOverruns = 1000
)

// overruns keep the shares of batches equal though some jobs outlast a turn. A job cannot be
// interrupted, so its batch makes up for the time by passing later turns. It is safe for concurrent use.
type overruns struct {
	mu         sync.Mutex
	byBatch    map[string]time.Duration
	passesLeft int
	lastPassed string // the batch that last passed a turn
}

// noteTurn records how long a turn has held its slot.
func (o *overruns) noteTurn(batch string, held time.Duration) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if held <= mainTurn.limit {
		return
	}
	if o.byBatch == nil || len(o.byBatch) >= maxOverruns {
		o.byBatch = map[string]time.Duration{}
	}
	o.byBatch[batch] += held - mainTurn.limit
}

// passes reports whether a batch should pass the turn that it has got. Call it once for each turn from a main queue.
func (o *overruns) passes(batch string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.byBatch[batch] >= mainTurn.claiming && o.passesLeft > 0 {
		o.byBatch[batch] -= mainTurn.claiming
		o.passesLeft--
		o.lastPassed = batch
		return true
	}
	if batch != o.lastPassed {
		o.passesLeft = passesPerTurn
	}
	delete(o.byBatch, batch)
	return false
}
