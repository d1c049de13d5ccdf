package solver_test

import (
	"context"
	"errors"
	"math"
	"testing"

	"github.com/puzzleq/puzzleq/internal/reference"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/solver/sokoban"
)

func countPaths(t *testing.T, s *solver.Solver, p solver.Puzzle, maxMoves int) int {
	t.Helper()
	paths, err := s.CountPaths(t.Context(), p, maxMoves)
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

// openFloor has a piece of one cell cross an empty square from corner to corner.
func openFloor(t *testing.T, side int) solver.Puzzle {
	t.Helper()
	return puzzle(t, "rectangle", repeatRows("0", side, side), 1, 1, 1, 1, side, side)
}

// longWalk has the player cross an empty square from corner to corner, and then push the box beside it.
func longWalk(t *testing.T, side int) solver.Puzzle {
	t.Helper()
	p := square(t, "sokoban", side+2, '#')
	for row := range side {
		for col := range side {
			p.Row(row)[col] = ' '
		}
	}
	p.Cells[0] = '@'
	copy(p.Row(side - 1)[side:], "$.")
	return p
}

func TestCountPaths(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		puzzle solver.Puzzle
		want   int
	}{
		"no path":                         {puzzle(t, "marble", "###### #BR.O# ######"), 0},
		"no space to search":              {puzzle(t, "rectangle", "000 001", 2, 2, 1, 1, 1, 2), 0},
		"the empty path":                  {puzzle(t, "rectangle", "00 00", 1, 1, 2, 2, 2, 2), 1},
		"the empty path, by rules":        {puzzle(t, "sokoban", "#@*#"), 1},
		"two ways round":                  {puzzle(t, "marble", "R.#B .O##"), 2},
		"the Pac-Men meet on either cell": {puzzle(t, "pacman", "XPPX XXXX"), 2},
		"32 choose 16":                    {openFloor(t, 17), 601_080_390},
		"34 choose 17 is over the cap":    {openFloor(t, 18), grid.MaxPaths},
		"far over the cap":                {openFloor(t, 80), grid.MaxPaths},
		"each walk to a push":             {longWalk(t, 4), 20},
		"more walks than the cap":         {longWalk(t, 19), grid.MaxPaths},
		"either box first":                {puzzle(t, "sokoban", "#.$@$.#"), 2},
		"each distance of a slide":        {puzzle(t, "rushhour", "ooBoo AABoo ooooo ooooo ooooo"), 2},
	} {
		t.Run(name, func(t *testing.T) {
			if got := countPaths(t, new(solver.Solver), test.puzzle, math.MaxInt); got != test.want {
				t.Errorf("got %d paths, want %d", got, test.want)
			}
			if got := reference.CountPaths(test.puzzle); got != test.want {
				t.Errorf("got %d paths from the reference, want %d", got, test.want)
			}
		})
	}
}

// One solver solves and counts all the boards, so that anything left over from one search shows in the next.
func TestCountsAgreeWithTheReference(t *testing.T) {
	t.Parallel()
	for _, kind := range solver.Kinds() {
		t.Run(kind.Name, func(t *testing.T) {
			t.Parallel()
			var s solver.Solver
			tries := 1000
			if kind.Rules != nil {
				tries = 300
			}
			several := 0
			for p := range randomPuzzles(kind, tries) {
				if len(p.Cells) > 150 {
					continue
				}
				found := solution(t, &s, p)
				if !found.Solvable {
					continue
				}
				want := reference.CountPaths(p)
				if want > 1 {
					several++
				}
				fewest := found.Moves()
				for maxMoves, want := range map[int]int{fewest - 1: 0, fewest: want, fewest + 5: want} {
					if got := countPaths(t, &s, p, maxMoves); got != want {
						t.Fatalf("%s: got %d paths within %d moves, want %d", describe(p), got, maxMoves, want)
					}
				}
			}
			if several < 5 {
				t.Errorf("only %d boards have several shortest paths", several)
			}
		})
	}
}

func TestAFastFormThatCannotCountIsPassedOver(t *testing.T) {
	t.Parallel()
	p := longWalk(t, 4)
	p.Kind = sokoban.Kind()
	newFast := p.Kind.Rules.NewFast
	p.Kind.Rules.NewFast = func() grid.FastRules { return struct{ grid.FastRules }{newFast()} }
	if got := countPaths(t, new(solver.Solver), p, 7); got != 20 {
		t.Errorf("got %d paths, want 20", got)
	}
}

func TestACountKeepsToTheBudget(t *testing.T) {
	t.Parallel()
	p := openFloor(t, 10)
	s := solver.Solver{MaxStates: 98}
	if _, err := s.CountPaths(t.Context(), p, 18); !errors.Is(err, solver.ErrBudget) {
		t.Errorf("got %v, want ErrBudget", err)
	}
	s.MaxStates = 99 // The win takes no room.
	if got := countPaths(t, &s, p, 18); got != 48_620 {
		t.Errorf("got %d paths, want 18 choose 9", got)
	}
}

func TestACountStopsWithItsContext(t *testing.T) {
	t.Parallel()
	var s solver.Solver
	ctx := &lateContext{Context: t.Context()}
	if _, err := s.CountPaths(ctx, openFloor(t, 10), 18); !errors.Is(err, context.Canceled) || ctx.checks != 3 {
		t.Fatalf("got %v after %d checks, want context.Canceled after 3", err, ctx.checks)
	}
	if got := countPaths(t, &s, openFloor(t, 3), 4); got != 6 {
		t.Errorf("the next puzzle has %d paths, want 6", got)
	}
}

func TestAWarmCountReusesItsMemory(t *testing.T) {
	var s solver.Solver
	p := openFloor(t, 30)
	if got := testing.AllocsPerRun(10, func() { countPaths(t, &s, p, 58) }); got > 2 {
		t.Errorf("%v allocations, want at most 2", got)
	}
}
