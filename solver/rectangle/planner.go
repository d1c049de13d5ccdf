package rectangle

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/solver/internal/bfs"
)

// A state is the row of the rectangle's top-left cell plus 1, shifted, beside
// its column. That leaves a spare row above and below the grid and a spare
// column after each row, where nothing fits, so a move needs no edge check.
type planner struct {
	free     []uint64 // a bit per state: the rectangle fits there
	shift    uint32
	row, col int // of the finish state
}

func (p *planner) Plan(b grid.Board) bfs.Space {
	start, finish := ends(b)
	p.shift = uint32(max(6, bits.Len(uint(b.Cols))))
	p.row, p.col = finish.Row+1, finish.Col
	size, rowWords := (b.Rows+2)<<p.shift, 1<<p.shift/64
	p.free = slices.Grow(p.free[:0], size/64+1)[:size/64+1]
	clear(p.free)
	// If the finish is walled in, nothing is marked free, and the search ends at once.
	if !coversWall(b, &finish) {
		for row := range b.Rows {
			packRow(p.free[(row+1)*rowWords:], b.Row(row))
		}
		p.erode(start.Width, 1)
		p.erode(start.Height, 1<<p.shift)
	}
	state := func(at grid.Piece) bfs.State { return bfs.State((at.Row+1)<<p.shift | at.Col) }
	return bfs.Space{
		Rules: p, Start: state(start), Goal: state(finish), Size: size,
		Guide: p, Patience: len(b.Cells) / 32,
	}
}

// packRow sets a bit for each empty cell. The two symbols differ in their
// lowest bit, and one multiplication gathers that from eight cells.
func packRow(free []uint64, cells []byte) {
	const lowBits, gather = 0x0101010101010101, 0x0102040810204080
	for word := 0; len(cells) > 0; word++ {
		var packed uint64
		col := 0
		for ; col < 64 && len(cells) >= 8; col, cells = col+8, cells[8:] {
			packed |= ^binary.LittleEndian.Uint64(cells) & lowBits * gather >> 56 << (col & 63)
		}
		for ; col < 64 && len(cells) > 0; col, cells = col+1, cells[1:] {
			packed |= uint64(^cells[0]&1) << (col & 63)
		}
		free[word] = packed
	}
}

// erode keeps the bits that start a run of length free bits, stride apart. Each
// pass doubles the length that has been checked.
func (p *planner) erode(length, stride int) {
	for checked := 1; checked < length; {
		step := min(checked, length-checked)
		ahead, offset := p.free[step*stride/64:], uint(step*stride%64)
		free := p.free[:len(ahead)-1]
		for i := range free {
			free[i] &= ahead[i]>>offset | ahead[i+1]<<1<<(63-offset)
		}
		clear(p.free[len(free):])
		checked += step
	}
}

func (p *planner) Expand(from []bfs.Node, to []bfs.Successors) {
	free, stride := p.free, bfs.State(1)<<(p.shift%32)
	for i, node := range from {
		slide := func(next bfs.State) bfs.State {
			if free[next/64]>>(next%64)&1 == 0 {
				return node.State
			}
			return next
		}
		next := &to[i]
		next[grid.Up] = slide(node.State - stride)
		next[grid.Right] = slide(node.State + 1)
		next[grid.Down] = slide(node.State + stride)
		next[grid.Left] = slide(node.State - 1)
	}
}

// Bound is the distance to the finish if there were no walls.
func (p *planner) Bound(state bfs.State) int {
	shift := p.shift % 32
	rows, cols := int(state>>shift)-p.row, int(state&(1<<shift-1))-p.col
	return max(rows, -rows) + max(cols, -cols)
}
