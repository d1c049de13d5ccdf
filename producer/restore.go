package producer

import (
	"context"
	"errors"

	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

// A Receipt lets a submit be repeated after a failover has lost part or all of its batch.
//
// Give a zero Receipt to Submit. If that or a later wait fails with an error that MayRestore accepts, submit the same
// jobs with the same options again. That Submit restores the batch and no more: it fails with tasks.ErrNotFound if
// the batch was deleted, and with tasks.ErrConflict if it was canceled. A batch that is lost as a whole can be restored
// for a day, if the submit that created it had a Receipt.
//
// A Receipt serves one Submit at a time.
type Receipt struct {
	origin   store.Origin // zero until a submit has begun
	settings store.Settings
	created  bool
}

// MayRestore reports whether an error could mean that Redis has lost input of the Receipt's batch.
// It is false for a nil Receipt.
func (r *Receipt) MayRestore(err error) bool {
	return r.hasBatch() && (errors.Is(err, tasks.ErrInputLost) || errors.Is(err, tasks.ErrNotFound))
}

func (r *Receipt) hasBatch() bool { return r != nil && r.origin.ID != "" }

// beginAgain opens the batch of the Receipt, or creates it again with the settings that it had.
func (c *Client) beginAgain(ctx context.Context, opts SubmitOptions) (*store.Submission, error) {
	receipt := opts.Receipt
	submission, err := repeatInBriefOutage(ctx, opts.Warn, func() (*store.Submission, error) {
		memory, err := c.conn.CheckMemory(ctx)
		if err != nil {
			return nil, err
		}
		return c.store.Begin(ctx, store.BeginParams{
			ID:         opts.Batch,
			Settings:   receipt.settings,
			Restorable: true,
			Restores:   receipt.origin,
			Memory:     memory,
		})
	})
	if err != nil {
		return nil, err
	}
	submission.Created = receipt.created
	opts.Warn("Redis lost input of batch " + opts.Batch + ", as it can in a failover; submitting it again")
	return submission, nil
}
