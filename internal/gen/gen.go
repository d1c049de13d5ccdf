// Package gen makes puzzles, by chance or by search. The same options give the same puzzles on any number of cores
// or workers.
package gen

import (
	"context"
	"errors"
	"iter"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/tasks"
)

// ErrGaveUp means that too many boards in a row were not what was asked for.
var ErrGaveUp = errors.New("gave up")

type jobStream = iter.Seq2[tasks.Job, error]

// A Queue yields the result of each job, in order and with its board. It reads the jobs on a goroutine of its own,
// and yields a result without waiting for later jobs, since those may depend on it.
type Queue func(context.Context, iter.Seq2[tasks.Job, error]) iter.Seq2[*tasks.Result, error]

// Jobs yields the puzzles, which it makes on every core. It ends early with tasks.ErrInvalid, ErrGaveUp or the
// context's error.
func Jobs(ctx context.Context, opts Options) iter.Seq2[tasks.Job, error] {
	return func(yield func(tasks.Job, error) bool) {
		p, err := newPlan(opts)
		if err != nil {
			yield(tasks.Job{}, err)
			return
		}
		seen := newBoardSet(p)
		made := 0
		for job, err := range p.byChance(ctx, seen) {
			if !yield(job, err) || err != nil {
				return
			}
			made++
			p.Progress(made)
		}
		if made < p.total {
			newCollector(p, seen, made).collect(ctx, solveHere, p.recipesAfter(made), yield)
		}
	}
}

func solveHere(ctx context.Context, jobs iter.Seq2[tasks.Job, error]) iter.Seq2[*tasks.Result, error] {
	return chunk.SolveAll(ctx, jobs, 0)
}

// JobsThrough yields what Jobs does, but leaves the searches to a queue. Boards that chance gives go through the queue
// too, so that it has them all. It may also end with an error of the queue.
func JobsThrough(ctx context.Context, opts Options, queue Queue) iter.Seq2[tasks.Job, error] {
	return func(yield func(tasks.Job, error) bool) {
		p, err := newPlan(opts)
		if err != nil {
			yield(tasks.Job{}, err)
			return
		}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		seen := newBoardSet(p)
		first := func(yield func(tasks.Job, error) bool) {
			made := 0
			for job, err := range p.byChance(ctx, seen) {
				made++
				if !yield(job, err) || err != nil {
					return
				}
			}
			p.recipesAfter(made)(yield)
		}
		newCollector(p, seen, 0).collect(ctx, queue, first, yield)
	}
}
