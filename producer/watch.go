package producer

import (
	"context"
	"iter"

	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

// Watch yields a batch's status now, whenever it changes, and at least every
// second, up to and including the one that has ended. Once it has begun it waits
// out any outage of Redis, which it reports in Stalled.
func (c *Client) Watch(ctx context.Context, batch string) iter.Seq2[tasks.Batch, error] {
	return func(yield func(tasks.Batch, error) bool) {
		w := c.watch(batch)
		defer w.stop()
		for {
			record, err := w.next(ctx)
			if !yield(record.Batch, err) {
				return
			}
			if err != nil || record.State.Ended() {
				return
			}
		}
	}
}

// Wait returns a batch's status once it has ended. If the context ends first,
// it returns the last status it saw, with the context's error.
func (c *Client) Wait(ctx context.Context, batch string) (tasks.Batch, error) {
	return c.wait(ctx, batch, func(tasks.Batch) error { return nil })
}

// WaitSubmitted is Wait for a batch whose Submit has succeeded. It fails with
// tasks.ErrInputLost if Redis loses part of the input, as it can in a failover.
func (c *Client) WaitSubmitted(ctx context.Context, batch string) (tasks.Batch, error) {
	return c.wait(ctx, batch, checkInputKept)
}

// wait is Wait, except that it ends at the first status that fails a check.
func (c *Client) wait(ctx context.Context, batch string, check func(tasks.Batch) error) (tasks.Batch, error) {
	var last tasks.Batch
	for status, err := range c.Watch(ctx, batch) {
		if err != nil {
			return status, err
		}
		if err := check(status); err != nil {
			return status, err
		}
		last = status
	}
	return last, nil
}

// checkInputKept takes the status of a batch that was fully submitted. It can be
// submitting again only if Redis has gone back to an earlier state.
func checkInputKept(status tasks.Batch) error {
	if status.State == tasks.StateSubmitting {
		return store.InputLostError(status.ID)
	}
	return nil
}
