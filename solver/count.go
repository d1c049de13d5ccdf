package solver

import (
	"context"

	"github.com/puzzleq/puzzleq/solver/grid"
)

// CountPaths returns how many different shortest move sequences win a puzzle, up to grid.MaxPaths. One that is won at
// the start has one, the empty path.
//
// It returns 0 if no path has maxMoves moves or fewer. Give it the Moves of the puzzle's Solution, since a higher limit
// gives the same count from more states. It is a search of its own, with a budget of its own, and fails as Solve does.
func (s *Solver) CountPaths(ctx context.Context, p Puzzle, maxMoves int) (int, error) {
	if err := checkSearch(ctx, p); err != nil {
		return 0, err
	}
	if p.Kind.Rules == nil {
		return s.searcher.Count(ctx, s.planner(p.Kind).Plan(p.Board), maxMoves, s.budget())
	}
	rules := s.countingRules(p.Kind.Rules)
	return s.searcher.CountWide(ctx, rules, rules.Start(p.Board), maxMoves, s.budget())
}

// countingRules returns the fastest form of some rules that can count. A fast
// form that does not say so may leap over several paths as one, or leave some out.
func (s *Solver) countingRules(rules *grid.Rules) grid.CountingRules {
	if counting, ok := s.fastRules(rules).(grid.CountingRules); ok {
		return counting
	}
	return &plainRules{rules: rules}
}
