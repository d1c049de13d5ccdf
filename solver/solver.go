// Package solver finds shortest solutions of grid puzzles, and replays paths by
// their rules. It needs no queue and no Redis.
package solver

import (
	"context"
	"fmt"

	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/solver/internal/bfs"
)

// DefaultMaxStates is the search budget that covers every board of the judges'
// sizes, and every rectangle board of any size.
//
// A state of marble, pacman or rectangle takes 8 bytes. One of any other kind takes at most 28 bytes beyond its own
// width, and if that width is over 16 bytes, it counts as one state for each 16.
// In a count of paths, a state of those three kinds takes at most 36 bytes.
const DefaultMaxStates = 1 << 25

// ErrBudget means that a search visited more states than it was allowed.
var ErrBudget = bfs.ErrBudget

// A Solution is the outcome of a finished search.
type Solution struct {
	Solvable bool
	Path     string // a shortest one, as grid.Kind.SplitPath describes; always the same for the same puzzle
}

// Moves returns the number of moves in the path.
func (s Solution) Moves() int { return grid.CountMoves(s.Path) }

// A Solver solves puzzles one at a time. It reuses its memory between them, except that a large search returns
// most of its own as it ends. Its zero value is ready. Give each goroutine its own.
type Solver struct {
	// MaxStates is the budget of each search. 0 means DefaultMaxStates.
	MaxStates int

	searcher bfs.Searcher
	planners map[*grid.Kind]grid.Planner
	fast     map[*grid.Rules]grid.FastRules
}

// Solve finds a shortest path of any length, or proves that there is none. It
// fails with the error of p.Check, with ErrBudget, or with the context's error.
func (s *Solver) Solve(ctx context.Context, p Puzzle) (Solution, error) {
	if err := checkSearch(ctx, p); err != nil {
		return Solution{}, err
	}
	budget := s.budget()
	if p.Kind.Rules != nil {
		return s.solveByRules(ctx, p, budget)
	}
	space := s.planner(p.Kind).Plan(p.Board)
	path, found, err := s.searcher.Search(ctx, space, p.Kind.Letters, budget)
	return Solution{Solvable: found, Path: path}, err
}

// checkSearch says why a search cannot start, if it cannot.
func checkSearch(ctx context.Context, p Puzzle) error {
	if err := p.Check(); err != nil {
		return err
	}
	if err := checkFastRules(p.Kind); err != nil {
		return err
	}
	return ctx.Err()
}

func (s *Solver) budget() int {
	if s.MaxStates <= 0 {
		return DefaultMaxStates
	}
	return s.MaxStates
}

func (s *Solver) solveByRules(ctx context.Context, p Puzzle, budget int) (Solution, error) {
	rules := s.fastRules(p.Kind.Rules)
	states, err := s.searcher.SearchWide(ctx, rules, rules.Start(p.Board), budget)
	if err != nil || states == nil {
		return Solution{}, err
	}
	var moves []string
	for i := 1; i < len(states); i++ {
		moves = append(moves, rules.Spell(states[i-1], states[i])...)
	}
	for _, name := range moves {
		if !p.Kind.IsMoveName(name) {
			return Solution{}, fmt.Errorf("the kind %s has a move named %.40q, which is neither one of its Letters"+
				" nor, without those, a word of letters, digits, + and - that ends in a digit", p.Kind.Name, name)
		}
	}
	return Solution{Solvable: true, Path: p.Kind.JoinPath(moves)}, nil
}

// fastRules returns this solver's fastest form of some rules, and makes it at the first use.
func (s *Solver) fastRules(rules *grid.Rules) grid.FastRules {
	if fast, ok := s.fast[rules]; ok {
		return fast
	}
	if s.fast == nil {
		s.fast = map[*grid.Rules]grid.FastRules{}
	}
	var fast grid.FastRules = &plainRules{rules: rules}
	if rules.NewFast != nil {
		fast = rules.NewFast()
	}
	s.fast[rules] = fast
	return fast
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
