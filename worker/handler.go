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

// handle takes the chunk that a task names from claim to commit, or releases it.
// The context ends only when the worker is stopping and has no time left to finish.
func (w *Worker) handle(ctx context.Context, delivery tasks.Delivery, freeSlot func()) {
	buffers := <-w.idleBuffers
	defer func() { w.idleBuffers <- buffers }()
	lease := w.store.NewLease(delivery, buffers)

	err := w.repeatUntilRedisRecovers(ctx, func() error { return lease.Claim(ctx) })
	switch {
	case errors.Is(err, store.ErrLeaseLost):
		// The task was a repeat, or its batch has been canceled or deleted.
	case errors.Is(err, tasks.ErrUnreadable):
		w.health.noteError(err)
	case err != nil:
		w.release(ctx, lease, err) // The claim may have succeeded before the error.
	default:
		if err := w.solveAndCommit(ctx, lease, freeSlot); err != nil {
			w.release(ctx, lease, err)
		}
	}
}

// solveAndCommit frees the slot between its two halves, so that the next chunk is solved while Redis stores this one.
func (w *Worker) solveAndCommit(ctx context.Context, lease *store.Lease, freeSlot func()) error {
	leaseCtx, stopRenewing := keepRenewed(ctx, lease)
	defer stopRenewing()

	// The lock covers the commit too. A job that kills the worker must not take an uncommitted chunk with it.
	if mustRunAlone(lease) {
		w.solving.Lock()
		defer w.solving.Unlock()
	} else {
		w.solving.RLock()
		defer w.solving.RUnlock()
	}

	solveTimes, err := w.solveChunk(leaseCtx, lease)
	freeSlot()
	if err != nil && leaseCtx.Err() != nil {
		return context.Cause(leaseCtx)
	}
	if err != nil {
		return err
	}

	// The commit does not use leaseCtx. Once it has succeeded in Redis, the next renewal
	// is refused and cancels leaseCtx, perhaps before the reply to the commit has come.
	err = w.repeatUntilRedisRecovers(ctx, func() error { return lease.Commit(ctx) })
	if err != nil {
		return err
	}
	w.work.addChunk(lease.Assigned, solveTimes)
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

// release gives up a chunk because of an error, and sends a task so that another worker takes it.
// If either fails, a sweep recovers the chunk.
func (w *Worker) release(ctx context.Context, lease *store.Lease, cause error) {
	expected := ctx.Err() != nil || errors.Is(cause, store.ErrLeaseLost)
	if !expected {
		w.health.noteError(cause)
		repeat.Pause(ctx) // Otherwise an error that lasts would send the chunk round at full speed.
	}

	// The release goes on for as long as it takes. If the worker is stopping, it gets
	// half of releaseTimeout, which leaves the other half for asynq to finish the task.
	ctx, cancel := repeat.WithGracePeriod(ctx, releaseTimeout/2)
	defer cancel()
	var waiting []store.WaitingChunk
	err := w.repeatUntilRedisRecovers(ctx, func() (err error) {
		waiting, err = lease.Release(ctx)
		return err
	})
	if err == nil {
		_ = w.repeatUntilRedisRecovers(ctx, func() error { return w.queues.Send(ctx, waiting) })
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
