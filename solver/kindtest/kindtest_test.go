package kindtest_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/solver/kindtest"
	"github.com/puzzleq/puzzleq/solver/marble"
	"github.com/puzzleq/puzzleq/solver/pacman"
	"github.com/puzzleq/puzzleq/solver/rectangle"
	"github.com/puzzleq/puzzleq/solver/rushhour"
	"github.com/puzzleq/puzzleq/solver/sokoban"
)

func TestTheBuiltInKindsPass(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		kind  *grid.Kind
		shape grid.Shape
		count int
	}{
		{marble.Kind(), grid.Shape{Rows: 7, Cols: 9, Density: -1}, 40},
		{pacman.Kind(), grid.Shape{Rows: 4, Cols: 6, Density: -1}, 40},
		{rectangle.Kind(), grid.Shape{Rows: 7, Cols: 10, Density: -1}, 40},
		{sokoban.Kind(), grid.Shape{Rows: 7, Cols: 7, Density: -1}, 40},
		{sokoban.Kind(), grid.Shape{Rows: 6, Cols: 8, Density: 0.1, Tricky: true}, 40},
		{sokoban.Kind(), grid.Shape{Rows: 9, Cols: 9, Density: -1, Maze: true}, 40},
		{rushhour.Kind(), grid.Shape{Rows: 6, Cols: 6, Density: 0.75}, 20},
		{rushhour.Kind(), grid.Shape{Rows: 7, Cols: 7, Density: 0.9, Tricky: true}, 20},
	} {
		lengths := kindtest.Check(t, test.kind, kindtest.Generate(t, test.kind, test.shape, test.count)...)
		if len(lengths) != test.count || slices.Max(lengths) < 3 {
			t.Errorf("%s %+v: the boards take %v moves", test.kind.Name, test.shape, lengths)
		}
	}
}

// A recorder keeps a test's failure in place of reporting it.
type recorder struct {
	testing.TB
	failure string
}

func (r *recorder) Fatalf(format string, args ...any) {
	r.failure = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func failureOf(t *testing.T, kind *grid.Kind, boards []grid.Board) string {
	r := &recorder{TB: t}
	done := make(chan struct{})
	go func() {
		defer close(done)
		kindtest.Check(r, kind, boards...)
	}()
	<-done
	return r.failure
}

func TestAMirrorThatChangesThePuzzleIsFound(t *testing.T) {
	kind := rushhour.Kind()
	kind.Mirrors = func(b grid.Board) []grid.Board { return []grid.Board{grid.Symmetry{FlipCols: true}.Board(b)} }
	boards := kindtest.Generate(t, kind, grid.Shape{Rows: 5, Cols: 5, Density: 0.5}, 5)
	if got := failureOf(t, kind, boards); !strings.Contains(got, "its mirror image 1 takes") {
		t.Errorf("got %q", got)
	}
}

// faultyRules are a kind's own, with one fault.
type faultyRules struct {
	grid.FastRules
	fault string
}

func (f faultyRules) Expand(from grid.State, reach func(grid.State, int)) {
	f.FastRules.Expand(from, func(to grid.State, moves int) {
		switch f.fault {
		case "loses every move":
		case "counts pushes, not steps":
			reach(to, 1)
		default:
			reach(to, moves)
		}
	})
}

func (f faultyRules) Bound(state grid.State) int {
	if f.fault == "overestimates" {
		return 1000
	}
	return f.FastRules.Bound(state)
}

func (f faultyRules) Spell(from, to grid.State) []string {
	moves := f.FastRules.Spell(from, to)
	if f.fault == "leaves out the walks" {
		return moves[len(moves)-1:]
	}
	return moves
}

func TestEachFaultIsFound(t *testing.T) {
	t.Parallel()
	boards := kindtest.Generate(t, sokoban.Kind(), grid.Shape{Rows: 7, Cols: 7, Density: -1}, 40)
	for fault, want := range map[string]string{
		"loses every move":         "the search finds no path",
		"counts pushes, not steps": "are enough",
		"overestimates":            "the bound is 1000",
		"leaves out the walks":     "the search's path",
	} {
		kind := sokoban.Kind()
		newFast := kind.Rules.NewFast
		kind.Rules.NewFast = func() grid.FastRules { return faultyRules{FastRules: newFast(), fault: fault} }
		if got := failureOf(t, kind, boards); !strings.Contains(got, want) || !strings.Contains(got, "#######") {
			t.Errorf("a fast form that %s: got %q, want %q and the board", fault, got, want)
		}
	}
}

// oneWalkRules count each leap once, however many walks it stands for.
type oneWalkRules struct{ grid.FastRules }

func (o oneWalkRules) ExpandCounting(from grid.State, reach func(grid.State, int, int)) {
	o.Expand(from, func(to grid.State, moves int) { reach(to, moves, 1) })
}

func TestAWrongCountIsFound(t *testing.T) {
	t.Parallel()
	kind := sokoban.Kind()
	newFast := kind.Rules.NewFast
	kind.Rules.NewFast = func() grid.FastRules { return oneWalkRules{newFast()} }
	boards := []grid.Board{{Rows: 2, Cols: 4, Cells: []byte("@     $.")}}
	const want = "counts 1 shortest paths, but the plain rules have 2"
	if got := failureOf(t, kind, boards); !strings.Contains(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFaultsOfThePlainRulesAreFound(t *testing.T) {
	t.Parallel()
	boards := []grid.Board{{Rows: 1, Cols: 4, Cells: []byte(" @$.")}}
	for want, spoil := range map[string]func(grid.Board, *grid.Move){
		`two moves are named "r"`: func(_ grid.Board, move *grid.Move) { move.Name = "r" },
		"not on a Clone":          func(b grid.Board, move *grid.Move) { move.After = b },
	} {
		kind := sokoban.Kind()
		kind.Rules.Moves = func(b grid.Board) []grid.Move {
			moves := sokoban.Kind().Rules.Moves(b)
			for i := range moves {
				spoil(b, &moves[i])
			}
			return moves
		}
		if got := failureOf(t, kind, boards); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
