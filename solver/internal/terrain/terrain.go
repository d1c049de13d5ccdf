// Package terrain lays out random walls and pieces for the kinds' generators.
package terrain

import (
	"bytes"
	"math/rand/v2"
	"slices"

	"github.com/puzzleq/puzzleq/solver/grid"
)

// A Builder makes boards of one kind's floor and wall.
type Builder struct {
	*rand.Rand
	Floor, Wall byte
}

// Walls returns a board of that shape with no pieces. If the shape leaves the
// density open, it is drawn from between low and high.
func (t Builder) Walls(shape grid.Shape, low, high float64) grid.Board {
	if shape.Maze {
		return t.maze(shape.Rows, shape.Cols)
	}
	if shape.Density < 0 {
		shape.Density = low + t.Float64()*(high-low)
	}
	b, threshold := filled(shape.Rows, shape.Cols, t.Floor), uint64(shape.Density*(1<<32))
	for at := range b.Cells {
		if t.Uint64()>>32 < threshold {
			b.Cells[at] = t.Wall
		}
	}
	return b
}

// Frame returns a board inside a border of walls.
func (t Builder) Frame(inner grid.Board) grid.Board {
	b := filled(inner.Rows+2, inner.Cols+2, t.Wall)
	for row := range inner.Rows {
		copy(b.Row(row + 1)[1:], inner.Row(row))
	}
	return b
}

// Place puts each piece on a random floor cell, or in place of a wall where
// floor is scarce. The board must have enough cells that are one or the other.
func (t Builder) Place(b grid.Board, pieces ...byte) {
	for tries := 0; len(pieces) > 0; tries++ {
		if cell := &b.Cells[t.IntN(len(b.Cells))]; *cell == t.Floor || *cell == t.Wall && tries > 64 {
			*cell, pieces = pieces[0], pieces[1:]
		}
	}
}

// Align puts the pieces in order, forwards or backwards, along a random row or
// column with only floor between them. It reports whether the line had room.
func (t Builder) Align(b grid.Board, pieces ...byte) bool {
	first, stride, length := t.IntN(b.Rows)*b.Cols, 1, b.Cols
	if t.IntN(2) == 0 {
		first, stride, length = t.IntN(b.Cols), b.Cols, b.Rows
	}
	if t.IntN(2) == 0 {
		first, stride = first+(length-1)*stride, -stride
	}
	if length < len(pieces) {
		return false
	}
	places := t.Perm(length)[:len(pieces)]
	slices.Sort(places)
	for at := places[0]; at < places[len(places)-1]; at++ {
		b.Cells[first+at*stride] = t.Floor
	}
	for i, at := range places {
		b.Cells[first+at*stride] = pieces[i]
	}
	return true
}

func filled(rows, cols int, cell byte) grid.Board {
	return grid.Board{Rows: rows, Cols: cols, Cells: bytes.Repeat([]byte{cell}, rows*cols)}
}
