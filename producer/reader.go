package producer

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/puzzleq/puzzleq/internal/redisconn"
	"github.com/puzzleq/puzzleq/internal/repeat"
	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

// maxChunksPerRead is how many chunks a reader takes in one round trip. It starts
// with one and doubles that, since many callers want only a few results.
const maxChunksPerRead = 32

// A chunkReader reads a batch's chunks in order, and waits for them as its query says.
type chunkReader struct {
	client   *Client
	query    Query // its Wait is cleared once its Deadline has passed
	listener *listener

	ref           store.Ref  // it has an epoch after the first read
	job           int        // the next one that is wanted
	page          store.Page // what is left of the last read
	chunksPerRead int
	buffer        []tasks.Result
	pageBytes     int // of the last read, if the query has a Reserve

	status   tasks.Batch // for the query's Waiting function
	lastWait time.Time   // when that ended
}

// newChunkReader returns a reader at job q.After+1. The caller closes it.
func (c *Client) newChunkReader(batch string, q Query) *chunkReader {
	return &chunkReader{
		client:        c,
		query:         q,
		listener:      c.listenTo(batch),
		ref:           store.Ref{ID: batch},
		job:           min(max(q.After, 0), math.MaxInt-1) + 1,
		chunksPerRead: 1,
		status:        tasks.Batch{ID: batch},
	}
}

func (r *chunkReader) close() { r.listener.stop() }

// next returns the results of the next chunk, or none after the last. They are valid until the next call.
func (r *chunkReader) next(ctx context.Context) ([]tasks.Result, error) {
	for !r.page.HasNext() {
		if r.isPastEnd() {
			return nil, nil
		}
		if err := r.readOrWait(ctx); err != nil {
			return nil, err
		}
	}
	clear(r.buffer) // Results that the next chunk does not overwrite would keep their boards in memory.
	results, err := r.page.Next(&r.buffer)
	if err != nil {
		return nil, err
	}
	r.job = results[len(results)-1].ID.Number + 1
	return results, nil
}

func (r *chunkReader) isPastEnd() bool { return r.page.Sealed && r.job > r.page.Total }

// readOrWait reads the next chunks. If there are none yet, it waits until there may be.
func (r *chunkReader) readOrWait(ctx context.Context) error {
	granted, err := r.reserveForRead()
	if err != nil {
		return err
	}
	page, err := r.client.store.Read(ctx, store.ReadParams{
		Ref:    r.ref,
		Job:    r.job,
		Chunks: r.chunksPerRead,
		Boards: r.query.Puzzles,
		Final:  r.query.Wait,
		Room:   granted,
	})
	if r.query.Wait && errors.Is(err, tasks.ErrUnavailable) {
		r.status.Stalled = stalledByOutage
		return r.wait(ctx)
	}
	if err != nil {
		return err
	}
	if !r.fits(&page, granted) {
		return nil
	}
	r.page = page
	r.ref = page.Ref
	if page.HasNext() || r.isPastEnd() {
		r.chunksPerRead = min(2*r.chunksPerRead, maxChunksPerRead)
		return nil
	}

	if err := r.checkWorthWaiting(page); err != nil {
		return err
	}
	if r.query.Waiting != nil {
		// If this fails, the last status stands, and the next read meets the trouble too.
		if record, err := r.client.withStall(ctx, page.Record); err == nil {
			r.status = record.Batch
		}
	}
	return r.wait(ctx)
}

// checkWorthWaiting takes a page with no chunk.
func (r *chunkReader) checkWorthWaiting(page store.Page) error {
	waitsForInput := r.query.Wait && !page.Canceled
	if r.job > page.Total && !waitsForInput {
		return fmt.Errorf("%w: %s has %d jobs so far", tasks.ErrIncomplete, r.ref.ID, page.Total)
	}
	if r.query.Submitted {
		if err := checkInputKept(page.Record.Batch); err != nil {
			return err
		}
	}
	return page.Record.Damage
}

// wait returns once the batch may have changed, or the deadline has passed.
func (r *chunkReader) wait(ctx context.Context) error {
	if err := r.reserveNothing(); err != nil {
		return err
	}
	if r.query.Waiting != nil {
		if err := r.query.Waiting(r.status); err != nil {
			return err
		}
	}
	r.listener.subscribe()
	if gap := minReadGap - time.Since(r.lastWait); gap > 0 {
		repeat.Sleep(ctx, gap)
	}

	timeout := pollInterval
	hasDeadline := !r.query.Deadline.IsZero()
	if hasDeadline {
		timeout = min(timeout, time.Until(r.query.Deadline))
	}
	select {
	case <-r.listener.changed:
	case <-time.After(timeout):
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-r.client.open.Done():
		return redisconn.ErrClosed
	}
	r.lastWait = time.Now()
	if hasDeadline && !r.lastWait.Before(r.query.Deadline) {
		r.query.Wait = false
	}
	return nil
}
