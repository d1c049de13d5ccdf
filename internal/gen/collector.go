package gen

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// maxRepeats is how many searches in a row may find a board that is not new.
const maxRepeats = 100

// ErrCanceled means that the queue canceled a job.
var ErrCanceled = errors.New("the batch was canceled")

// A collector turns the results of a queue into the plan's boards. A search that repeats a board gets another attempt,
// which goes to the end of the queue. Results come in order, so the queue gets the same jobs every time.
type collector struct {
	*plan
	seen *boardSet

	wanted, yielded int
	kept            map[int]tasks.Job // by number: boards that wait for an earlier one
	repeated        map[int]tasks.Job // by number: further attempts that have no result yet
	repeats         int               // in a row
}

// newCollector takes how many boards have been yielded already.
func newCollector(p *plan, seen *boardSet, yielded int) *collector {
	return &collector{
		plan: p, seen: seen, wanted: p.total, yielded: yielded,
		kept: map[int]tasks.Job{}, repeated: map[int]tasks.Job{},
	}
}

// errStopped means that the consumer wants no more boards.
var errStopped = errors.New("stopped")

// collect gives a queue a job for each board that is still to come, and yields the boards in order. If a search fails,
// it still yields all the boards before that one, and then gives up.
func (c *collector) collect(ctx context.Context, queue Queue, jobs jobStream, yield func(tasks.Job, error) bool) {
	failed, err := c.collectUntilFailure(ctx, queue, jobs, yield)
	for err == nil && failed != nil {
		cause := failed.Error
		c.wanted = c.numberOf(failed.Recipe) - 1
		// Their attempts are behind all the later searches in the queue, so they are made here.
		failed, err = c.collectUntilFailure(ctx, solveHere, c.wantedAttempts(), yield)
		if err == nil && failed == nil {
			err = c.giveUpError(c.yielded, cause)
		}
	}
	if err != nil && !errors.Is(err, errStopped) {
		yield(tasks.Job{}, err)
	}
}

func (c *collector) wantedAttempts() jobStream {
	var jobs []tasks.Job
	for number := c.yielded + 1; number <= c.wanted; number++ {
		if job, ok := c.repeated[number]; ok {
			jobs = append(jobs, job)
		}
	}
	return func(yield func(tasks.Job, error) bool) {
		for _, job := range jobs {
			if !yield(job, nil) {
				return
			}
		}
	}
}

// collectUntilFailure returns the first search that finds no board, if there is one. If the jobs end with ErrGaveUp,
// it returns that after all their boards.
func (c *collector) collectUntilFailure(
	ctx context.Context, queue Queue, first jobStream, yield func(tasks.Job, error) bool,
) (failed *tasks.Result, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	attempts := newBacklog()
	mayRepeat := c.Distinct && c.Moves != nil
	if !mayRepeat || c.yielded == c.wanted {
		attempts.close()
	}
	gaveUp := make(chan error, 1)
	jobs := func(yield func(tasks.Job, error) bool) {
		for job, err := range first {
			if errors.Is(err, ErrGaveUp) {
				gaveUp <- err
				return
			}
			if !yield(job, err) || err != nil {
				return
			}
		}
		attempts.drain(ctx, yield)
	}
	for result, err := range queue(ctx, jobs) {
		switch {
		case err != nil:
			return nil, err
		case result.Status == tasks.Canceled:
			return nil, ErrCanceled
		case result.Recipe != nil && !result.Status.HasPath():
			return new(*result), nil
		}
		if err := c.consider(result, attempts); err != nil {
			return nil, err
		}
		c.Progress(c.yielded + len(c.kept))
		if !c.yieldKept(yield) {
			return nil, errStopped
		}
		if c.yielded == c.wanted {
			attempts.close()
		}
	}
	select {
	case err = <-gaveUp:
	default:
	}
	return nil, err
}

func (c *collector) consider(result *tasks.Result, attempts *backlog) error {
	puzzle := result.Puzzle
	puzzle.Board = puzzle.Clone()
	puzzle.Params = slices.Clone(puzzle.Params)
	switch recipe := result.Recipe; {
	case recipe == nil: // It came by chance, ahead of all searches, and is in seen already.
		c.keep(result.ID.Number, puzzle)
	case c.seen.add(puzzle.Board):
		c.keep(c.numberOf(recipe), puzzle)
	default:
		return c.tryAgain(recipe, attempts)
	}
	return nil
}

func (c *collector) keep(number int, puzzle solver.Puzzle) {
	c.kept[number] = c.job(number, puzzle)
	delete(c.repeated, number)
	c.repeats = 0
}

func (c *collector) tryAgain(recipe *tasks.Recipe, attempts *backlog) error {
	c.repeats++
	if c.repeats == maxRepeats {
		why := fmt.Sprintf("%d searches in a row found no new board of %s moves; few of this shape are left",
			maxRepeats, recipe.Moves)
		return c.giveUpError(c.yielded, why)
	}
	number := c.numberOf(recipe)
	c.repeated[number] = c.recipeJob(number, recipe.Attempt+1)
	attempts.add(c.repeated[number])
	return nil
}

// yieldKept yields the boards that no longer wait for an earlier one, and reports whether more are wanted.
func (c *collector) yieldKept(yield func(tasks.Job, error) bool) bool {
	for {
		job, ok := c.kept[c.yielded+1]
		if !ok {
			return true
		}
		c.yielded++
		delete(c.kept, c.yielded)
		if !yield(job, nil) {
			return false
		}
	}
}
