// Package reference is a plain solver, for tests and benchmarks to hold the real
// one against. It searches by the rules that replay a path, and so shares neither
// the packed states, nor the step tables, nor the search with it.
package reference

import (
	"slices"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
)

// Shortest returns the fewest moves that win a valid puzzle, or -1.
func Shortest(p solver.Puzzle) int {
	pieces := p.Kind.Pieces(p.Board)
	if p.Kind.Won(p.Board, pieces) {
		return 0
	}
	// A position is the movers' cells, as the digits of one number.
	var movers []*grid.Piece
	positions := 1
	for i := range pieces {
		if pieces[i].Role == grid.Mover {
			movers, positions = append(movers, &pieces[i]), positions*len(p.Cells)
		}
	}
	position := func() (number int) {
		for _, mover := range slices.Backward(movers) {
			number = number*len(p.Cells) + mover.Row*p.Cols + mover.Col
		}
		return number
	}
	seen, from := make([]bool, positions), slices.Clone(pieces)
	for moves, level := 1, []int{position()}; len(level) > 0; moves++ {
		var next []int
		for _, number := range level {
			for _, mover := range movers {
				cell := number % len(p.Cells)
				mover.Row, mover.Col, number = cell/p.Cols, cell%p.Cols, number/len(p.Cells)
			}
			copy(from, pieces)
			for dir := range grid.Direction(4) {
				if copy(pieces, from); !p.Kind.Move(p.Board, pieces, dir) {
					continue
				}
				if p.Kind.Won(p.Board, pieces) {
					return moves
				}
				if to := position(); !seen[to] {
					seen[to], next = true, append(next, to)
				}
			}
		}
		level = next
	}
	return -1
}
