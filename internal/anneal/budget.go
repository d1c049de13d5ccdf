package anneal

import (
	"context"
	"errors"

	"github.com/puzzleq/puzzleq/solver"
)

// To prove a board unsolvable can take far more states than to solve a hard one. So a changed board gets only a few
// times the states that the best one of its run has needed, and counts as unsolvable beyond those.
const (
	firstBudget = 1 << 10
	spareFactor = 3
)

// fullBudget returns the most states that any board of this shape gets.
func fullBudget(p solver.Puzzle) int {
	const least = 1 << 16
	return min(max(p.Kind.WorkOn(p.Board), least), solver.DefaultMaxStates)
}

// raiseBudget doubles a budget of states until it is enough for the boards that are a change away from one.
func raiseBudget(ctx context.Context, s *solver.Solver, p solver.Puzzle, states int) int {
	full := fullBudget(p)
	for ; states < full; states *= 2 {
		s.MaxStates = states / spareFactor
		if _, err := s.Solve(ctx, p); !errors.Is(err, solver.ErrBudget) {
			return states
		}
	}
	return full
}
