package draw

import (
	"slices"
	"strings"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
)

// A replay is a path that has been played through.
type replay struct {
	solver.Puzzle
	path   string
	moves  int
	words  []string // the moves, unless each is a letter
	won    bool
	tracks []track
	ground [256]grid.Symbol // by Char: what is left of a cell without its mover; the zero Symbol is floor
}

func newReplay(p solver.Puzzle, path string) (*replay, error) {
	t := tracker{capacity: grid.CountMoves(path) + 1}
	add := t.addInOrder
	if p.Kind != nil && p.Kind.Rules != nil {
		add = t.addInAnyOrder
	}
	won, err := p.Replay(path, add)
	if err != nil {
		return nil, err
	}
	r := &replay{Puzzle: p, path: path, moves: t.positions - 1, won: won, tracks: t.tracks}
	if p.Kind.Letters == "" {
		r.words = slices.Collect(p.Kind.SplitPath(path))
	}
	for _, symbol := range p.Kind.Symbols {
		if symbol.Role != grid.Mover {
			r.ground[symbol.Char] = symbol
		}
	}
	for _, symbol := range p.Kind.Symbols {
		if symbol.Parts != "" {
			r.ground[symbol.Char] = r.ground[symbol.Parts[0]]
		}
	}
	return r, nil
}

// spell returns a part of the path, by moves that are counted from 0.
func (r *replay) spell(from, to int) string {
	if r.Kind.Letters == "" {
		return r.Kind.JoinPath(r.words[from:to])
	}
	return r.path[from:to]
}

// role returns the role of a cell once the movers have left.
func (r *replay) role(row, col int) grid.Role { return r.ground[r.At(row, col)].Role }

// direction returns the way that a move, counted from 0, takes a piece.
// It reports false for a piece that stays, or that goes along no row or column.
func (r *replay) direction(t *track, move int) (grid.Direction, bool) {
	from, to := t.spots[move], t.spots[move+1]
	switch {
	case from == to || t.jumps(move):
		return 0, false
	case r.Kind.Rules == nil: // The piece may wrap around, so only the letter can tell.
		return grid.Direction(strings.IndexByte(r.Kind.Letters, r.path[move])), true
	case from.row != to.row && from.col != to.col:
		return 0, false
	case to.row < from.row:
		return grid.Up, true
	case to.row > from.row:
		return grid.Down, true
	case to.col < from.col:
		return grid.Left, true
	}
	return grid.Right, true
}

// jumps reports whether a move makes a piece appear or disappear.
func (t *track) jumps(move int) bool { return (t.spots[move] == absent) != (t.spots[move+1] == absent) }

// wraps reports whether a move takes a piece off one edge and in at the other,
// which shows as going against the move's direction.
func (r *replay) wraps(t *track, move int) bool {
	dir, ok := r.direction(t, move)
	down, right := dir.Delta()
	from, to := t.spots[move], t.spots[move+1]
	progress := int(to.row-from.row)*down + int(to.col-from.col)*right
	return ok && progress < 0
}

// hasTrail reports whether a picture shows where a mover has been. Among many movers, that would only confuse.
func (r *replay) hasTrail(index int) bool {
	return r.Kind.Rules == nil || index == 0 && r.tracks[0].Figure == grid.Ball && r.tracks[0].Role == grid.Mover
}

// share returns how much of a square of cells has ground that passes a test, from 0 to 1. Rows
// and columns count squares.
func (r *replay) share(test func(*grid.Symbol) bool, row, col, side int) float64 {
	found, all := 0, 0
	for line := row * side; line < min((row+1)*side, r.Rows); line++ {
		for _, cell := range r.Row(line)[col*side : min((col+1)*side, r.Cols)] {
			all++
			if test(&r.ground[cell]) {
				found++
			}
		}
	}
	return float64(found) / float64(all)
}

func hasRole(role grid.Role) func(*grid.Symbol) bool {
	return func(symbol *grid.Symbol) bool { return symbol.Role == role }
}

func divideUp(n, by int) int { return (n + by - 1) / by }
