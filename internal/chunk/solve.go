package chunk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"sync"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// Solve returns the outcome of one job. It fails only when the context ends.
func Solve(ctx context.Context, s *solver.Solver, job *tasks.Job) (outcome tasks.Outcome, err error) {
	if job.Fault != nil {
		return tasks.Outcome{Status: tasks.Invalid, Error: FaultText(job)}, nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			*s = solver.Solver{MaxStates: s.MaxStates} // its tables may be half written
			outcome = tasks.Outcome{Status: tasks.Failed, Error: fmt.Sprint("the solver panicked: ", cause)}
		}
	}()
	solution, err := s.Solve(ctx, job.Puzzle)
	switch {
	case err == nil && !solution.Solvable:
		return tasks.Outcome{Status: tasks.Unsolvable}, nil
	case err == nil:
		return tasks.Outcome{Status: Verdict(job, solution.Path), Path: solution.Path}, nil
	case ctx.Err() != nil:
		return tasks.Outcome{Status: tasks.Pending}, ctx.Err()
	case errors.Is(err, solver.ErrBudget):
		budget := cmp.Or(s.MaxStates, solver.DefaultMaxStates)
		return tasks.Outcome{Status: tasks.Failed, Error: fmt.Sprintf("the search spent its budget of %d states; raise --max-states", budget)}, nil
	}
	return tasks.Outcome{Status: tasks.Invalid, Error: err.Error()}, nil
}

// Verdict returns the status of a job with that shortest path.
func Verdict(job *tasks.Job, path string) tasks.Status {
	if limit := job.Limit(); limit > 0 && len(path) > limit {
		return tasks.OverLimit
	}
	return tasks.Solved
}

// SolveAll solves jobs on every core, with no queue, and yields their results
// in input order as the batch "local". A result is valid until the next one.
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
		unsolved, ordered := make(chan *piece, 2*cores), make(chan *piece, 2*cores)
		spare := make(chan []tasks.Result, 2*cores+2)
		go deal(ctx, Split("local", jobs, spare), unsolved, ordered)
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
			select {
			case spare <- p.results:
			default:
			}
		}
		if err := ctx.Err(); err != nil {
			yield(nil, err)
		}
	}
}

// A piece is a chunk on its way through SolveAll, or the error that ends them.
type piece struct {
	results []tasks.Result
	err     error
	solved  chan *piece // receives the piece itself
}

func (p *piece) solve(ctx context.Context, s *solver.Solver) {
	for i := 0; i < len(p.results) && p.err == nil; i++ {
		p.results[i].Outcome, p.err = Solve(ctx, s, &p.results[i].Job)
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
