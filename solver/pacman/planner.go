package pacman

import (
	"bytes"
	"math"
	"math/bits"
	"slices"

	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/solver/internal/bfs"
)

// Only the open cells are numbered. The two Pac-Men are alike, so a state is
// high<<shift | low, for the higher and the lower of their numbers.
const merged bfs.State = 0 // stands for every state with both on one cell

// These stand in place of a number, for the cells that are not open.
const (
	ghostNumber = math.MaxUint16
	wallNumber  = ghostNumber - 1
)

// The bound is given up once the search has visited one in patienceShare of the states.
const patienceShare = 32

type place struct{ row, col int16 }

type planner struct {
	numbers    []uint16    // by cell
	places     []place     // by number
	steps      [][4]uint16 // by number and direction: the number stepped onto
	rows, cols int
	shift      uint32
}

func (p *planner) Plan(b grid.Board) bfs.Space {
	p.rows, p.cols = b.Rows, b.Cols
	p.numberCells(b)
	p.shift = uint32(bits.Len(uint(len(p.places))))
	p.steps = slices.Grow(p.steps[:0], len(p.places))
	for number, at := range p.places {
		step := func(row, col int) uint16 {
			next := p.numbers[row*b.Cols+col]
			if next == wallNumber {
				return uint16(number)
			}
			return next
		}
		row, col := int(at.row), int(at.col)
		p.steps = append(p.steps, [4]uint16{
			grid.Up:    step(wrap(row-1, b.Rows), col),
			grid.Right: step(row, wrap(col+1, b.Cols)),
			grid.Down:  step(wrap(row+1, b.Rows), col),
			grid.Left:  step(row, wrap(col-1, b.Cols)),
		})
	}
	low := p.numbers[bytes.IndexByte(b.Cells, pacman)]
	high := p.numbers[bytes.LastIndexByte(b.Cells, pacman)]
	return bfs.Space{
		Rules:    p,
		Start:    bfs.State(high)<<p.shift | bfs.State(low),
		Goal:     merged,
		Size:     len(p.places) << p.shift,
		Guide:    p,
		Patience: pairs(b) / patienceShare,
	}
}

// numberCells numbers the open cells in reading order.
func (p *planner) numberCells(b grid.Board) {
	p.numbers = p.numbers[:0]
	p.places = p.places[:0]
	for row := range b.Rows {
		for col, cell := range b.Row(row) {
			switch cell {
			case wall:
				p.numbers = append(p.numbers, wallNumber)
			case ghost:
				p.numbers = append(p.numbers, ghostNumber)
			default:
				p.numbers = append(p.numbers, uint16(len(p.places)))
				p.places = append(p.places, place{row: int16(row), col: int16(col)})
			}
		}
	}
}

// wrap brings back an index that is at most one step off the board.
func wrap(index, size int) int {
	switch index {
	case -1:
		return size - 1
	case size:
		return 0
	}
	return index
}

func (p *planner) Expand(from []bfs.Node, to []bfs.Successors) {
	shift := p.shift % 32 // The remainder spares each shift a check of its range.
	for i, node := range from {
		state := node.State
		one, other := &p.steps[state>>shift], &p.steps[state&(1<<shift-1)]
		// Each case overwrites next, with no early return, so that it compiles without branches.
		steer := func(dir grid.Direction) bfs.State {
			a, b := bfs.State(one[dir]), bfs.State(other[dir])
			high, low := max(a, b), min(a, b)
			next := high<<shift | low
			if high == low {
				next = merged
			}
			if high == ghostNumber {
				next = state
			}
			return next
		}
		next := &to[i]
		next[grid.Up] = steer(grid.Up)
		next[grid.Right] = steer(grid.Right)
		next[grid.Down] = steer(grid.Down)
		next[grid.Left] = steer(grid.Left)
	}
}

// Bound is the distance between the two around the wrapping board. A move
// changes it only when just one of them steps, and then by at most 1.
func (p *planner) Bound(state bfs.State) int {
	shift := p.shift % 32
	high, low := p.places[state>>shift], p.places[state&(1<<shift-1)]
	rows := int(high.row - low.row) // The higher number is never on an earlier row.
	cols := int(high.col - low.col)
	cols = max(cols, -cols)
	return min(rows, p.rows-rows) + min(cols, p.cols-cols)
}
