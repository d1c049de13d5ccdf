// Package draw pictures a puzzle and a path through it, for a terminal or as an SVG,
// animated or still. It knows a kind only by the roles, figures and colours of its symbols.
package draw

import (
	"slices"

	"github.com/puzzleq/puzzleq/solver/grid"
)

// A spot is the top-left cell of a piece.
// It is small, since a path may have millions of moves.
type spot struct{ row, col int16 }

// absent is the spot of a piece that has left the board, or is yet to appear. It is outside any picture.
var absent = spot{row: -10_000, col: -10_000}

func spotOf(piece grid.Piece) spot { return spot{row: int16(piece.Row), col: int16(piece.Col)} }

// A track is a piece as it first appears, and where it is after each number of moves.
type track struct {
	grid.Piece
	spots []spot
}

// A tracker follows pieces from one position to the next.
type tracker struct {
	tracks    []track
	positions int // so far
	capacity  int // the positions to come in all
}

// addInOrder takes a position whose pieces are those of the last, in the same order.
func (t *tracker) addInOrder(pieces []grid.Piece) {
	for i, piece := range pieces {
		if i == len(t.tracks) {
			t.newTrack(piece)
		}
		t.tracks[i].spots = append(t.tracks[i].spots, spotOf(piece))
	}
	t.positions++
}

// addInAnyOrder takes any position. A piece that is where an alike one was has stayed.
// Each of the others has come from one of the alike pieces that are left, or else is new.
func (t *tracker) addInAnyOrder(pieces []grid.Piece) {
	unmatched := map[grid.Piece]int{} // tracks, by their piece at its last spot
	for i := range t.tracks {
		track := &t.tracks[i]
		last := track.spots[t.positions-1]
		piece := track.Piece
		piece.Row, piece.Col = int(last.row), int(last.col)
		unmatched[piece] = i
		track.spots = append(track.spots, absent)
	}
	var moved []grid.Piece
	for _, piece := range pieces {
		if i, stayed := unmatched[piece]; stayed {
			t.tracks[i].spots[t.positions] = spotOf(piece)
		} else {
			moved = append(moved, piece)
		}
	}
	for _, piece := range moved {
		t.trackFor(piece).spots[t.positions] = spotOf(piece)
	}
	t.positions++
}

// trackFor returns a track that a piece can continue in the latest position. It prefers one that was on the board.
func (t *tracker) trackFor(piece grid.Piece) *track {
	var spare *track
	for i := range t.tracks {
		track := &t.tracks[i]
		isAlike := track.Symbol == piece.Symbol && track.Height == piece.Height && track.Width == piece.Width
		if !isAlike || track.spots[t.positions] != absent {
			continue
		}
		if track.spots[t.positions-1] != absent {
			return track
		}
		spare = track
	}
	if spare == nil {
		spare = t.newTrack(piece)
		spare.spots = append(spare.spots, slices.Repeat([]spot{absent}, t.positions+1)...)
	}
	return spare
}

func (t *tracker) newTrack(piece grid.Piece) *track {
	t.tracks = append(t.tracks, track{Piece: piece, spots: make([]spot, 0, t.capacity)})
	return &t.tracks[len(t.tracks)-1]
}
