package chunk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// Solve gives a job its outcome. It fails, and leaves the job as it is, only when the context ends.
func Solve(ctx context.Context, s *solver.Solver, job *tasks.Result) error {
	if job.Fault != nil {
		job.Outcome = tasks.Outcome{Status: tasks.Invalid, Error: faultText(&job.Job)}
		return nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			*s = solver.Solver{MaxStates: s.MaxStates} // its tables may be half written
			job.Outcome = tasks.Outcome{Status: tasks.Failed, Error: fmt.Sprint("the solver panicked: ", cause)}
		}
	}()
	switch solution, err := s.Solve(ctx, job.Puzzle); {
	case err == nil && solution.Solvable:
		job.Outcome = tasks.Outcome{Status: Verdict(&job.Job, solution.Path), Path: solution.Path}
	case err == nil:
		job.Outcome = tasks.Outcome{Status: tasks.Unsolvable}
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, solver.ErrBudget):
		budget := cmp.Or(s.MaxStates, solver.DefaultMaxStates)
		job.Outcome = tasks.Outcome{Status: tasks.Failed, Error: fmt.Sprintf("%s of %d states", spentBudget, budget)}
	default:
		job.Outcome = tasks.Outcome{Status: tasks.Invalid, Error: err.Error()}
	}
	return nil
}

const spentBudget = "the search spent its budget"

// SpentBudget reports whether a job failed for want of a larger budget of states.
func SpentBudget(outcome *tasks.Outcome) bool {
	return outcome.Status == tasks.Failed && strings.HasPrefix(outcome.Error, spentBudget)
}

// Verdict returns the status of a job with that shortest path.
func Verdict(job *tasks.Job, path string) tasks.Status {
	if limit := job.Limit(); limit > 0 && len(path) > limit {
		return tasks.OverLimit
	}
	return tasks.Solved
}

// SolveAll solves jobs on every core, with no queue, and yields their results
// in input order as the batch "local". A result is valid until the next one, unless
// it is copied by Keep.
//
// When the consumer stops early, jobs is left at its next chunk boundary, and
// is not waited for: it may be blocked on a terminal.
func SolveAll(ctx context.Context, jobs iter.Seq2[tasks.Job, error], maxStates int) iter.Seq2[*tasks.Result, error] {
	return func(yield func(*tasks.Result, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var solving sync.WaitGroup
		defer solving.Wait()
		defer cancel()

		cores := runtime.GOMAXPROCS(0)
		ahead := 4 * (cores - 1) // enough that one slow chunk does not idle the other cores
		unsolved, ordered := make(chan *piece, ahead), make(chan *piece, ahead)
		go deal(ctx, Split("local", jobs, ahead+1), unsolved, ordered)
		for range cores {
			solving.Go(func() {
				s := solver.Solver{MaxStates: maxStates}
				for p := receive(ctx, unsolved); p != nil; p = receive(ctx, unsolved) {
					p.solve(ctx, &s)
				}
			})
		}
		for p := receive(ctx, ordered); p != nil && receive(ctx, p.solved) != nil; p = receive(ctx, ordered) {
			if p.err != nil {
				yield(nil, p.err)
				return
			}
			for i := range p.results {
				if !yield(&p.results[i], nil) {
					return
				}
			}
		}
		if err := ctx.Err(); err != nil {
			yield(nil, err)
		}
	}
}

// Keep returns a copy of a result that outlasts its chunk.
func Keep(result *tasks.Result) tasks.Result {
	kept := *result
	kept.Puzzle.Cells = slices.Clone(kept.Puzzle.Cells)
	return kept
}

// A piece is a chunk on its way through SolveAll, or the error that ends them.
type piece struct {
	results []tasks.Result
	err     error
	solved  chan *piece // receives the piece itself
}

func (p *piece) solve(ctx context.Context, s *solver.Solver) {
	for i := 0; i < len(p.results) && p.err == nil; i++ {
		p.err = Solve(ctx, s, &p.results[i])
	}
	p.solved <- p
}

// deal sends every chunk to each of the channels, and closes them.
func deal(ctx context.Context, chunks iter.Seq2[[]tasks.Result, error], channels ...chan<- *piece) {
	for _, channel := range channels {
		defer close(channel)
	}
	for results, err := range chunks {
		p := &piece{results, err, make(chan *piece, 1)}
		for _, channel := range channels {
			select {
			case channel <- p:
			case <-ctx.Done():
				return
			}
		}
	}
}

// receive returns nil once the channel is closed or the context ends.
func receive(ctx context.Context, pieces <-chan *piece) *piece {
	select {
	case p := <-pieces:
		return p
	case <-ctx.Done():
		return nil
	}
}
