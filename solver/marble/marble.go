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
//
//go:noinline // Inlining would copy its closures, which solver.CheckKindName tells apart by address.
func Kind() *grid.Kind {
	redMarble := grid.Symbol{Char: red, Name: "red marble", Role: grid.Mover, Count: 1, Color: "#e5484d"}
	blueMarble := grid.Symbol{Char: blue, Name: "blue marble", Role: grid.Mover, Count: 1, Color: "#3e7bfa"}
	return &grid.Kind{
		Name:    "marble",
		Letters: "URDL",
		Symbols: []grid.Symbol{
			{Char: empty, Name: "empty", Role: grid.Floor},
			{Char: wall, Name: "wall", Role: grid.Wall},
			{Char: hole, Name: "hole", Role: grid.Target, Count: 1, Color: "#30a46c"},
			redMarble,
			blueMarble,
		},
		MaxSide: 128,
		Judge:   grid.Judge{MinSide: 3, MaxSide: 10, Walled: true},
		Problems: []grid.Problem{
			{Number: 13460, MaxMoves: 10, No: "-1"},
			{Number: 13459, MaxMoves: 10, No: "0", Yes: "1"},
			{Number: 15644, MaxMoves: 10, No: "-1", BeforePath: "\n"},
			{Number: 15653, No: "-1"},
		},
		Pieces:     func(b grid.Board) []grid.Piece { return b.Find(redMarble, blueMarble) },
		Move:       tilt,
		WhyNot:     func(grid.Board, []grid.Piece, string) string { return "the blue marble would drop" },
		Won:        redDropped,
		NewPlanner: func() grid.Planner { return new(planner) },
		Work:       expectedStates,
		Generate:   generate,
		Mirrors:    grid.AllMirrors,
	}
}

// redDropped reports whether the red marble has dropped. A tilt that drops the blue one is not allowed.
func redDropped(b grid.Board, marbles []grid.Piece) bool { return dropped(b, &marbles[0]) }

func expectedStates(b grid.Board) int { return len(b.Cells) * (b.Rows + b.Cols) / 8 }

func dropped(b grid.Board, marble *grid.Piece) bool { return b.At(marble.Row, marble.Col) == hole }

func tilt(b grid.Board, marbles []grid.Piece, dir grid.Direction) bool {
	redMarble, blueMarble := &marbles[0], &marbles[1]
	rollMarble(b, redMarble, blueMarble, dir)
	rollMarble(b, blueMarble, redMarble, dir)
	rollMarble(b, redMarble, blueMarble, dir) // Blue may have been in its way.
	return !dropped(b, blueMarble)
}

// rollMarble moves a marble until it drops, or until the edge, a wall or the other marble stops it.
func rollMarble(b grid.Board, marble, other *grid.Piece, dir grid.Direction) {
	down, right := dir.Delta()
	for !dropped(b, marble) {
		row, col := marble.Row+down, marble.Col+right
		if !b.Contains(row, col) || b.At(row, col) == wall {
			return
		}
		if row == other.Row && col == other.Col && !dropped(b, other) {
			return
		}
		marble.Row, marble.Col = row, col
	}
}
