package server

import (
	"context"
	"sync"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// A solverPool runs a few searches at once. Each turn is for one puzzle, so a short call does not wait for all of a
// long one.
type solverPool struct {
	searches chan struct{} // holds a value for each search under way
	idle     sync.Pool     // of solvers; the collector frees the tables of those that are not needed
}

func newSolverPool(size int) *solverPool {
	return &solverPool{searches: make(chan struct{}, size)}
}

// solve gives a job its outcome. It fails only when the context ends.
func (p *solverPool) solve(ctx context.Context, job *tasks.Result, maxStates int) error {
	select {
	case p.searches <- struct{}{}:
		defer func() { <-p.searches }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	s, ok := p.idle.Get().(*solver.Solver)
	if !ok {
		s = new(solver.Solver)
	}
	defer p.idle.Put(s)
	s.MaxStates = maxStates
	if chunk.SolveUnvalidated(ctx, s, job) != nil {
		return context.Cause(ctx)
	}
	return nil
}
