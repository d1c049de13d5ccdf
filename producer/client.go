// Package producer is the Go client of puzzleq. It submits batches, follows
// them, reads their results and controls them.
//
// Errors match those of package tasks, such as tasks.ErrNotFound, with errors.Is.
package producer

import (
	"context"
	"errors"
	"iter"
	"strings"
	"sync"

	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

// A Client is a connection to puzzleq's Redis. It is safe for concurrent use,
// and any number of its waiters share a few connections.
type Client struct {
	store *store.Store

	open       context.Context // ends at Close
	close      context.CancelFunc
	background sync.WaitGroup
	listen     sync.Once
	mu         sync.Mutex
	feeds      map[string]*feed // by batch
}

// Connect returns a client once Redis has answered, or fails within seconds.
func Connect(ctx context.Context, redis tasks.Redis) (*Client, error) {
	s, err := store.Open(ctx, redis)
	if err != nil {
		return nil, err
	}
	c := &Client{store: s, feeds: map[string]*feed{}}
	c.open, c.close = context.WithCancel(context.WithoutCancel(ctx))
	return c, nil
}

// Close ends all waiting and closes the connections. Batches go on running.
func (c *Client) Close() error {
	c.mu.Lock()
	c.close()
	c.mu.Unlock()
	err := c.store.Close()
	c.background.Wait()
	return err
}

// Ping checks that Redis answers.
func (c *Client) Ping(ctx context.Context) error { return c.store.Ping(ctx) }

// Status returns a batch's status, at a cost that does not depend on its size.
func (c *Client) Status(ctx context.Context, batch string) (tasks.Batch, error) {
	r, err := c.record(ctx, batch)
	return r.Batch, err
}

// record reads a batch, and adds whatever stalls the whole system.
func (c *Client) record(ctx context.Context, batch string) (store.Record, error) {
	if err := tasks.CheckBatchID(batch); err != nil {
		return store.Record{}, err
	}
	r, err := c.store.Record(ctx, store.Ref{ID: batch})
	if err == nil && r.Finished < r.Total && r.Stalled == "" {
		if r.Stalled, err = c.store.Stall(ctx); r.Stalled != "" {
			r.JobsPerSecond, r.SecondsLeft = 0, 0
		}
	}
	return r, err
}

// Batches yields every batch, newest first, starting after the one named unless
// that is "". A batch that cannot be read comes with only its ID and the reason
// in Stalled.
func (c *Client) Batches(ctx context.Context, after string) iter.Seq2[tasks.Batch, error] {
	return func(yield func(tasks.Batch, error) bool) {
		const pageSize = 1000
		for ids, more := strings.Fields(after), true; more; {
			var err error
			if ids, err = c.store.List(ctx, pageSize, ids); err != nil {
				yield(tasks.Batch{}, err)
				return
			}
			for _, id := range ids {
				batch, err := c.Status(ctx, id)
				if errors.Is(err, tasks.ErrNotFound) {
					continue
				}
				if errors.Is(err, tasks.ErrUnreadable) {
					batch, err = tasks.Batch{ID: id, Histogram: []tasks.Bucket{}, Stalled: err.Error()}, nil
				}
				if !yield(batch, err) || err != nil {
					return
				}
			}
			more = len(ids) == pageSize
		}
	}
}

// Overview returns the live workers, the backlog and the totals of work done.
func (c *Client) Overview(ctx context.Context) (tasks.Overview, error) { return c.store.Overview(ctx) }

// Cancel stops a batch at once. Finished results stay, and all other jobs become
// canceled. It does nothing to a batch that has ended.
func (c *Client) Cancel(ctx context.Context, batch string) (tasks.Batch, error) {
	return c.change(ctx, batch, func() error { return c.store.Cancel(ctx, batch) })
}

// Retry runs a batch's failed and canceled jobs again, if it has any. It raises
// their search budget to maxStates if that is higher.
func (c *Client) Retry(ctx context.Context, batch string, maxStates int) (tasks.Batch, error) {
	return c.change(ctx, batch, func() error { return c.store.Retry(ctx, batch, maxStates) })
}

func (c *Client) change(ctx context.Context, batch string, change func() error) (tasks.Batch, error) {
	if err := tasks.CheckBatchID(batch); err != nil {
		return tasks.Batch{}, err
	}
	if err := change(); err != nil {
		return tasks.Batch{}, err
	}
	return c.Status(ctx, batch)
}

// Delete removes a batch and every key of it, and frees its name. If it is
// interrupted, a worker finishes the job.
func (c *Client) Delete(ctx context.Context, batch string) error {
	if err := tasks.CheckBatchID(batch); err != nil {
		return err
	}
	return c.delete(ctx, store.Ref{ID: batch})
}

func (c *Client) delete(ctx context.Context, ref store.Ref) error {
	if err := c.store.Bury(ctx, ref); err != nil {
		return err
	}
	return c.store.Purge(ctx, ref.ID)
}
