// Package terrain lays out random walls and pieces for the kinds' generators.
package terrain

import (
	"bytes"
	"math/rand/v2"
	"slices"

	"github.com/puzzleq/puzzleq/solver/grid"
)

// floorTries is how many cells Place draws before it takes floor to be scarce.
const floorTries = 64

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
	b := filled(shape.Rows, shape.Cols, t.Floor)
	threshold := uint64(shape.Density * (1 << 32))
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
		at := t.IntN(len(b.Cells))
		replacesWall := b.Cells[at] == t.Wall && tries > floorTries
		if b.Cells[at] == t.Floor || replacesWall {
			b.Cells[at] = pieces[0]
			pieces = pieces[1:]
		}
	}
}

// Align puts the pieces in order, forwards or backwards, along a random row or
// column with only floor between them. It reports whether the line had room.
func (t Builder) Align(b grid.Board, pieces ...byte) bool {
	l := t.randomLine(b)
	if l.length < len(pieces) {
		return false
	}
	places := t.Perm(l.length)[:len(pieces)]
	slices.Sort(places)
	for at := places[0]; at < places[len(places)-1]; at++ {
		b.Cells[l.cell(at)] = t.Floor
	}
	for i, at := range places {
		b.Cells[l.cell(at)] = pieces[i]
	}
	return true
}

// A line is a row or a column, in either direction.
type line struct{ first, stride, length int }

// cell returns the index on the board of a place along the line.
func (l line) cell(at int) int { return l.first + at*l.stride }

func (t Builder) randomLine(b grid.Board) line {
	l := line{first: t.IntN(b.Rows) * b.Cols, stride: 1, length: b.Cols}
	vertical := t.IntN(2) == 0
	if vertical {
		l = line{first: t.IntN(b.Cols), stride: b.Cols, length: b.Rows}
	}
	backwards := t.IntN(2) == 0
	if backwards {
		l = line{first: l.cell(l.length - 1), stride: -l.stride, length: l.length}
	}
	return l
}

func filled(rows, cols int, cell byte) grid.Board {
	return grid.Board{Rows: rows, Cols: cols, Cells: bytes.Repeat([]byte{cell}, rows*cols)}
}
