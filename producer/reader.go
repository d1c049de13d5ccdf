package producer

import (
	"context"
	"errors"
	"fmt"

	"github.com/puzzleq/puzzleq/internal/repeat"
	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

// A chunkReader reads a batch's chunks in order, and waits for them as its query says.
type chunkReader struct {
	client *Client
	query  Query        // its Wait is cleared once its Deadline has passed
	record store.Record // the batch as it was last seen
	first  int          // the first job of the next chunk

	reuse   []tasks.Result
	watcher *watcher // nil until there is something to wait for
}

// openChunkReader returns a reader at the chunk that holds job q.After+1. The caller closes it.
func (c *Client) openChunkReader(ctx context.Context, batch string, q Query) (*chunkReader, error) {
	r := &chunkReader{client: c, query: q, first: 1}
	waiting, cancel := r.untilDeadline(ctx)
	defer cancel()

	// Past the deadline, the error of the last try says more than the context's.
	var lastErr error
	err := repeat.OnError(waiting, r.waitsOut, func() error {
		lastErr = r.findStart(ctx, batch)
		return lastErr
	})
	switch {
	case err == nil:
		return r, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	}
	return nil, lastErr
}

func (r *chunkReader) findStart(ctx context.Context, batch string) (err error) {
	r.record, err = r.client.record(ctx, batch)
	if err != nil || r.query.After <= 0 {
		return err
	}
	r.first, err = r.client.store.ChunkOf(ctx, r.record.Ref, r.query.After+1)
	return err
}

func (r *chunkReader) untilDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	if r.query.Deadline.IsZero() {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, r.query.Deadline)
}

// waitsOut reports whether an error is an outage that the reader should wait out.
func (r *chunkReader) waitsOut(err error) bool {
	return r.query.Wait && errors.Is(err, tasks.ErrUnavailable)
}

// next returns the results of the next chunk, or none after the last. They are valid until the next call.
func (r *chunkReader) next(ctx context.Context) ([]tasks.Result, error) {
	if r.record.Sealed && r.query.After >= r.record.Total {
		return nil, nil
	}
	for {
		chunk, err := r.client.store.Read(ctx, store.ReadParams{
			Ref:    r.record.Ref,
			First:  r.first,
			Boards: r.query.Puzzles,
			Final:  r.query.Wait,
			Reuse:  r.reuse,
		})
		if err != nil && !r.waitsOut(err) {
			return nil, err
		}
		if len(chunk.Results) > 0 {
			r.reuse = chunk.Results
			r.first += len(chunk.Results)
			return chunk.Results, nil
		}
		if chunk.PastEnd && chunk.Sealed {
			return nil, nil
		}
		waitsForInput := r.query.Wait && !chunk.Canceled
		if chunk.PastEnd && !waitsForInput {
			return nil, fmt.Errorf("%w: %s has %d jobs so far", tasks.ErrIncomplete, r.record.ID, r.first-1)
		}
		if err := r.awaitChange(ctx); err != nil {
			return nil, err
		}
	}
}

// awaitChange returns once the batch may have changed, or the deadline has passed.
func (r *chunkReader) awaitChange(ctx context.Context) error {
	if r.watcher == nil {
		r.watcher = r.client.watch(r.record.ID, r.record)
	}
	if r.query.Submitted {
		if err := checkInputKept(r.record.Batch); err != nil {
			return err
		}
	}
	if r.query.Waiting != nil {
		if err := r.query.Waiting(r.record.Batch); err != nil {
			return err
		}
	}

	waiting, cancel := r.untilDeadline(ctx)
	defer cancel()
	record, err := r.watcher.next(waiting)
	r.record = record
	deadlinePassed := waiting.Err() != nil && ctx.Err() == nil
	if deadlinePassed {
		r.query.Wait = false
		return nil
	}
	return err
}

func (r *chunkReader) close() {
	if r.watcher != nil {
		r.watcher.stop()
	}
}
