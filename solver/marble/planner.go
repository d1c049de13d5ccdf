package marble

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/solver/internal/bfs"
)

// A state is red's cell, shifted, beside blue's. The marbles never share a
// cell, which leaves 0 free to stand for every win.
const won bfs.State = 0

type planner struct {
	stops [][4]uint16 // by cell and direction: where a lone marble rests, or the hole
	hole  uint32
	cols  uint32
	shift uint32
}

func (p *planner) Plan(b grid.Board) bfs.Space {
	p.stops = slices.Grow(p.stops[:0], len(b.Cells))[:len(b.Cells)]
	p.hole, p.cols = uint32(bytes.IndexByte(b.Cells, hole)), uint32(b.Cols)
	p.shift = uint32(bits.Len(uint(len(b.Cells))))
	for row := range b.Rows {
		p.fill(b.Cells, row*b.Cols, 1, b.Cols, grid.Left, grid.Right)
	}
	for col := range b.Cols {
		p.fill(b.Cells, col, b.Cols, b.Rows, grid.Up, grid.Down)
	}
	start := bytes.IndexByte(b.Cells, red)<<p.shift | bytes.IndexByte(b.Cells, blue)
	return bfs.Space{Rules: p, Start: bfs.State(start), Goal: won, Size: len(b.Cells) << p.shift}
}

// fill sets the stops along one row or column, working in from both ends.
func (p *planner) fill(cells []byte, first, stride, count int, back, forth grid.Direction) {
	stops, low, high := p.stops[:len(cells)], first, first+(count-1)*stride
	lowStop, highStop := low, high
	for range count {
		lowCell, highCell := cells[low], cells[high]
		if lowCell == hole {
			lowStop = low
		}
		if highCell == hole {
			highStop = high
		}
		stops[low][back&3], stops[high][forth&3] = uint16(lowStop), uint16(highStop)
		low, high = low+stride, high-stride
		if lowCell == wall {
			lowStop = low
		}
		if highCell == wall {
			highStop = high
		}
	}
}

func (p *planner) Expand(from []bfs.Node, to []bfs.Successors) {
	shift, hole := p.shift%32, p.hole
	for i, node := range from {
		state := uint32(node.State)
		red, blue := state>>shift, state&(1<<shift-1)
		redStops, blueStops := &p.stops[red], &p.stops[blue]
		// Marbles that would stop on one cell end side by side, in their old order.
		earlier, later := uint32(1)<<shift, uint32(1)
		if red > blue {
			earlier, later = later, earlier
		}
		tilt := func(dir grid.Direction, stepBack uint32) bfs.State {
			red, blue := uint32(redStops[dir]), uint32(blueStops[dir])
			next := red<<shift | blue
			if red == blue {
				next += stepBack
			}
			if red == hole {
				next = uint32(won)
			}
			if blue == hole {
				next = state
			}
			return bfs.State(next)
		}
		next := &to[i]
		next[grid.Up] = tilt(grid.Up, later*p.cols)
		next[grid.Right] = tilt(grid.Right, -earlier)
		next[grid.Down] = tilt(grid.Down, -earlier*p.cols)
		next[grid.Left] = tilt(grid.Left, later)
	}
}
