package gen

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// maxRepeats is how many searches in a row may find a board that is not new.
const maxRepeats = 100

// ErrCanceled means that the queue canceled a job.
var ErrCanceled = errors.New("the batch was canceled")

// recipesAfter yields a job for each of the plan's boards after the first few.
func (p *plan) recipesAfter(made int) iter.Seq2[tasks.Job, error] {
	return func(yield func(tasks.Job, error) bool) {
		for number := made + 1; number <= p.total; number++ {
			if !yield(p.recipeJob(number, 0), nil) {
				return
			}
		}
	}
}

// recipeJob returns an attempt at a board. With Each, a search is numbered within its length, so that it finds the
// same board whatever the other lengths are.
func (p *plan) recipeJob(number, attempt int) tasks.Job {
	size := p.size()
	recipe := &tasks.Recipe{
		Seed: p.Seed, Number: number, Attempt: attempt,
		Rows: size.Rows, Cols: size.Cols, Density: p.Density, Maze: p.Maze,
		Moves: *p.Moves, Unique: p.Unique, Hardest: p.Hardest, Effort: p.effort,
	}
	if p.Each {
		moves := p.Moves.Min + (number-1)/p.Count
		recipe.Moves = tasks.Range{Min: moves, Max: moves}
		recipe.Number = (number-1)%p.Count + 1
	}
	job := p.job(number, solver.Puzzle{Kind: p.Kind})
	job.Recipe = recipe
	return job
}

// numberOf returns the number of the board that a recipe is for.
func (p *plan) numberOf(recipe *tasks.Recipe) int {
	if p.Each {
		return (recipe.Moves.Min-p.Moves.Min)*p.Count + recipe.Number
	}
	return recipe.Number
}

// A collector turns the results of a queue into the plan's boards. A search that repeats a board gets another attempt,
// which goes to the end of the queue. Results come in order, so the queue gets the same jobs every time.
type collector struct {
	*plan
	seen     *boardSet
	attempts *backlog

	yielded int
	kept    map[int]tasks.Job // by number: boards that wait for an earlier one
	repeats int               // in a row
}

// newCollector takes how many boards have been yielded already.
func newCollector(p *plan, seen *boardSet, yielded int) *collector {
	return &collector{plan: p, seen: seen, attempts: newBacklog(), yielded: yielded, kept: map[int]tasks.Job{}}
}

// collect gives a queue the first job for each board that is still to come, and yields the boards in order.
func (c *collector) collect(
	ctx context.Context, queue Queue, first iter.Seq2[tasks.Job, error], yield func(tasks.Job, error) bool,
) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if !c.Distinct || c.Moves == nil {
		c.attempts.close()
	}
	jobs := func(yield func(tasks.Job, error) bool) {
		for job, err := range first {
			if !yield(job, err) || err != nil {
				return
			}
		}
		c.attempts.drain(ctx, yield)
	}
	for result, err := range queue(ctx, jobs) {
		if err == nil {
			err = c.consider(result)
		}
		if err != nil {
			yield(tasks.Job{}, err)
			return
		}
		c.Progress(c.yielded + len(c.kept))
		if !c.yieldKept(yield) {
			return
		}
		if c.yielded == c.total {
			c.attempts.close()
		}
	}
}

func (c *collector) consider(result *tasks.Result) error {
	puzzle := result.Puzzle
	puzzle.Board = puzzle.Clone()
	puzzle.Params = slices.Clone(puzzle.Params)
	recipe := result.Recipe
	switch {
	case result.Status == tasks.Canceled:
		return ErrCanceled
	case recipe == nil: // It came by chance, ahead of all searches, and is in seen already.
		c.keep(result.ID.Number, puzzle)
	case !result.Status.HasPath():
		return c.giveUpError(c.yielded, result.Error)
	case c.seen.add(puzzle.Board):
		c.keep(c.numberOf(recipe), puzzle)
	default:
		return c.tryAgain(recipe)
	}
	return nil
}

func (c *collector) keep(number int, puzzle solver.Puzzle) {
	c.kept[number] = c.job(number, puzzle)
	c.repeats = 0
}

func (c *collector) tryAgain(recipe *tasks.Recipe) error {
	c.repeats++
	if c.repeats == maxRepeats {
		why := fmt.Sprintf("%d searches in a row found no new board of %s moves; few of this shape are left",
			maxRepeats, recipe.Moves)
		return c.giveUpError(c.yielded, why)
	}
	c.attempts.add(c.recipeJob(c.numberOf(recipe), recipe.Attempt+1))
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
