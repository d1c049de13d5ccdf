// Package draw pictures a puzzle and a path through it, for a terminal or as an
// animated SVG. It knows a kind only by the roles and colours of its symbols.
package draw

import (
	"strings"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
)

// A spot is the top-left cell of a piece.
// It is small, since a path may have millions of moves.
type spot struct{ row, col int16 }

// A track is a piece at its start, and where it is after each number of moves.
type track struct {
	grid.Piece
	spots []spot
}

// A replay is a path that has been played through.
type replay struct {
	solver.Puzzle
	path    string
	won     bool
	tracks  []track
	symbols [256]grid.Symbol // by Char; a mover has the zero Symbol, which is floor
}

func newReplay(p solver.Puzzle, path string) (*replay, error) {
	r := &replay{Puzzle: p, path: path}
	won, err := p.Replay(path, func(pieces []grid.Piece) {
		for i, piece := range pieces {
			if i == len(r.tracks) {
				r.tracks = append(r.tracks, track{Piece: piece, spots: make([]spot, 0, len(path)+1)})
			}
			r.tracks[i].spots = append(r.tracks[i].spots, spot{row: int16(piece.Row), col: int16(piece.Col)})
		}
	})
	if err != nil {
		return nil, err
	}
	r.won = won
	for _, symbol := range p.Kind.Symbols {
		if symbol.Role != grid.Mover {
			r.symbols[symbol.Char] = symbol
		}
	}
	return r, nil
}

// role returns the role of a cell once the movers have left.
func (r *replay) role(row, col int) grid.Role { return r.symbols[r.At(row, col)].Role }

// direction returns the way that a move, counted from 0, goes.
func (r *replay) direction(move int) grid.Direction {
	return grid.Direction(strings.IndexByte(r.Kind.Letters, r.path[move]))
}

// wraps reports whether a move takes a piece off one edge and in at the other,
// which shows as going against the move's direction.
func (r *replay) wraps(t *track, move int) bool {
	down, right := r.direction(move).Delta()
	from, to := t.spots[move], t.spots[move+1]
	progress := int(to.row-from.row)*down + int(to.col-from.col)*right
	return progress < 0
}

// share returns how much of a square of cells has that role, from 0 to 1. Rows
// and columns count squares.
func (r *replay) share(role grid.Role, row, col, side int) float64 {
	found, all := 0, 0
	for line := row * side; line < min((row+1)*side, r.Rows); line++ {
		for _, cell := range r.Row(line)[col*side : min((col+1)*side, r.Cols)] {
			all++
			if r.symbols[cell].Role == role {
				found++
			}
		}
	}
	return float64(found) / float64(all)
}

func divideUp(n, by int) int { return (n + by - 1) / by }
