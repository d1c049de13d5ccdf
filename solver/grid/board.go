// Package grid is the vocabulary that the puzzles share: boards, pieces, and
// the description of a kind of puzzle.
package grid

import "bytes"

// A Board is a puzzle's cells and numbers.
type Board struct {
	Rows, Cols int
	Cells      []byte // row after row, each the Char of one of the kind's symbols
	Params     []int  // the numbers that the kind's Params describe, in order
}

// Row returns the cells of a row, counted from 0.
func (b Board) Row(row int) []byte { return b.Cells[row*b.Cols : (row+1)*b.Cols] }

// At returns the cell at a row and column, counted from 0.
func (b Board) At(row, col int) byte { return b.Cells[row*b.Cols+col] }

// Contains reports whether a row and column, counted from 0, are on the board.
func (b Board) Contains(row, col int) bool {
	return row >= 0 && row < b.Rows && col >= 0 && col < b.Cols
}

// OnBorder reports whether a cell of the board is in its first or last row or column.
func (b Board) OnBorder(row, col int) bool {
	return !b.Contains(row-1, col-1) || !b.Contains(row+1, col+1)
}

// Clone returns a board with cells of its own.
func (b Board) Clone() Board {
	b.Cells = bytes.Clone(b.Cells)
	return b
}

// Count returns how many cells hold char.
func (b Board) Count(char byte) int { return bytes.Count(b.Cells, []byte{char}) }

// Find returns a piece for every cell that holds one of the symbols, symbol by
// symbol and then in reading order.
func (b Board) Find(symbols ...Symbol) []Piece {
	var pieces []Piece
	for _, symbol := range symbols {
		for at, cell := range b.Cells {
			if cell == symbol.Char {
				piece := Piece{Symbol: symbol, Row: at / b.Cols, Col: at % b.Cols, Height: 1, Width: 1}
				pieces = append(pieces, piece)
			}
		}
	}
	return pieces
}

// A Direction is one of the four moves.
type Direction int

// The directions, in the order of Kind.Letters.
const (
	Up Direction = iota
	Right
	Down
	Left
)

// Delta returns how one step changes the row and the column.
func (d Direction) Delta() (rows, cols int) {
	rows = [4]int{Up: -1, Down: 1}[d]
	cols = [4]int{Left: -1, Right: 1}[d]
	return rows, cols
}

// A Role is what a symbol means to someone who draws it.
type Role int

// The roles. A cell that holds a Mover is floor once the mover has left.
const (
	Floor Role = iota
	Wall
	Hazard
	Target
	Mover
)

// A Symbol is one thing that can be on a board.
type Symbol struct {
	Char  byte
	Name  string // as messages call it
	Role  Role
	Count int    // how many a board must have, or 0 for any number
	Color string // as #rrggbb; floors and walls have none

	Figure Figure // how a mover is drawn
	// Parts is set if the symbol stands for a mover on a cell that is not floor. It has the Char of that cell, and
	// then that of the mover: ".$" for a box on a goal.
	Parts string
}

// A Figure is how a mover looks in a picture.
type Figure int

// The figures. A piece that is not written in the cells is never a Ball.
const (
	Ball Figure = iota
	Block
	LabelledBlock // a block that shows its Char
)

// A Piece is a mover, or a target that is not written in the cells. Row and Col
// are its top-left cell, counted from 0.
type Piece struct {
	Symbol
	Row, Col, Height, Width int
}
