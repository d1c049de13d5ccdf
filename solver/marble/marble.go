// Package marble is BOJ 13460: tilt a board so that the red marble drops into
// the hole and the blue one does not.
//
//	######
//	#R..B#    Both marbles roll until a wall, the edge or the other stops them.
//	#.##.#    One that reaches the hole drops out at once.
//	#..O.#    DR wins.
//	######
package marble

import "github.com/puzzleq/puzzleq/solver/grid"

const (
	empty = '.'
	wall  = '#'
	hole  = 'O'
	red   = 'R'
	blue  = 'B'
)

// Kind describes the puzzle.
func Kind() *grid.Kind {
	marbles := []grid.Symbol{
		{Char: red, Name: "red marble", Role: grid.Mover, Count: 1, Color: "#e5484d"},
		{Char: blue, Name: "blue marble", Role: grid.Mover, Count: 1, Color: "#3e7bfa"},
	}
	return &grid.Kind{
		Name:    "marble",
		Letters: "URDL",
		Symbols: append([]grid.Symbol{
			{Char: empty, Name: "empty", Role: grid.Floor},
			{Char: wall, Name: "wall", Role: grid.Wall},
			{Char: hole, Name: "hole", Role: grid.Target, Count: 1, Color: "#30a46c"},
		}, marbles...),
		MaxSide: 128,
		Judge:   grid.Judge{MinSide: 3, MaxSide: 10},
		Problems: []grid.Problem{
			{Number: 13460, MaxMoves: 10, No: "-1"},
			{Number: 13459, MaxMoves: 10, No: "0", Yes: "1"},
			{Number: 15644, MaxMoves: 10, No: "-1", BeforePath: "\n"},
			{Number: 15653, No: "-1"},
		},
		Pieces:     func(b grid.Board) []grid.Piece { return b.Find(marbles...) },
		Move:       tilt,
		Won:        func(b grid.Board, marbles []grid.Piece) bool { return dropped(b, &marbles[0]) },
		NewPlanner: func() grid.Planner { return new(planner) },
		Work:       func(b grid.Board) int { return len(b.Cells) * (b.Rows + b.Cols) / 8 },
		Generate:   generate,
	}
}

func dropped(b grid.Board, marble *grid.Piece) bool { return b.At(marble.Row, marble.Col) == hole }

func tilt(b grid.Board, marbles []grid.Piece, dir grid.Direction) bool {
	down, right := dir.Delta()
	roll := func(marble, other *grid.Piece) {
		for !dropped(b, marble) {
			row, col := marble.Row+down, marble.Col+right
			if !b.Contains(row, col) || b.At(row, col) == wall ||
				row == other.Row && col == other.Col && !dropped(b, other) {
				return
			}
			marble.Row, marble.Col = row, col
		}
	}
	red, blue := &marbles[0], &marbles[1]
	roll(red, blue)
	roll(blue, red)
	roll(red, blue) // blue may have been in its way
	return !dropped(b, blue)
}
