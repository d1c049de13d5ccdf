package rectangle

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/solver/internal/bfs"
)

// The bound is given up once the search has visited one in patienceShare of the cells.
const patienceShare = 3

// A planner's state is (row+1)<<shift | col, for the rectangle's top-left cell. That leaves a spare row above and
// below the grid, and a spare column after each row. Those states are barred, so a move needs no check for the edge.
type planner struct {
	lattice bfs.Lattice
	shift   uint32
}

func (p *planner) Plan(b grid.Board) bfs.Space {
	start, finish := ends(b)
	if coversWall(b, &finish) {
		return bfs.Space{}
	}
	p.shift = uint32(max(6, bits.Len(uint(b.Cols)))) // A row is a whole number of 64-bit words.
	stride := 1 << p.shift
	size := (b.Rows + 2) * stride

	// Bar all but the empty cells, and then every state from which the rectangle would reach a barred one.
	words := size/64 + 1 // extendBarred reads a word ahead.
	barred := slices.Grow(p.lattice.Barred[:0], words)[:words]
	for i := range barred {
		barred[i] = math.MaxUint64
	}
	for row := range b.Rows {
		packRow(barred[(row+1)*stride/64:], b.Row(row))
	}
	extendBarred(barred, start.Width, 1)
	extendBarred(barred, start.Height, stride)

	p.lattice = bfs.Lattice{Stride: bfs.State(stride), Barred: barred, Goal: p.state(&finish)}
	return bfs.Space{
		Rules:    &p.lattice,
		Start:    p.state(&start),
		Goal:     p.lattice.Goal,
		Size:     size,
		Guide:    &p.lattice,
		Patience: len(b.Cells) / patienceShare,
	}
}

func (p *planner) state(at *grid.Piece) bfs.State { return bfs.State((at.Row+1)<<p.shift | at.Col) }

// wallBlock is a word's worth of walls.
const wallBlock = "1111111111111111111111111111111111111111111111111111111111111111"

// packRow sets a bit for each wall, and for each place past the row's end.
func packRow(barred []uint64, cells []byte) {
	for word := range (len(cells) + 63) / 64 {
		rest := cells[word*64:]
		if len(rest) < 64 {
			padded := [64]byte([]byte(wallBlock))
			copy(padded[:], rest)
			rest = padded[:]
		}
		block := (*[64]byte)(rest)
		barred[word] = packEight(block, 0) | packEight(block, 8) | packEight(block, 16) | packEight(block, 24) |
			packEight(block, 32) | packEight(block, 40) | packEight(block, 48) | packEight(block, 56)
	}
}

// packEight returns the bits of eight cells from at on, in their place in the block's word. A wall and
// an empty cell differ in their lowest bit, and one multiplication gathers eight of those in the top byte.
func packEight(block *[64]byte, at int) uint64 {
	const (
		lowBits = 0x0101010101010101
		gather  = 0x0102040810204080
	)
	walls := binary.LittleEndian.Uint64(block[at:]) & lowBits
	return (walls * gather >> 56) << at
}

// extendBarred also bars each state that has a barred one among the length states
// from it, stride apart. Each pass doubles the length that has been covered.
func extendBarred(barred []uint64, length, stride int) {
	for covered := 1; covered < length; {
		step := min(covered, length-covered)
		ahead := barred[step*stride/64:]
		offset := uint(step * stride % 64)
		// The words that this loop leaves out are too near the bottom, and barred already.
		for i := range len(ahead) - 1 {
			// The second word is shifted by 64-offset in two steps, since a shift under 64 needs no range check.
			barred[i] |= ahead[i]>>offset | ahead[i+1]<<1<<(63-offset)
		}
		covered += step
	}
}
