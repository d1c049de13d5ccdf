// Package pacman is BOJ 11451: one joystick steers two Pac-Men, and they must
// end a move on the same cell.
//
//	P.PX    Both step the same way; one that faces a wall stays put.
//	.G..    The board wraps at its edges, and neither may step on a ghost.
//	....    EE wins.
package pacman

import "github.com/puzzleq/puzzleq/solver/grid"

const (
	empty  = '.'
	wall   = 'X'
	ghost  = 'G'
	pacman = 'P'
)

// Kind describes the puzzle.
//
//go:noinline // Inlining would copy its closures, which solver.CheckKindName tells apart by address.
func Kind() *grid.Kind {
	mover := grid.Symbol{Char: pacman, Name: "Pac-Man", Role: grid.Mover, Count: 2, Color: "#f5b700"}
	return &grid.Kind{
		Name:    "pacman",
		Letters: "NESW",
		Symbols: []grid.Symbol{
			{Char: empty, Name: "empty", Role: grid.Floor},
			{Char: wall, Name: "wall", Role: grid.Wall},
			{Char: ghost, Name: "ghost", Role: grid.Hazard, Color: "#d6409f"},
			mover,
		},
		MaxSide:    180,
		Judge:      grid.Judge{MinSide: 2, MaxSide: 50, Counted: true},
		Problems:   []grid.Problem{{Number: 11451, No: "IMPOSSIBLE", BeforePath: " "}},
		Pieces:     func(b grid.Board) []grid.Piece { return b.Find(mover) },
		Move:       steer,
		WhyNot:     func(grid.Board, []grid.Piece, string) string { return "a Pac-Man would step on a ghost" },
		Won:        func(_ grid.Board, both []grid.Piece) bool { return both[0] == both[1] },
		NewPlanner: func() grid.Planner { return new(planner) },
		Work:       pairs,
		Generate:   generate,
		Longest:    longest,
		Mirrors:    grid.AllMirrors,
	}
}

// pairs returns about how many ways there are to place the two Pac-Men.
func pairs(b grid.Board) int {
	open := b.Count(empty) + 2
	return open * open / 2
}

// steer steps both Pac-Men, and reports whether both stayed clear of the ghosts.
func steer(b grid.Board, both []grid.Piece, dir grid.Direction) bool {
	down, right := dir.Delta()
	allowed := true
	for i := range both {
		piece := &both[i]
		row := (piece.Row + down + b.Rows) % b.Rows
		col := (piece.Col + right + b.Cols) % b.Cols
		cell := b.At(row, col)
		if cell == wall {
			continue
		}
		piece.Row, piece.Col = row, col
		if cell == ghost {
			allowed = false
		}
	}
	return allowed
}
