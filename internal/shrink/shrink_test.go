package shrink_test

import (
	"context"
	"math/rand/v2"
	"testing"

	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/internal/shrink"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
)

// smallest shrinks a random board, of which every smaller form must be one that its judge could send.
func smallest(t *testing.T, kind *grid.Kind, seed uint64, fails func(solver.Puzzle) bool) (from, to solver.Puzzle) {
	t.Helper()
	side := min(10, kind.MaxSide)
	shape := grid.Shape{Rows: side, Cols: side, Density: -1, Tricky: seed%2 == 0}
	board, err := kind.Generate(rand.New(rand.NewPCG(seed, 0)), shape)
	if err != nil {
		t.Fatal(err)
	}
	from = solver.Puzzle{Kind: kind, Board: board}
	to = from
	test := func(_ context.Context, cases []solver.Puzzle) (bool, error) {
		if err := cases[0].CheckForJudge(); err != nil {
			t.Fatalf("%v\n%s", err, output.AppendInput(nil, cases...))
		}
		if !fails(cases[0]) {
			return false, nil
		}
		to = cases[0]
		return true, nil
	}
	if err := shrink.Cases(t.Context(), []solver.Puzzle{from}, test); err != nil {
		t.Fatal(err)
	}
	return from, to
}

func TestBoardsShrinkToWhatTheirPiecesAndJudgeNeed(t *testing.T) {
	mostCells := map[string]int{"marble": 5 * 5, "pacman": 2 * 2, "rectangle": 2 * 2}
	for _, kind := range solver.Kinds() {
		for seed := range uint64(20) {
			from, to := smallest(t, kind, seed, func(solver.Puzzle) bool { return true })
			most, hasJudge := mostCells[kind.Name]
			if hasJudge && len(to.Cells) > most || !hasJudge && string(to.Cells) != string(from.Cells) {
				t.Fatalf("%s\nbecame\n%s", output.AppendCase(nil, from), output.AppendCase(nil, to))
			}
		}
	}
}

func TestWhatTheFailureNeedsIsKept(t *testing.T) {
	kind, err := solver.KindNamed("rectangle")
	if err != nil {
		t.Fatal(err)
	}
	_, to := smallest(t, kind, 1, func(p solver.Puzzle) bool { return p.Cols >= 7 && p.Count('1') > 0 })
	if to.Cols != 7 || to.Rows != 2 || to.Count('1') != 1 {
		t.Errorf("got\n%s", output.AppendCase(nil, to))
	}
}
