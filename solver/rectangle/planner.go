package rectangle

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/solver/internal/bfs"
)

// A state is the row of the rectangle's top-left cell plus 1, shifted, beside
// its column. That leaves a spare row above and below the grid and a spare
// column after each row, which are barred, so a move needs no edge check.
type planner struct {
	lattice  bfs.Lattice
	shift    uint32
	row, col int // of the finish state
}

func (p *planner) Plan(b grid.Board) bfs.Space {
	start, finish := ends(b)
	if coversWall(b, &finish) {
		return bfs.Space{}
	}
	p.shift = uint32(max(6, bits.Len(uint(b.Cols))))
	p.row, p.col = finish.Row+1, finish.Col
	size, stride := (b.Rows+2)<<p.shift, 1<<p.shift
	barred := slices.Grow(p.lattice.Barred[:0], size/64+1)[:size/64+1] // widen reads a word ahead
	for i := range barred {
		barred[i] = math.MaxUint64
	}
	for row := range b.Rows {
		packRow(barred[(row+1)*stride/64:], b.Row(row))
	}
	widen(barred, start.Width, 1)
	widen(barred, start.Height, stride)
	p.lattice = bfs.Lattice{Stride: bfs.State(stride), Barred: barred}
	state := func(at grid.Piece) bfs.State { return bfs.State((at.Row+1)<<p.shift | at.Col) }
	return bfs.Space{Rules: &p.lattice, Start: state(start), Goal: state(finish), Size: size, Guide: p, Patience: len(b.Cells) / 3}
}

// packRow sets a bit for each wall, and for each place past the row's end. The
// symbols differ in their lowest bit, and one multiplication gathers eight of those.
func packRow(barred []uint64, cells []byte) {
	const lowBits, gather = 0x0101010101010101, 0x0102040810204080
	for word := range (len(cells) + 63) / 64 {
		rest := cells[word*64:]
		if len(rest) < 64 {
			padded := [64]byte([]byte(solidRow))
			copy(padded[:], rest)
			rest = padded[:]
		}
		block := (*[64]byte)(rest)
		eight := func(at int) uint64 { return binary.LittleEndian.Uint64(block[at:]) & lowBits * gather >> 56 << at }
		barred[word] = eight(0) | eight(8) | eight(16) | eight(24) | eight(32) | eight(40) | eight(48) | eight(56)
	}
}

const solidRow = "1111111111111111111111111111111111111111111111111111111111111111"

// widen also bars each state that has a barred one among the length states from
// it, stride apart. Each pass doubles the length that has been covered.
func widen(barred []uint64, length, stride int) {
	for covered := 1; covered < length; {
		step := min(covered, length-covered)
		ahead, offset := barred[step*stride/64:], uint(step*stride%64)
		for i := range len(ahead) - 1 { // the states past this are too near the bottom, and barred already
			barred[i] |= ahead[i]>>offset | ahead[i+1]<<1<<(63-offset)
		}
		covered += step
	}
}

// Bound is the distance to the finish if there were no walls.
func (p *planner) Bound(state bfs.State) int {
	shift := p.shift % 32
	rows, cols := int(state>>shift)-p.row, int(state&(1<<shift-1))-p.col
	return max(rows, -rows) + max(cols, -cols)
}
