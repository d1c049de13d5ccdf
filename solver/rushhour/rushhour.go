// Package rushhour is Rush Hour: slide vehicles along their own axes until the red car touches the right edge.
//
//	ooBo
//	AABo    A is the red car. A move slides one vehicle any distance.
//	oooo    B+2 A+2 wins: plus is right or down.
//	xooo
package rushhour

import (
	"errors"
	"fmt"

	"github.com/puzzleq/puzzleq/solver/grid"
)

const (
	empty = 'o'
	wall  = 'x'
	red   = 'A'

	minSide = 4
	maxSide = 8
)

// Kind describes the puzzle.
func Kind() *grid.Kind {
	symbols := []grid.Symbol{
		{Char: empty, Name: "empty", Role: grid.Floor},
		{Char: wall, Name: "wall", Role: grid.Wall},
	}
	for letter := byte(red); letter <= 'Z'; letter++ {
		symbols = append(symbols, symbolOf(letter))
	}
	return &grid.Kind{
		Name:      "rushhour",
		Symbols:   symbols,
		MaxSide:   maxSide,
		Check:     check,
		Rules:     &grid.Rules{Moves: slides, Won: redIsOut, NewFast: newFastRules},
		WhyNot:    whyNot,
		Pieces:    pieces,
		Generate:  generate,
		UsualSide: 6,
		Work:      expectedStates,
		Vary:      vary,
		Tidy:      relabel,
		Mirrors:   upsideDown,
		ReadText:  readText,
		WriteText: writeText,
	}
}

var otherColors = []string{
	"#3e7bfa", "#30a46c", "#f5b700", "#8e6fe0", "#12a5b8", "#d98a3d", "#8fb339", "#7ea8d9", "#b08968", "#a0a8c0",
}

func symbolOf(letter byte) grid.Symbol {
	symbol := grid.Symbol{Char: letter, Name: "red car", Role: grid.Mover, Color: "#e5484d", Figure: grid.LabelledBlock}
	if letter != red {
		symbol.Name = "vehicle"
		symbol.Color = otherColors[int(letter-red-1)%len(otherColors)]
	}
	return symbol
}

func expectedStates(b grid.Board) int { return 1 << (2 * b.Rows) * 16 }

// A vehicle is the smallest rectangle around the cells that have its letter.
type vehicle struct {
	letter                  byte
	row, col, height, width int
}

func isVehicle(cell byte) bool { return red <= cell && cell <= 'Z' }

func (v vehicle) isHorizontal() bool { return v.height == 1 }

// vehiclesOn returns the vehicles in the order of their letters, so the red car of a valid board is first.
func vehiclesOn(b grid.Board) []vehicle {
	var byLetter ['Z' - red + 1]vehicle
	for at, cell := range b.Cells {
		if !isVehicle(cell) {
			continue
		}
		v := &byLetter[cell-red]
		row, col := at/b.Cols, at%b.Cols
		if v.letter == 0 {
			*v = vehicle{letter: cell, row: row, col: col}
		}
		right := max(v.col+v.width, col+1)
		v.col = min(v.col, col)
		v.width = right - v.col
		v.height = row + 1 - v.row
	}
	var vehicles []vehicle
	for _, v := range byLetter {
		if v.letter != 0 {
			vehicles = append(vehicles, v)
		}
	}
	return vehicles
}

func check(b grid.Board) error {
	if err := checkSize(b.Rows, b.Cols); err != nil {
		return err
	}
	if b.Count(red) == 0 {
		return errors.New("the board has no A (red car)")
	}
	vehicles := vehiclesOn(b)
	for _, v := range vehicles {
		cells := b.Count(v.letter)
		if cells == 1 {
			return fmt.Errorf("vehicle %c in row %d, column %d has only one cell", v.letter, v.row+1, v.col+1)
		}
		if min(v.height, v.width) > 1 || cells != v.height*v.width {
			return fmt.Errorf("the cells of vehicle %c are not one straight line", v.letter)
		}
	}
	if !vehicles[0].isHorizontal() {
		return errors.New("the red car A must be horizontal")
	}
	return nil
}

func checkSize(rows, cols int) error {
	if rows != cols || rows < minSide || rows > maxSide {
		return fmt.Errorf("a rushhour board is square, from %d x %[1]d to %d x %[2]d, not %d x %d",
			minSide, maxSide, rows, cols)
	}
	return nil
}

// pieces returns the vehicles, and then the place where the red car must go.
func pieces(b grid.Board) []grid.Piece {
	var all []grid.Piece
	for _, v := range vehiclesOn(b) {
		piece := grid.Piece{Symbol: symbolOf(v.letter), Row: v.row, Col: v.col, Height: v.height, Width: v.width}
		all = append(all, piece)
	}
	exit := all[0]
	exit.Symbol = grid.Symbol{Char: '=', Name: "exit", Role: grid.Target, Color: exit.Color}
	exit.Col = b.Cols - exit.Width
	return append(all, exit)
}

func redIsOut(b grid.Board) bool {
	car := vehiclesOn(b)[0]
	return car.col+car.width == b.Cols
}

func slides(b grid.Board) []grid.Move {
	var moves []grid.Move
	for _, v := range vehiclesOn(b) {
		without := b.Clone()
		v.paint(without, empty)
		for _, step := range []int{-1, 1} {
			for distance := step; v.moved(distance).fits(without); distance += step {
				after := without.Clone()
				v.moved(distance).paint(after, v.letter)
				moves = append(moves, grid.Move{Name: moveName(v.letter, distance), After: after})
			}
		}
	}
	return moves
}

func moveName(letter byte, distance int) string { return fmt.Sprintf("%c%+d", letter, distance) }

func (v vehicle) moved(distance int) vehicle {
	if v.isHorizontal() {
		v.col += distance
	} else {
		v.row += distance
	}
	return v
}

// cell returns the row and column of the vehicle's nth cell.
func (v vehicle) cell(n int) (row, col int) { return v.row + n/v.width, v.col + n%v.width }

func (v vehicle) length() int { return v.height * v.width }

// fits reports whether the vehicle would cover only empty cells.
func (v vehicle) fits(b grid.Board) bool {
	for n := range v.length() {
		row, col := v.cell(n)
		if !b.Contains(row, col) || b.At(row, col) != empty {
			return false
		}
	}
	return true
}

func (v vehicle) paint(b grid.Board, cell byte) {
	for n := range v.length() {
		row, col := v.cell(n)
		b.Row(row)[col] = cell
	}
}
