package producer

import (
	"context"
	"fmt"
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
