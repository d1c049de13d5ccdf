// Package solver finds shortest solutions of grid puzzles, and replays paths by
// their rules. It needs no queue and no Redis.
package solver

import (
	"context"

	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/solver/internal/bfs"
)

// DefaultMaxStates is the search budget that covers every board of the judges'
// sizes, and every rectangle board of any size. A state takes 8 bytes.
const DefaultMaxStates = 1 << 25

// ErrBudget means that a search visited more states than it was allowed.
var ErrBudget = bfs.ErrBudget

// A Solution is the outcome of a finished search.
type Solution struct {
	Solvable bool
	Path     string // a shortest one, a letter per move; always the same for the same puzzle
}

// A Solver solves puzzles one at a time. It reuses its memory between them, except that a search of over four million
// states returns theirs as it ends. Its zero value is ready. Give each goroutine its own.
type Solver struct {
	// MaxStates is the budget of each search. 0 means DefaultMaxStates.
	MaxStates int

	searcher bfs.Searcher
	planners map[*grid.Kind]grid.Planner
}

// Solve finds a shortest path of any length, or proves that there is none. It
// fails with the error of p.Check, with ErrBudget, or with the context's error.
func (s *Solver) Solve(ctx context.Context, p Puzzle) (Solution, error) {
	if err := p.Check(); err != nil {
		return Solution{}, err
	}
	if err := checkFastRules(p.Kind); err != nil {
		return Solution{}, err
	}
	if err := ctx.Err(); err != nil {
		return Solution{}, err
	}
	budget := s.MaxStates
	if budget <= 0 {
		budget = DefaultMaxStates
	}
	space := s.planner(p.Kind).Plan(p.Board)
	path, found, err := s.searcher.Search(ctx, space, p.Kind.Letters, budget)
	return Solution{Solvable: found, Path: path}, err
}

// planner returns this solver's planner for a kind, and makes it at the first use.
func (s *Solver) planner(kind *grid.Kind) grid.Planner {
	if planner, ok := s.planners[kind]; ok {
		return planner
	}
	if s.planners == nil {
		s.planners = map[*grid.Kind]grid.Planner{}
	}
	planner := kind.NewPlanner()
	s.planners[kind] = planner
	return planner
}
