package worker

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/puzzleq/puzzleq/internal/repeat"
	"github.com/puzzleq/puzzleq/internal/store"
)

const (
	// announceGap is the least time between two announcements.
	announceGap = 10 * time.Millisecond
	// maxEndsWaiting is the most batches that wait for the next.
	maxEndsWaiting = 1024
)

// An endAnnouncer tells the index and the waiting clients of the batches that a worker has ended. When they end in
// quick succession it tells of many at once, since each announcement costs Redis a write to every client.
// If it fails, a sweep updates the index and the clients poll.
type endAnnouncer struct {
	store   *store.Store
	waiting chan store.Record
	busy    atomic.Bool // it has just announced some, so a commit should leave its own to the next announcement
}

func newEndAnnouncer(s *store.Store) *endAnnouncer {
	return &endAnnouncer{store: s, waiting: make(chan store.Record, maxEndsWaiting)}
}

func (a *endAnnouncer) add(batch store.Record) {
	select {
	case a.waiting <- batch:
	default:
	}
}

// run announces until the context ends.
func (a *endAnnouncer) run(ctx context.Context) {
	for {
		select {
		case first := <-a.waiting:
			a.busy.Store(true)
			a.announce(ctx, first)
			repeat.Sleep(ctx, announceGap)
			a.busy.Store(len(a.waiting) > 0)
		case <-ctx.Done():
			return
		}
	}
}

// announce tells of some batches, and of all that wait. Only one goroutine at a time may call it.
func (a *endAnnouncer) announce(ctx context.Context, batches ...store.Record) {
	for range len(a.waiting) {
		batches = append(batches, <-a.waiting)
	}
	_ = a.store.AnnounceEnds(ctx, batches...)
}
