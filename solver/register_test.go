package solver_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/solver/kindtest"
	"github.com/puzzleq/puzzleq/solver/sokoban"
)

// frog is a kind with plain rules alone. The frog F jumps one to three cells right, never onto water, to the last cell.
func frog() *grid.Kind {
	jumps := func(b grid.Board) []grid.Move {
		var moves []grid.Move
		from := bytes.IndexByte(b.Cells, 'F')
		for i, name := range []string{"J1", "J2", "J3"} {
			if to := from + i + 1; to < len(b.Cells) && b.Cells[to] == '.' {
				after := b.Clone()
				after.Cells[from] = '.'
				after.Cells[to] = 'F'
				moves = append(moves, grid.Move{Name: name, After: after})
			}
		}
		return moves
	}
	return &grid.Kind{
		Name:    "frog",
		MaxSide: 100,
		Symbols: []grid.Symbol{
			{Char: '.', Name: "stone", Role: grid.Floor},
			{Char: '~', Name: "water", Role: grid.Wall},
			{Char: 'F', Name: "frog", Role: grid.Mover, Count: 1},
		},
		Rules: &grid.Rules{Moves: jumps, Won: func(b grid.Board) bool { return bytes.HasSuffix(b.Cells, []byte("F")) }},
	}
}

func row(cells string) grid.Board { return grid.Board{Rows: 1, Cols: len(cells), Cells: []byte(cells)} }

func TestPlainRulesAreEnough(t *testing.T) {
	t.Parallel()
	var s solver.Solver
	for cells, want := range map[string]solver.Solution{
		"F":            {Solvable: true},
		"F~.~~..":      {Solvable: true, Path: "J2 J3 J1"},
		"F~~.~~.~~.~.": {Solvable: true, Path: "J3 J3 J3 J2"},
		"F.~~~.":       {},
	} {
		if got := solution(t, &s, solver.Puzzle{Kind: frog(), Board: row(cells)}); got != want {
			t.Errorf("%s: got %+v, want %+v", cells, got, want)
		}
	}

	plain := sokoban.Kind()
	plain.Rules.NewFast = nil
	kindtest.Check(t, plain, kindtest.Generate(t, plain, grid.Shape{Rows: 6, Cols: 7, Density: -1}, 20)...)
}

func TestAMoveThatNoPathCanHoldIsAnError(t *testing.T) {
	t.Parallel()
	kind := frog()
	kind.Letters = "J"
	_, err := new(solver.Solver).Solve(t.Context(), solver.Puzzle{Kind: kind, Board: row("F.")})
	if err == nil || !strings.Contains(err.Error(), `a move named "J1"`) {
		t.Errorf("got %v", err)
	}
}

func TestAMoveOnTheBoardItselfPanics(t *testing.T) {
	t.Parallel()
	kind := frog()
	kind.Rules.Moves = func(b grid.Board) []grid.Move { return []grid.Move{{Name: "J1", After: b}} }
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.Contains(cause, "Clone") {
			t.Errorf("got the panic %s", cause)
		}
	}()
	solution(t, new(solver.Solver), solver.Puzzle{Kind: kind, Board: row("F.")})
}

// No kind is registered here, since that would last for the whole process. The example kind's tests do that.
func TestRegisterSaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	for want, spoil := range map[string]func(*grid.Kind){
		"there is one of that name":    func(k *grid.Kind) { k.Name = "marble" },
		"a name is a small letter":     func(k *grid.Kind) { k.Name = "a,b" },
		"Letters must be from A to Z":  func(k *grid.Kind) { k.Letters = "<>" },
		"MaxSide must be from 1":       func(k *grid.Kind) { k.MaxSide = 0 },
		"it has no Symbols":            func(k *grid.Kind) { k.Symbols = nil },
		"needs a Name and a Len":       func(k *grid.Kind) { k.Params = []grid.Param{{Name: "n"}} },
		"is not printable ASCII":       func(k *grid.Kind) { k.Symbols[0].Char = '\n' },
		"'~' is given twice":           func(k *grid.Kind) { k.Symbols[0].Char = '~' },
		"needs its Color as #rrggbb":   func(k *grid.Kind) { k.Symbols[0].Color = `"><script>` },
		"needs as its Parts":           func(k *grid.Kind) { k.Symbols[1].Parts = "F." },
		"needs Rules with Moves and W": func(k *grid.Kind) { k.Rules.Won = nil },
	} {
		kind := frog()
		spoil(kind)
		if err := solver.Register(kind); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := solver.KindNamed("frog"); err == nil {
		t.Error("a kind that was refused is known")
	}
}
