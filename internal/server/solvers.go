package server

import (
	"context"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// docs/http.md states these too. A solver's tables can grow with the square of a board's cells, to over 100 MiB.
const (
	maxSmallCells    = 64 * 64
	maxSmallSearches = 4 // at once
	maxLargeSearches = 1
)

// A solverPool runs a few searches at once. Each turn is for one puzzle, so a short call does not wait for all of a
// long one.
type solverPool struct {
	idle          chan *solver.Solver // for small boards; they keep their tables
	largeSearches chan struct{}       // holds a value for each search of a large board
}

func newSolverPool() *solverPool {
	p := &solverPool{
		idle:          make(chan *solver.Solver, maxSmallSearches),
		largeSearches: make(chan struct{}, maxLargeSearches),
	}
	for range maxSmallSearches {
		p.idle <- new(solver.Solver)
	}
	return p
}

// solve gives a job its outcome. It fails only when the context ends.
func (p *solverPool) solve(ctx context.Context, job *tasks.Result, maxStates int) error {
	take := p.takeSmall
	if len(job.Puzzle.Cells) > maxSmallCells {
		take = p.takeLarge
	}
	s, release := take(ctx)
	if s == nil {
		return context.Cause(ctx)
	}
	defer release()
	s.MaxStates = maxStates
	if chunk.SolveUnvalidated(ctx, s, job) != nil {
		return context.Cause(ctx)
	}
	return nil
}

// takeSmall waits for a turn. It returns no solver if the context ends first.
func (p *solverPool) takeSmall(ctx context.Context) (s *solver.Solver, release func()) {
	select {
	case s := <-p.idle:
		return s, func() { p.idle <- s }
	case <-ctx.Done():
		return nil, nil
	}
}

// takeLarge is like takeSmall, with a solver that is dropped afterwards.
func (p *solverPool) takeLarge(ctx context.Context) (s *solver.Solver, release func()) {
	select {
	case p.largeSearches <- struct{}{}:
		return new(solver.Solver), func() { <-p.largeSearches }
	case <-ctx.Done():
		return nil, nil
	}
}
