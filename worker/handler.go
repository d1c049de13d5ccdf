package worker

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/puzzleq/puzzleq/internal/repeat"
	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

// renewInterval is how often a lease is renewed, and so how soon a cancel stops a search.
const renewInterval = 500 * time.Millisecond

var (
	// errNoChunk ends a claim if the batch has none waiting for this worker, or has been canceled or deleted.
	errNoChunk = errors.New("there is no chunk to claim")
	// errTurnOver is why a chunk that was claimed ahead is handed back.
	errTurnOver = errors.New("the turn is over")
)

// handleChunk takes one chunk from claim to commit, or releases it. It makes exactly one offer to the turn.
func (t *turn) handleChunk(ctx context.Context, delivery tasks.Delivery) {
	w := t.worker
	buffers := w.buffers.take()
	defer w.buffers.giveBack(buffers)

	chunk := &heldChunk{worker: w, lease: w.store.NewLease(delivery, w.kinds, buffers), solved: make(chan struct{})}
	err := t.claimAndFinish(ctx, chunk)
	if !chunk.offered {
		t.offer(nil)
	}
	switch {
	case err == nil, errors.Is(err, errNoChunk):
	case errors.Is(err, tasks.ErrUnreadable):
		w.health.noteError(err)
	default:
		w.release(ctx, chunk.lease, err) // Even a claim that failed may have succeeded unseen.
	}
}

func (t *turn) claimAndFinish(ctx context.Context, chunk *heldChunk) error {
	w := t.worker
	began := time.Now()
	if err := t.claim(ctx, chunk.lease); err != nil {
		return err
	}
	leaseCtx, stopRenewing := keepRenewed(ctx, chunk.lease)
	defer stopRenewing()
	if err := w.repeatUntilRedisRecovers(leaseCtx, func() error { return chunk.lease.Load(leaseCtx) }); err != nil {
		return err
	}
	chunk.prepare(leaseCtx, time.Since(began))

	// The lock covers the commit too. A job that kills the worker must not take an uncommitted chunk with it.
	if mustRunAlone(chunk.lease) {
		w.solving.Lock()
		defer w.solving.Unlock()
	} else {
		w.solving.RLock()
		defer w.solving.RUnlock()
	}
	chunk.offered = true
	if !t.offer(chunk) {
		return errTurnOver
	}

	if err := t.splitIfSlow(ctx, chunk); err != nil {
		stopRenewing() // This stops the search too.
		<-chunk.solved
		return err
	}
	<-chunk.solved
	if chunk.err != nil && leaseCtx.Err() != nil {
		return context.Cause(leaseCtx)
	}
	if chunk.err != nil {
		return chunk.err
	}
	w.work.addSolveTimes(chunk.solveTimes)
	return t.commit(ctx, chunk.lease)
}

func (t *turn) claim(ctx context.Context, lease *store.Lease) error {
	w := t.worker
	if t.isOver() {
		return errNoChunk
	}
	var tickets []store.Ticket
	err := w.repeatUntilRedisRecovers(ctx, func() (err error) {
		tickets, err = lease.Claim(ctx, w.fleetSlots())
		return err
	})
	t.sendInBackground(ctx, tickets)
	switch {
	case errors.Is(err, store.ErrOtherKinds):
		t.putBack.Store(len(tickets) > 0)
		return errNoChunk
	case errors.Is(err, store.ErrLeaseLost):
		return errNoChunk
	}
	return err
}

// sendInBackground sends tasks for tickets. If that fails, a sweep replaces them.
func (t *turn) sendInBackground(ctx context.Context, tickets []store.Ticket) {
	if len(tickets) > 0 {
		t.handlers.Go(func() { t.worker.send(ctx, tickets) })
	}
}

func (w *Worker) send(ctx context.Context, tickets []store.Ticket) {
	_ = w.repeatUntilRedisRecovers(ctx, func() error { return w.queues.Send(ctx, tickets) })
}

// commit must not be given the lease's own context. Once the commit has succeeded in Redis, the next
// renewal is refused and ends that context, perhaps before the reply to the commit has come.
func (t *turn) commit(ctx context.Context, lease *store.Lease) error {
	w := t.worker
	lease.DeferEnd = w.ends.busy.Load()
	var tickets []store.Ticket
	err := w.repeatUntilRedisRecovers(ctx, func() (err error) {
		tickets, err = lease.Commit(ctx)
		return err
	})
	if err != nil {
		return err
	}
	t.sendInBackground(ctx, tickets)
	w.work.addResults(lease.Assigned)
	if lease.Ended != nil {
		w.ends.add(*lease.Ended)
	}
	return nil
}

// keepRenewed renews a lease until stop is called. If the lease is lost,
// the returned context ends, with store.ErrLeaseLost as its cause.
func keepRenewed(ctx context.Context, lease *store.Lease) (leaseCtx context.Context, stop func()) {
	leaseCtx, cancel := context.WithCancelCause(ctx)
	renew := func() {
		// After any other error the lease may still hold, and the commit will find out.
		if err := lease.Renew(leaseCtx); errors.Is(err, store.ErrLeaseLost) {
			cancel(err)
		}
	}
	var renewing sync.WaitGroup
	renewing.Go(func() { repeat.Every(leaseCtx, renewInterval, renew) })
	return leaseCtx, func() {
		cancel(nil)
		renewing.Wait()
	}
}

// release gives up a chunk for a cause, so that another worker takes it. If that fails, a sweep recovers the chunk.
func (w *Worker) release(ctx context.Context, lease *store.Lease, cause error) {
	turnWasOver := errors.Is(cause, errTurnOver)
	expected := turnWasOver || ctx.Err() != nil || errors.Is(cause, store.ErrLeaseLost)
	if !expected {
		w.health.noteError(cause)
		repeat.Pause(ctx) // Otherwise an error that lasts would send the chunk round at full speed.
	}

	// The release goes on for as long as it takes. If the worker is stopping, it gets
	// half of releaseTimeout, which leaves the other half for asynq to finish the task.
	ctx, cancel := repeat.WithGracePeriod(ctx, releaseTimeout/2)
	defer cancel()
	var tickets []store.Ticket
	err := w.repeatUntilRedisRecovers(ctx, func() (err error) {
		tickets, err = lease.Release(ctx, !turnWasOver)
		return err
	})
	if err == nil {
		w.send(ctx, tickets)
	}
}

// repeatUntilRedisRecovers repeats an action for as long as Redis is away or full.
func (w *Worker) repeatUntilRedisRecovers(ctx context.Context, action func() error) error {
	return repeat.OnError(ctx, isOutage, func() error {
		err := action()
		if isOutage(err) {
			w.health.noteError(err)
		}
		return err
	})
}

func isOutage(err error) bool {
	return errors.Is(err, tasks.ErrUnavailable) || errors.Is(err, tasks.ErrFull)
}
