package producer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// A Query says which results to read, and how. Its zero value reads all of a
// batch as it stands, with the unfinished jobs as pending.
type Query struct {
	tasks.Filter
	After   int  // start at job After+1
	Puzzles bool // include each job's board
	Wait    bool // wait for each job to finish, through any outage of Redis

	// MaxMoves judges the stored paths of some kinds, by name, by another move limit or tasks.NoLimit.
	MaxMoves map[string]int

	// Deadline, if set, ends the waiting. Jobs unfinished by then are pending.
	Deadline time.Time

	// Submitted says that a Submit of the batch has succeeded. If Redis then loses part
	// of the input, as it can in a failover, the wait fails with tasks.ErrUnreadable.
	// Otherwise it goes on, since the rest of the input may yet come.
	Submitted bool

	// Waiting, if set, sees the batch's status whenever the next result is not
	// ready, and at least every second until it is. Its error ends the wait.
	Waiting func(tasks.Batch) error
}

// Results yields a batch's results in input order, in flat memory. An error ends
// them: so if none came, none is missing. That error is tasks.ErrIncomplete after
// the last job of a batch whose submit has not finished.
func (c *Client) Results(ctx context.Context, batch string, q Query) iter.Seq2[tasks.Result, error] {
	return func(yield func(tasks.Result, error) bool) {
		err := c.eachChunk(ctx, batch, q, func(results []tasks.Result) bool {
			for i := range results {
				r := &results[i]
				if !q.Puzzles {
					r.Puzzle.Board = grid.Board{}
				}
				if r.Status.HasPath() && q.MaxMoves[r.Puzzle.Kind.Name] != 0 {
					r.MaxMoves = q.MaxMoves[r.Puzzle.Kind.Name]
					r.Status = chunk.Verdict(&r.Job, r.Path)
				}
				if r.ID.Number > q.After && q.Match(&r.Outcome) && !yield(*r, nil) {
					return false
				}
			}
			return true
		})
		if err != nil {
			yield(tasks.Result{}, err)
		}
	}
}

// Get returns one job's result, which is pending if it is not finished and q
// does not wait. It ignores q's Filter and After. A job that a submit has yet to
// reach matches both tasks.ErrNotFound and tasks.ErrIncomplete.
func (c *Client) Get(ctx context.Context, id tasks.JobID, q Query) (tasks.Result, error) {
	q.Filter, q.After = tasks.Filter{}, id.Number-1
	for result, err := range c.Results(ctx, id.Batch, q) {
		if err == nil && result.ID != id {
			break
		}
		if errors.Is(err, tasks.ErrIncomplete) {
			err = fmt.Errorf("job %s %w yet: %w", id, tasks.ErrNotFound, err)
		}
		return result, err
	}
	return tasks.Result{}, fmt.Errorf("job %s %w: the batch has no job of that number", id, tasks.ErrNotFound)
}

// eachChunk visits the chunks from the one that holds job q.After+1.
func (c *Client) eachChunk(ctx context.Context, batch string, q Query, visit func([]tasks.Result) bool) error {
	waiting := ctx
	if !q.Deadline.IsZero() {
		var cancel context.CancelFunc
		waiting, cancel = context.WithDeadline(ctx, q.Deadline)
		defer cancel()
	}
	var r store.Record
	var err error
	first, outage := 1, func(err error) bool { return q.Wait && errors.Is(err, tasks.ErrUnavailable) }
	_ = store.Persist(waiting, func() error { // past the deadline, err says more than "deadline exceeded"
		if r, err = c.record(ctx, batch); err == nil && q.After > 0 {
			first, err = c.store.Locate(ctx, r.Ref, q.After+1)
		}
		return err
	}, outage)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	if r.Sealed && q.After >= r.Total {
		return nil
	}
	var changes *watcher
	var memory []tasks.Result
	for {
		page, err := c.store.Read(ctx, r.Ref, first, store.ReadOptions{Boards: q.Puzzles, Final: q.Wait}, memory)
		switch {
		case err != nil && !outage(err):
			return err
		case len(page.Results) > 0:
			if !visit(page.Results) {
				return nil
			}
			memory, first = page.Results, first+len(page.Results)
			continue
		case page.Past && page.Sealed:
			return nil
		case page.Past && (page.Canceled || !q.Wait):
			return fmt.Errorf("%w: %s has %d jobs so far", tasks.ErrIncomplete, batch, first-1)
		}
		if changes == nil {
			changes = c.watch(batch, r)
			defer changes.stop()
		}
		if q.Submitted && r.State == tasks.StateSubmitting {
			return inputLost(batch)
		}
		if q.Waiting != nil {
			if err := q.Waiting(r.Batch); err != nil {
				return err
			}
		}
		if r, err = changes.next(waiting); waiting.Err() != nil && ctx.Err() == nil {
			q.Wait = false
		} else if err != nil {
			return err
		}
	}
}
