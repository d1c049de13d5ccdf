package solver_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/solver/internal/bfs"
	"github.com/puzzleq/puzzleq/solver/rectangle"
)

// An editingPlanner changes each space that a kind's own planner makes.
type editingPlanner struct {
	grid.Planner
	edit func(*bfs.Space)
}

func (e editingPlanner) Plan(b grid.Board) bfs.Space {
	space := e.Planner.Plan(b)
	e.edit(&space)
	return space
}

// withSpace returns a puzzle whose space is edited before it is searched.
func withSpace(p solver.Puzzle, edit func(*bfs.Space)) solver.Puzzle {
	planner := editingPlanner{Planner: p.Kind.NewPlanner(), edit: edit}
	p.Kind = new(*p.Kind)
	p.Kind.NewPlanner = func() grid.Planner { return planner }
	return p
}

func TestTheBoundSolvesWithinABudgetThatPlainOrderExceeds(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		puzzle        solver.Puzzle
		moves, budget int
	}{
		{puzzle: pacmanInACorner(t, 50, 20), moves: 40, budget: 200},
		{puzzle: puzzle(t, "rectangle", repeatRows("0", 100, 100), 2, 3, 10, 90, 80, 20), moves: 140, budget: 600},
	} {
		t.Run(test.puzzle.Kind.Name, func(t *testing.T) {
			s := solver.Solver{MaxStates: test.budget}
			if got := solve(t, &s, test.puzzle); got != test.moves {
				t.Errorf("got %d moves, want %d", got, test.moves)
			}
			s.MaxStates *= 10
			unguided := withSpace(test.puzzle, func(space *bfs.Space) { space.Guide = nil })
			if _, err := s.Solve(t.Context(), unguided); !errors.Is(err, solver.ErrBudget) {
				t.Errorf("without the bound, and with ten times the budget: got %v, want ErrBudget", err)
			}
		})
	}
}

// A watchedGuide notes the states that it is asked about.
type watchedGuide struct {
	bfs.Guide
	asked map[bfs.State]bool
}

func (w watchedGuide) Bound(state bfs.State) int {
	w.asked[state] = true
	return w.Guide.Bound(state)
}

// Neither board has a path, so the bound prunes nothing.
func TestTheBoundIsGivenUpWhenItPrunesNothing(t *testing.T) {
	t.Parallel()
	walledOff := strings.Repeat(strings.Repeat("0", 98)+"10 ", 100)
	for _, test := range []struct {
		puzzle solver.Puzzle
		states int // fewer than the search visits
	}{
		{puzzle: hopelessPacman(t, 30), states: 100_000},
		{puzzle: puzzle(t, "rectangle", walledOff, 1, 1, 1, 1, 100, 100), states: 9799},
	} {
		t.Run(test.puzzle.Kind.Name, func(t *testing.T) {
			s := solver.Solver{MaxStates: test.states}
			asked := map[bfs.State]bool{}
			watched := withSpace(test.puzzle, func(space *bfs.Space) {
				if space.Guide == nil {
					t.Fatal("the kind has no bound")
				}
				space.Guide = watchedGuide{Guide: space.Guide, asked: asked}
			})
			if _, err := s.Solve(t.Context(), watched); !errors.Is(err, solver.ErrBudget) {
				t.Fatalf("got %v, want ErrBudget", err)
			}
			if len(asked) == 0 || len(asked) > test.states/2 {
				t.Errorf("the bound was used on %d of %d states, want some but under half", len(asked), test.states)
			}
		})
	}
}

// The search has loops of its own for a lattice that is its own guide. Any other guide takes the general ones.
func TestALatticeGuidesAsAnyOtherGuideWould(t *testing.T) {
	t.Parallel()
	var s solver.Solver
	for p := range randomPuzzles(rectangle.Kind(), 1000) {
		general := withSpace(p, func(space *bfs.Space) { space.Guide = struct{ bfs.Guide }{space.Guide} })
		if got, want := solution(t, &s, p), solution(t, &s, general); got != want {
			t.Fatalf("%s: got %v, want %v", describe(p), got, want)
		}
	}
}

// A bound that keeps this contract never exceeds the moves left, so the paths that it leads to are shortest.
func TestBoundsAreZeroAtTheGoalAndChangeByOneAtMost(t *testing.T) {
	t.Parallel()
	checked := 0
	for _, kind := range solver.Kinds() {
		if kind.NewPlanner == nil {
			continue
		}
		for p := range randomPuzzles(kind, 100) {
			space := kind.NewPlanner().Plan(p.Board)
			if space.Guide == nil {
				continue
			}
			if got := space.Guide.Bound(space.Goal); got != 0 {
				t.Fatalf("%s: the bound at the goal is %d", describe(p), got)
			}
			eachMove(space, func(from, to bfs.State) {
				checked++
				before, after := space.Guide.Bound(from), space.Guide.Bound(to)
				if after < before-1 || after > before+1 {
					t.Fatalf("%s: a move takes the bound from %d to %d", describe(p), before, after)
				}
			})
		}
	}
	if checked < 10_000 {
		t.Errorf("only %d moves were checked", checked)
	}
}

// eachMove visits every move from every state that can be reached before the goal.
func eachMove(space bfs.Space, visit func(from, to bfs.State)) {
	isBarred := func(state bfs.State) bool {
		lattice, ok := space.Rules.(*bfs.Lattice)
		return ok && lattice.Barred[state/64]>>(state%64)&1 != 0
	}
	seen := map[bfs.State]bool{space.Start: true, space.Goal: true}
	states := []bfs.State{space.Start}
	for i := 0; i < len(states); i++ {
		var next [1]bfs.Successors
		space.Rules.Expand([]bfs.Node{{State: states[i]}}, next[:])
		for _, to := range next[0] {
			if isBarred(to) {
				continue
			}
			visit(states[i], to)
			if !seen[to] {
				seen[to] = true
				states = append(states, to)
			}
		}
	}
}
