// Package rectangle is BOJ 16973: slide a rectangle across a grid, a cell at a
// time and never over a wall, until its top-left cell is on the finish.
//
//	0 0 0 0
//	0 1 0 0
//	0 0 0 0
//	1 2 1 1 3 1    Height, width, start and finish, from 1. RRDDLL wins.
package rectangle

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/puzzleq/puzzleq/solver/grid"
)

const (
	empty = '0'
	wall  = '1'
)

// Kind describes the puzzle.
//
//go:noinline // Inlining would copy its closures, which solver.CheckKindName tells apart by address.
func Kind() *grid.Kind {
	return &grid.Kind{
		Name:    "rectangle",
		Letters: "URDL",
		Symbols: []grid.Symbol{
			{Char: empty, Name: "empty", Role: grid.Floor},
			{Char: wall, Name: "wall", Role: grid.Wall},
		},
		Params: []grid.Param{
			{Name: "height", Len: 1},
			{Name: "width", Len: 1},
			{Name: "start", Len: 2},
			{Name: "finish", Len: 2},
		},
		MaxSide:  4096,
		Judge:    grid.Judge{MinSide: 2, MaxSide: 1000, Spaced: true},
		Problems: []grid.Problem{{Number: 16973, No: "-1"}},
		Check:    check,
		Pieces: func(b grid.Board) []grid.Piece {
			start, finish := ends(b)
			return []grid.Piece{start, finish}
		},
		Move:   slide,
		WhyNot: whyNot,
		Won: func(_ grid.Board, pieces []grid.Piece) bool {
			return pieces[0].Row == pieces[1].Row && pieces[0].Col == pieces[1].Col
		},
		NewPlanner: func() grid.Planner { return new(planner) },
		Work:       func(b grid.Board) int { return len(b.Cells) },
		Generate:   generate,
		Longest:    longest,
		Mirrors:    mirrors,

		ParamsWithout: paramsWithout,
	}
}

// ends returns the rectangle at its start, and its outline at the finish.
func ends(b grid.Board) (start, finish grid.Piece) {
	start = grid.Piece{
		Symbol: grid.Symbol{Char: 'R', Name: "rectangle", Role: grid.Mover, Color: "#f76b15"},
		Height: b.Params[0],
		Width:  b.Params[1],
		Row:    b.Params[2] - 1,
		Col:    b.Params[3] - 1,
	}
	finish = grid.Piece{
		Symbol: grid.Symbol{Char: 'F', Name: "finish", Role: grid.Target, Color: "#30a46c"},
		Height: start.Height,
		Width:  start.Width,
		Row:    b.Params[4] - 1,
		Col:    b.Params[5] - 1,
	}
	return start, finish
}

func mirrors(b grid.Board) []grid.Board {
	start, finish := ends(b)
	var images []grid.Board
	for _, symmetry := range grid.Symmetries()[1:] {
		image := symmetry.Board(b)
		from, to := symmetry.Piece(b, start), symmetry.Piece(b, finish)
		image.Params = []int{from.Height, from.Width, from.Row + 1, from.Col + 1, to.Row + 1, to.Col + 1}
		images = append(images, image)
	}
	return images
}

// paramsWithout takes from the rectangle what the band covers of it at its start, and keeps both ends on the grid.
func paramsWithout(b grid.Board, band grid.Band) []int {
	side, axis := b.Rows, 0
	if band.Columns {
		side, axis = b.Cols, 1
	}
	params := slices.Clone(b.Params)
	length, start, finish := &params[axis], &params[2+axis], &params[4+axis]
	*length = max(band.Shift(*start-1+*length)-band.Shift(*start-1), 1)
	last := side - band.Count - *length + 1
	*start = min(band.Shift(*start-1)+1, last)
	*finish = min(band.Shift(*finish-1)+1, last)
	return params
}

func check(b grid.Board) error {
	start, finish := ends(b)
	outside := func(end string, at grid.Piece) error {
		return fmt.Errorf("a %d x %d rectangle at the %s (%d, %d) does not fit inside the %d x %d grid",
			at.Height, at.Width, end, at.Row+1, at.Col+1, b.Rows, b.Cols)
	}
	switch {
	case start.Height < 1 || start.Width < 1:
		return fmt.Errorf("the rectangle is %d x %d; its height and width must be at least 1",
			start.Height, start.Width)
	case !fits(b, &start):
		return outside("start", start)
	case !fits(b, &finish):
		return outside("finish", finish)
	case coversWall(b, &start):
		return fmt.Errorf("the rectangle covers a wall at its start (%d, %d)", start.Row+1, start.Col+1)
	}
	return nil
}

func fits(b grid.Board, at *grid.Piece) bool {
	return b.Contains(at.Row, at.Col) && at.Height <= b.Rows-at.Row && at.Width <= b.Cols-at.Col
}

func coversWall(b grid.Board, at *grid.Piece) bool {
	for row := range at.Height {
		covered := b.Row(at.Row + row)[at.Col : at.Col+at.Width]
		if bytes.IndexByte(covered, wall) >= 0 {
			return true
		}
	}
	return false
}

func slide(b grid.Board, pieces []grid.Piece, dir grid.Direction) bool {
	down, right := dir.Delta()
	at := &pieces[0]
	at.Row, at.Col = at.Row+down, at.Col+right
	return fits(b, at) && !coversWall(b, at)
}

func whyNot(b grid.Board, pieces []grid.Piece, _ string) string {
	if !fits(b, &pieces[0]) {
		return "the rectangle would leave the grid"
	}
	return "the rectangle would cover a wall"
}
