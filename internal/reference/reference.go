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
	if p.Kind.Rules != nil {
		return shortestByBoards(p.Kind.Rules, p.Board)
	}
	return shortestByPieces(p)
}

func shortestByBoards(rules *grid.Rules, start grid.Board) int {
	seen := map[string]bool{string(start.Cells): true}
	level := []grid.Board{start}
	for moves := 0; len(level) > 0; moves++ {
		if slices.ContainsFunc(level, rules.Won) {
			return moves
		}
		var next []grid.Board
		for _, from := range level {
			for _, move := range rules.Moves(from) {
				if !seen[string(move.After.Cells)] {
					seen[string(move.After.Cells)] = true
					next = append(next, move.After)
				}
			}
		}
		level = next
	}
	return -1
}

func shortestByPieces(p solver.Puzzle) int {
	g := newGame(p)
	if p.Kind.Won(p.Board, g.pieces) {
		return 0
	}
	seen := make([]bool, g.positions)
	before := slices.Clone(g.pieces)
	level := []int{g.position()}
	for moves := 1; len(level) > 0; moves++ {
		var next []int
		for _, from := range level {
			g.setPosition(from)
			copy(before, g.pieces)
			for dir := range grid.Direction(4) {
				copy(g.pieces, before)
				allowed := p.Kind.Move(p.Board, g.pieces, dir)
				if !allowed {
					continue
				}
				if p.Kind.Won(p.Board, g.pieces) {
					return moves
				}
				to := g.position()
				if !seen[to] {
					seen[to] = true
					next = append(next, to)
				}
			}
		}
		level = next
	}
	return -1
}

// A game is the pieces on a board. Its position is one number, whose digits are the cells of the movers.
type game struct {
	pieces      []grid.Piece
	movers      []*grid.Piece // they point into pieces
	cols, cells int
	positions   int // every position is less than this
}

func newGame(p solver.Puzzle) *game {
	g := &game{pieces: p.Kind.Pieces(p.Board), cols: p.Cols, cells: len(p.Cells), positions: 1}
	for i := range g.pieces {
		if g.pieces[i].Role == grid.Mover {
			g.movers = append(g.movers, &g.pieces[i])
			g.positions *= g.cells
		}
	}
	return g
}

func (g *game) position() int {
	position := 0
	for _, mover := range slices.Backward(g.movers) {
		position = position*g.cells + mover.Row*g.cols + mover.Col
	}
	return position
}

func (g *game) setPosition(position int) {
	for _, mover := range g.movers {
		cell := position % g.cells
		mover.Row, mover.Col = cell/g.cols, cell%g.cols
		position /= g.cells
	}
}
