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
// the higher number, shifted, beside the lower, and 0 stands for every merge.
const (
	merged  bfs.State = 0
	haunted           = math.MaxUint16 // in place of a number: a ghost's cell
	blocked           = haunted - 1    // in place of a number: a wall
)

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
	p.number(b)
	p.shift = uint32(bits.Len(uint(len(p.places))))
	p.steps = slices.Grow(p.steps[:0], len(p.places))
	for number, at := range p.places {
		step := func(row, col int) uint16 {
			if next := p.numbers[row*b.Cols+col]; next != blocked {
				return next
			}
			return uint16(number)
		}
		row, col := int(at.row), int(at.col)
		p.steps = append(p.steps, [4]uint16{
			grid.Up:    step(wrap(row-1, b.Rows), col),
			grid.Right: step(row, wrap(col+1, b.Cols)),
			grid.Down:  step(wrap(row+1, b.Rows), col),
			grid.Left:  step(row, wrap(col-1, b.Cols)),
		})
	}
	low, high := p.numbers[bytes.IndexByte(b.Cells, pacman)], p.numbers[bytes.LastIndexByte(b.Cells, pacman)]
	return bfs.Space{
		Rules: p, Start: bfs.State(high)<<p.shift | bfs.State(low), Goal: merged, Size: len(p.places) << p.shift,
		Guide: p, Patience: pairs(b) / 32,
	}
}

func (p *planner) number(b grid.Board) {
	p.numbers, p.places = p.numbers[:0], p.places[:0]
	for row := range b.Rows {
		for col, cell := range b.Row(row) {
			switch cell {
			case wall:
				p.numbers = append(p.numbers, blocked)
			case ghost:
				p.numbers = append(p.numbers, haunted)
			default:
				p.numbers = append(p.numbers, uint16(len(p.places)))
				p.places = append(p.places, place{int16(row), int16(col)})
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
	shift := p.shift % 32
	for i, node := range from {
		state := node.State
		one, other := &p.steps[state>>shift], &p.steps[state&(1<<shift-1)]
		steer := func(dir grid.Direction) bfs.State {
			a, b := bfs.State(one[dir]), bfs.State(other[dir])
			high, low := max(a, b), min(a, b)
			next := high<<shift | low
			if high == low {
				next = merged
			}
			if high == haunted {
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
	rows, cols := int(high.row-low.row), int(high.col-low.col)
	cols = max(cols, -cols)
	return min(rows, p.rows-rows) + min(cols, p.cols-cols)
}
