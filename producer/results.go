package producer

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// A Query says which results to read, and how. Its zero value reads all of a
// batch as it stands, with the unfinished jobs as pending.
type Query struct {
	tasks.Filter
	After   int  // start at job After+1
	Puzzles bool // include each job's board, unless this program does not know its kind
	Wait    bool // wait for each job to finish, through any outage of Redis

	// MaxMoves judges the stored paths of some kinds, by name, by another move limit or tasks.NoLimit.
	MaxMoves map[string]int

	// Deadline, if set, ends the waiting. Jobs unfinished by then are pending.
	Deadline time.Time

	// Submitted says that a Submit of the batch has succeeded. If Redis then loses part
	// of the input, as it can in a failover, the wait fails with tasks.ErrInputLost.
	// Otherwise it goes on, since the rest of the input may yet come.
	Submitted bool

	// Waiting, if set, sees the batch's status whenever the next result is not
	// ready, and at least every second until it is. Its error ends the wait.
	Waiting func(tasks.Batch) error

	// Reserve, if set, lets many readers share a bound on memory. It is asked for some bytes of data before each read
	// from Redis, and for 0 before each wait, when no earlier result is held any more. It may wait, and grants at least
	// that many. A read that proves larger is dropped, and asked for again. Its error ends the results.
	Reserve func(bytes int) (granted int, err error)

	// Behind, if set, is asked after each result whether the caller will be slow to take the next. If so,
	// the rest of the read is dropped, and is read again once Reserve has granted room for it.
	Behind func() bool
}

// Results yields a batch's results in input order, in flat memory. An error ends
// them: so if none came, none is missing. That error is tasks.ErrIncomplete after
// the last job of a batch whose submit has not finished.
func (c *Client) Results(ctx context.Context, batch string, q Query) iter.Seq2[tasks.Result, error] {
	return func(yield func(tasks.Result, error) bool) {
		if err := tasks.CheckBatchID(batch); err != nil {
			yield(tasks.Result{}, err)
			return
		}
		reader := c.newChunkReader(batch, q)
		defer reader.close()
		for {
			results, err := reader.next(ctx)
			if err != nil {
				yield(tasks.Result{}, err)
				return
			}
			if len(results) == 0 {
				return
			}
			for i := range results {
				result := &results[i]
				q.adjust(result)
				if !q.Match(&result.Outcome) {
					continue
				}
				if !yield(*result, nil) {
					return
				}
				if q.Behind != nil && q.Behind() {
					reader.dropAfter(result.ID.Number)
					break
				}
			}
		}
	}
}

// adjust takes away a board that was not asked for or cannot be understood,
// and judges a path by the query's move limit.
func (q *Query) adjust(result *tasks.Result) {
	isWanted := q.Puzzles || result.Recipe != nil
	if !isWanted || chunk.CheckKindIsKnown(result) != nil {
		result.Puzzle.Board = grid.Board{}
	}
	if !result.Status.HasPath() {
		return
	}
	if limit := q.MaxMoves[result.Puzzle.Kind.Name]; limit != 0 {
		result.MaxMoves = limit
		result.Status = chunk.Verdict(&result.Job, result.Path)
	}
}

// Get returns one job's result, which is pending if it is not finished and q
// does not wait. It ignores q's Filter and After. A job that a submit has yet to
// reach matches both tasks.ErrNotFound and tasks.ErrIncomplete.
func (c *Client) Get(ctx context.Context, id tasks.JobID, q Query) (tasks.Result, error) {
	q.Filter = tasks.Filter{}
	q.After = id.Number - 1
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
