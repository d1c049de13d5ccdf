package producer

import (
	"context"
	"time"

	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

// removeTasksTime bounds the time that a delete spends on taking tasks out of the queues.
const removeTasksTime = 5 * time.Second

// Cancel stops a batch at once. Finished results stay, and all other jobs become
// canceled. It does nothing to a batch that has ended.
func (c *Client) Cancel(ctx context.Context, batch string) (tasks.Batch, error) {
	if err := tasks.CheckBatchID(batch); err != nil {
		return tasks.Batch{}, err
	}
	if err := c.conn.CheckWritable(ctx); err != nil {
		return tasks.Batch{}, err
	}
	if err := c.store.Cancel(ctx, batch); err != nil {
		return tasks.Batch{}, err
	}
	return c.Status(ctx, batch)
}

// Retry runs a batch's failed and canceled jobs again, if it has any. It raises
// their search budget to maxStates if that is higher.
func (c *Client) Retry(ctx context.Context, batch string, maxStates int) (tasks.Batch, error) {
	if err := tasks.CheckBatchID(batch); err != nil {
		return tasks.Batch{}, err
	}
	if err := c.conn.CheckWritable(ctx); err != nil {
		return tasks.Batch{}, err
	}
	record, tickets, err := c.store.Restart(ctx, batch, maxStates)
	if err != nil {
		return tasks.Batch{}, err
	}
	if err := c.queues.Send(ctx, tickets); err != nil {
		return tasks.Batch{}, err
	}
	if err := c.reopenFailedChunks(ctx, record.Ref, record.ReadAt); err != nil {
		return tasks.Batch{}, err
	}
	record, err = c.record(ctx, batch)
	if err != nil {
		return tasks.Batch{}, err
	}
	return record.Batch, c.store.UpdateIndex(ctx, record)
}

func (c *Client) reopenFailedChunks(ctx context.Context, ref store.Ref, restartedAt time.Time) error {
	after := 0
	for {
		first, found, err := c.store.NextFailedChunk(ctx, ref, after)
		if err != nil || !found {
			return err
		}
		// An ended batch is seldom swept. It needs a sweep soon if this process dies before it sends the task.
		if err := c.store.ScheduleSweep(ctx, ref.ID, restartedAt); err != nil {
			return err
		}
		tickets, err := c.store.Reopen(ctx, ref, first)
		if err != nil {
			return err
		}
		if err := c.queues.Send(ctx, tickets); err != nil {
			return err
		}
		after = first
	}
}

// Delete removes a batch and every key of it, and frees its name. If it is
// interrupted, a worker finishes the deletion.
func (c *Client) Delete(ctx context.Context, batch string) error {
	if err := tasks.CheckBatchID(batch); err != nil {
		return err
	}
	if err := c.conn.CheckWritable(ctx); err != nil {
		return err
	}
	return c.delete(ctx, store.Ref{ID: batch})
}

func (c *Client) delete(ctx context.Context, ref store.Ref) error {
	if err := c.store.MarkDeleting(ctx, ref); err != nil {
		return err
	}
	return c.store.Purge(ctx, []string{ref.ID}, c.queues.TaskRemover(removeTasksTime))
}
