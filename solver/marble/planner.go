package marble

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/solver/internal/bfs"
)

// A state is red<<shift | blue, where each is the index of a marble's cell. The
// marbles never share a cell, which leaves 0 free to stand for every win.
const won bfs.State = 0

type planner struct {
	stops [][4]uint16 // by cell and direction: where a lone marble rests, or the hole
	hole  uint32
	cols  uint32
	shift uint32
}

func (p *planner) Plan(b grid.Board) bfs.Space {
	p.stops = slices.Grow(p.stops[:0], len(b.Cells))[:len(b.Cells)]
	p.hole = uint32(bytes.IndexByte(b.Cells, hole))
	p.cols = uint32(b.Cols)
	p.shift = uint32(bits.Len(uint(len(b.Cells))))
	for row := range b.Rows {
		p.setStops(b.Cells, line{first: row * b.Cols, stride: 1, length: b.Cols}, grid.Left, grid.Right)
	}
	for col := range b.Cols {
		p.setStops(b.Cells, line{first: col, stride: b.Cols, length: b.Rows}, grid.Up, grid.Down)
	}
	start := bytes.IndexByte(b.Cells, red)<<p.shift | bytes.IndexByte(b.Cells, blue)
	return bfs.Space{Rules: p, Start: bfs.State(start), Goal: won, Size: len(b.Cells) << p.shift}
}

// A line is the cells of a row or a column.
type line struct{ first, stride, length int }

// setStops sets the stops along a line, in both of its directions. It works in from both ends at once.
func (p *planner) setStops(cells []byte, l line, back, forth grid.Direction) {
	// Slicing to len(cells) and masking the directions let the compiler drop bounds checks.
	stops := p.stops[:len(cells)]
	low, high := l.first, l.first+(l.length-1)*l.stride
	lowStop, highStop := low, high
	for range l.length {
		lowCell, highCell := cells[low], cells[high]
		if lowCell == hole {
			lowStop = low
		}
		if highCell == hole {
			highStop = high
		}
		stops[low][back&3] = uint16(lowStop)
		stops[high][forth&3] = uint16(highStop)
		low += l.stride
		high -= l.stride
		if lowCell == wall {
			lowStop = low
		}
		if highCell == wall {
			highStop = high
		}
	}
}

func (p *planner) Expand(from []bfs.Node, to []bfs.Successors) {
	shift := p.shift % 32 // The remainder spares each shift a check of its range.
	hole := p.hole
	for i, node := range from {
		state := uint32(node.State)
		red, blue := state>>shift, state&(1<<shift-1)
		redStops, blueStops := &p.stops[red], &p.stops[blue]
		// Marbles that would stop on one cell end side by side, in their old order, so the one behind steps back.
		// Adding earlier to a state moves the marble that comes first in reading order to the next cell.
		// Adding later does that for the other marble.
		earlier, later := uint32(1)<<shift, uint32(1)
		if red > blue {
			earlier, later = later, earlier
		}
		// Each case overwrites next, with no early return, so that it compiles without branches.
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
