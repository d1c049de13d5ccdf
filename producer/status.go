package producer

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

// stallCheckGap is how long a client trusts that nothing stalls the system, once it has seen so.
const stallCheckGap = 250 * time.Millisecond

// Status returns a batch's status, at a cost that does not depend on its size.
func (c *Client) Status(ctx context.Context, batch string) (tasks.Batch, error) {
	record, err := c.record(ctx, batch)
	return record.Batch, err
}

func (c *Client) record(ctx context.Context, batch string) (store.Record, error) {
	if err := tasks.CheckBatchID(batch); err != nil {
		return store.Record{}, err
	}
	record, err := c.store.Record(ctx, store.Ref{ID: batch})
	if err != nil {
		return store.Record{}, err
	}
	return c.withStall(ctx, record)
}

// withStall adds any reason outside a batch why its jobs do not move.
func (c *Client) withStall(ctx context.Context, record store.Record) (store.Record, error) {
	if record.Finished >= record.Total || record.Stalled != "" {
		return record, nil
	}
	record, err := c.withSystemStall(ctx, record)
	if err != nil || record.Stalled != "" || len(record.NeededKinds) == 0 {
		return record, err
	}
	unknown, err := c.store.KindsWithoutWorker(ctx, record.NeededKinds)
	if len(unknown) > 0 {
		record.Stalled = fmt.Sprintf("no live worker knows the kind %.40q, so those jobs wait", unknown[0])
		record.SecondsLeft = 0
	}
	return record, err
}

func (c *Client) withSystemStall(ctx context.Context, record store.Record) (store.Record, error) {
	if time.Since(time.Unix(0, c.movingAt.Load())).Abs() < stallCheckGap {
		return record, nil
	}
	var err error
	record.Stalled, err = c.store.StallReason(ctx)
	if err == nil && record.Stalled == "" {
		c.movingAt.Store(time.Now().UnixNano())
	}
	if record.Stalled != "" {
		record.JobsPerSecond = 0
		record.SecondsLeft = 0
	}
	return record, err
}

// Batches yields every batch, newest first, starting after the one named unless
// that is "". A batch that cannot be read comes with only its ID and the reason
// in Stalled.
func (c *Client) Batches(ctx context.Context, after string) iter.Seq2[tasks.Batch, error] {
	return func(yield func(tasks.Batch, error) bool) {
		for id, err := range c.batchIDs(ctx, after) {
			if err != nil {
				yield(tasks.Batch{}, err)
				return
			}
			batch, err := c.listedStatus(ctx, id)
			if errors.Is(err, tasks.ErrNotFound) {
				continue
			}
			if !yield(batch, err) || err != nil {
				return
			}
		}
	}
}

func (c *Client) batchIDs(ctx context.Context, after string) iter.Seq2[string, error] {
	const pageSize = 1000
	return func(yield func(string, error) bool) {
		lastPage := strings.Fields(after)
		for {
			page, err := c.store.List(ctx, pageSize, lastPage)
			if err != nil {
				yield("", err)
				return
			}
			for _, id := range page {
				if !yield(id, nil) {
					return
				}
			}
			if len(page) < pageSize {
				return
			}
			lastPage = page
		}
	}
}

// listedStatus is Status, except that an unreadable batch is no error.
func (c *Client) listedStatus(ctx context.Context, id string) (tasks.Batch, error) {
	batch, err := c.Status(ctx, id)
	if errors.Is(err, tasks.ErrUnreadable) {
		return tasks.Batch{ID: id, Histogram: []tasks.Bucket{}, Stalled: err.Error()}, nil
	}
	return batch, err
}

// Overview returns the live workers, the backlog and the totals of work done.
func (c *Client) Overview(ctx context.Context) (tasks.Overview, error) {
	overview, err := c.store.Overview(ctx)
	if err != nil || overview.Backlog.Jobs <= 0 {
		return overview, err
	}
	longestWait, err := c.queues.LongestWait(ctx)
	overview.Backlog.OldestSeconds = longestWait.Seconds()
	return overview, err
}
