package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"

	"github.com/puzzleq/puzzleq/solver/grid"
)

// Slide tiles into the gap until they are in order, with the gap last. A move is named for the way its tile goes.
//
//	123
//	4.6    UL wins.
//	758
const (
	gap     = '.'
	labels  = "123456789ABCDEF"
	letters = "URDL"
)

func kind() *grid.Kind {
	symbols := []grid.Symbol{{Char: gap, Name: "gap", Role: grid.Floor, Count: 1}}
	for _, label := range []byte(labels) {
		tile := grid.Symbol{Char: label, Name: "tile", Role: grid.Mover, Figure: grid.LabelledBlock, Color: "#f5b700"}
		symbols = append(symbols, tile)
	}
	return &grid.Kind{
		Name:      "tiles",
		Symbols:   symbols,
		MaxSide:   4,
		Letters:   letters,
		Check:     check,
		Rules:     &grid.Rules{Moves: slides, Won: isInOrder, Bound: distance},
		Generate:  shuffle,
		Vary:      slideSome,
		UsualSide: 3,
	}
}

func inOrder(rows, cols int) grid.Board {
	return grid.Board{Rows: rows, Cols: cols, Cells: append([]byte(labels[:rows*cols-1]), gap)}
}

func check(b grid.Board) error {
	for _, label := range inOrder(b.Rows, b.Cols).Cells {
		if count := b.Count(label); count != 1 {
			return fmt.Errorf("the board needs one tile %c and has %d", label, count)
		}
	}
	return nil
}

func slides(b grid.Board) []grid.Move {
	var moves []grid.Move
	at := bytes.IndexByte(b.Cells, gap)
	for dir := range grid.Direction(4) {
		down, right := dir.Delta()
		row, col := at/b.Cols-down, at%b.Cols-right
		if !b.Contains(row, col) {
			continue
		}
		after := b.Clone()
		after.Cells[at] = b.At(row, col)
		after.Row(row)[col] = gap
		moves = append(moves, grid.Move{Name: letters[dir : dir+1], After: after})
	}
	return moves
}

func isInOrder(b grid.Board) bool { return distance(b) == 0 }

// distance adds up how far each tile is from its place. No move lowers that by more than 1, so it is a bound.
func distance(b grid.Board) int {
	sum := 0
	for at, cell := range b.Cells {
		if cell == gap {
			continue
		}
		place := bytes.IndexByte([]byte(labels), cell)
		rows, cols := at/b.Cols-place/b.Cols, at%b.Cols-place%b.Cols
		sum += max(rows, -rows) + max(cols, -cols)
	}
	return sum
}

// shuffle makes random moves from the solved board, so its boards can be solved.
func shuffle(random *rand.Rand, shape grid.Shape) (grid.Board, error) {
	b := inOrder(shape.Rows, shape.Cols)
	slideAtRandom(random, b, 100+random.IntN(2))
	return b, nil
}

// slideSome keeps a board solvable, which the swap of two tiles would not.
func slideSome(random *rand.Rand, b grid.Board) { slideAtRandom(random, b, 1+random.IntN(8)) }

func slideAtRandom(random *rand.Rand, b grid.Board, count int) {
	for range count {
		if moves := slides(b); len(moves) > 0 {
			copy(b.Cells, moves[random.IntN(len(moves))].After.Cells)
		}
	}
}
