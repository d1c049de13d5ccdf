package input_test

import (
	"slices"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
)

// kindsOfJudgeText returns the kinds that have no format of their own.
func kindsOfJudgeText() []*grid.Kind {
	return slices.DeleteFunc(solver.Kinds(), func(kind *grid.Kind) bool { return kind.ReadText != nil })
}

// These kinds exist only to be read.
var (
	// tiles has no format of its own, and has letters, digits and punctuation as symbols.
	tiles = &grid.Kind{Name: "tiles", Symbols: symbols("0123456789abcdefghijklmnopqrstuvwxyz-/>,"), MaxSide: 9}
	// greedy calls any line a malformed puzzle of its own.
	greedy = &grid.Kind{Name: "greedy", Symbols: symbols("?"), MaxSide: 1, ReadText: readGreedily}

	carefulKinds = []*grid.Kind{tiles}
)

func symbols(chars string) []grid.Symbol {
	var all []grid.Symbol
	for _, c := range []byte(chars) {
		all = append(all, grid.Symbol{Char: c, Name: "cell"})
	}
	return all
}

func readGreedily(grid.Text) grid.Reading { return grid.Reading{Lines: 1, Fault: "mine"} }
