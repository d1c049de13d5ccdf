package solver_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
)

// FuzzReadText gives any text to each kind's own format. A valid board must read back from
// how it is written, and a path that the solver finds for it must win.
func FuzzReadText(f *testing.F) {
	for _, seed := range []string{
		"; 1\n  ####\n###  #\n#@$ .#\n######\nTitle: One\n",
		"Comment:\n#@$.#\nComment-End:\n3#|2(#-$.)|#+$*#",
		"#@$.#\n-\n-*-\n",
		"02 ooBoAABooooxoooo 7",
		"4 4\n..B.\nAAB.\n...x\nCC..",
	} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	s := solver.Solver{MaxStates: 1000}
	f.Fuzz(func(t *testing.T, text string, expected bool) {
		lines := strings.Split(text, "\n")
		for _, kind := range solver.Kinds() {
			if kind.ReadText == nil {
				continue
			}
			reading := kind.ReadText(grid.Lines(lines, expected))
			if reading.Lines > len(lines) || reading.Line < 0 || reading.Line > reading.Lines {
				t.Fatalf("%s: got %+v from %d lines", kind.Name, reading, len(lines))
			}
			p := solver.Puzzle{Kind: kind, Board: reading.Board}
			if p.Check() != nil {
				continue
			}
			checkReadsBack(t, p)
			if _, err := s.Solve(t.Context(), p); !errors.Is(err, solver.ErrBudget) {
				solve(t, &s, p)
			}
		}
	})
}

func TestGeneratedBoardsReadBack(t *testing.T) {
	t.Parallel()
	for _, kind := range solver.Kinds() {
		if kind.WriteText == nil {
			continue
		}
		for p := range randomPuzzles(kind, 300) {
			checkReadsBack(t, p)
		}
	}
}

func checkReadsBack(t *testing.T, p solver.Puzzle) {
	t.Helper()
	written := p.Kind.WriteText(p.Board)
	back := p.Kind.ReadText(grid.Lines(strings.Split(written+written, "\n"), true))
	if back.Board.Cols != p.Cols || !slices.Equal(back.Board.Cells, p.Cells) {
		t.Fatalf("%s is written as %q, which reads as %+v", describe(p), written, back)
	}
}
