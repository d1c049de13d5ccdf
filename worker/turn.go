package worker

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

// A turnLength lets batches share the workers about equally, whatever their jobs weigh.
type turnLength struct {
	claiming time.Duration // how long the turn goes on claiming chunks
	limit    time.Duration // when it hands back the jobs that it has not begun
}

var (
	mainTurn = turnLength{claiming: 250 * time.Millisecond, limit: 500 * time.Millisecond}
	// A startTurn is enough for a small batch, and lets a burst of large ones delay the next new batch little.
	startTurn = turnLength{claiming: 75 * time.Millisecond, limit: 150 * time.Millisecond}
)

// A turn is one task's use of a slot. It solves the waiting chunks of one batch, one after another.
//
// Each chunk has a goroutine of its own, which does all the talking to Redis from the claim to
// the commit. The turn's goroutine only solves, so it need not wait for Redis between two chunks.
type turn struct {
	worker   *Worker
	delivery tasks.Delivery
	length   turnLength

	ready chan *heldChunk // gets one value for each claim: its chunk, or nil if it has none
	over  chan struct{}   // closed once the turn takes no more from ready

	began    time.Time // when its first chunk was ready
	claims   int       // those that have yet to come through ready
	handlers sync.WaitGroup
	putBack  atomic.Bool // a claim found only chunks for other workers, and got a ticket for them
}

// takeTurn returns once all the turn's chunks are committed or released. It frees the slot before that.
// The context ends only when the worker is stopping and has no time left to finish.
func (w *Worker) takeTurn(ctx context.Context, ticket store.Ticket, freeSlot func()) (putBack bool) {
	t := &turn{
		worker:   w,
		delivery: ticket.Delivery,
		length:   mainTurn,
		ready:    make(chan *heldChunk),
		over:     make(chan struct{}),
	}
	switch {
	case ticket.Queue.IsStart():
		t.length = startTurn
	case ticket.Queue != store.FrontQueue && w.overruns.passes(ticket.Batch):
		freeSlot()
		w.passTurn(ctx, ticket)
		return false
	}
	gotChunk := t.solveChunks(ctx)
	w.overruns.noteTurn(ticket.Batch, time.Since(t.began))
	freeSlot()
	t.handlers.Wait()
	return !gotChunk && t.putBack.Load()
}

// passTurn sends a batch to the back of its queue. If that fails, a sweep replaces the ticket.
func (w *Worker) passTurn(ctx context.Context, ticket store.Ticket) {
	if tickets, err := w.store.Pass(ctx, ticket, w.fleetSlots()); err == nil {
		w.send(ctx, tickets)
	}
}

func (t *turn) solveChunks(ctx context.Context) (gotChunk bool) {
	end := sync.OnceFunc(func() { close(t.over) })
	defer end()

	t.startClaim(ctx)
	chunk := t.nextChunk()
	gotChunk = chunk != nil
	t.began = time.Now()
	defer time.AfterFunc(t.length.limit, end).Stop()

	ahead := 0
	for ; chunk != nil; chunk = t.nextChunk() {
		t.keepClaims(ctx, ahead, chunk)
		took := chunk.solve()

		// Quick chunks are claimed ahead, enough to cover twice the wait for one. Slow ones are left to other workers.
		ahead = min(int(2*chunk.waited/max(took, 1)), chunksPerSlot)
		t.keepClaims(ctx, max(ahead, 1), chunk)
	}
	return gotChunk
}

// keepClaims starts claims until so many are under way, if the last chunk shows that they are worth making.
func (t *turn) keepClaims(ctx context.Context, count int, last *heldChunk) {
	if time.Since(t.began)+last.waited > t.length.claiming {
		return
	}
	for t.claims < min(count, last.othersWaiting) {
		t.startClaim(ctx)
	}
}

func (t *turn) startClaim(ctx context.Context) {
	delivery := t.delivery
	t.delivery.Ticket = 0 // The first claim redeems it.
	t.claims++
	t.handlers.Go(func() { t.handleChunk(ctx, delivery) })
}

// nextChunk returns nil if no claim is left, or the turn is over.
func (t *turn) nextChunk() *heldChunk {
	for t.claims > 0 {
		select {
		case chunk := <-t.ready:
			t.claims--
			if chunk != nil {
				return chunk
			}
		case <-t.over:
			return nil
		}
	}
	return nil
}

// offer passes on the outcome of a claim. It reports false if the turn is over.
func (t *turn) offer(chunk *heldChunk) bool {
	select {
	case t.ready <- chunk:
		return true
	case <-t.over:
		return false
	}
}

func (t *turn) isOver() bool {
	select {
	case <-t.over:
		return true
	default:
		return false
	}
}
