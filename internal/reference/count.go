package reference

import (
	"slices"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
)

// CountPaths returns how many shortest move sequences win a valid puzzle, up to grid.MaxPaths.
func CountPaths(p solver.Puzzle) int {
	if p.Kind.Rules != nil {
		return countByBoards(p.Kind.Rules, p.Board)
	}
	return countByPieces(p)
}

func countByBoards(rules *grid.Rules, start grid.Board) int {
	board := func(cells string) grid.Board {
		b := start
		b.Cells = []byte(cells)
		return b
	}
	follow := func(cells string) []string {
		var next []string
		for _, move := range rules.Moves(board(cells)) {
			next = append(next, string(move.After.Cells))
		}
		return next
	}
	return count(string(start.Cells), follow, func(cells string) bool { return rules.Won(board(cells)) })
}

func countByPieces(p solver.Puzzle) int {
	g := newGame(p)
	follow := func(position int) []int {
		g.setPosition(position)
		before := slices.Clone(g.pieces)
		var next []int
		for dir := range grid.Direction(4) {
			copy(g.pieces, before)
			if p.Kind.Move(p.Board, g.pieces, dir) {
				next = append(next, g.position())
			}
		}
		return next
	}
	won := func(position int) bool {
		g.setPosition(position)
		return p.Kind.Won(p.Board, g.pieces)
	}
	return count(g.position(), follow, won)
}

// count carries the number of ways to each position from level to level, until a level has a win.
func count[Position comparable](start Position, follow func(Position) []Position, won func(Position) bool) int {
	seen := map[Position]bool{}
	level := map[Position]int{start: 1}
	for len(level) > 0 {
		wins := 0
		for position, ways := range level {
			seen[position] = true
			if won(position) {
				wins = min(wins+ways, grid.MaxPaths)
			}
		}
		if wins > 0 {
			return wins
		}
		next := map[Position]int{}
		for from, ways := range level {
			for _, to := range follow(from) {
				if !seen[to] {
					next[to] = min(next[to]+ways, grid.MaxPaths)
				}
			}
		}
		level = next
	}
	return 0
}
