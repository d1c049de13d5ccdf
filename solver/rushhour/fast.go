package rushhour

import (
	"bytes"
	"math/bits"

	"github.com/puzzleq/puzzleq/solver/grid"
)

// A state has four bits for each vehicle, the red car first. They are its offset: how far it is from the left or the
// top edge. A set of cells is a word with a byte for each row.
const (
	offsetBits      = 4
	offsetMask      = 1<<offsetBits - 1
	vehiclesPerWord = 64 / offsetBits
	everyCell       = ^uint64(0)
)

// These are the two ways that a vehicle can go.
const (
	back = iota
	forward
)

// cellsByOffset has a set of cells for each offset of a vehicle.
type cellsByOffset [1 << offsetBits]uint64

// A lane is where one vehicle can be.
type lane struct {
	letter byte
	covers cellsByOffset
	enters [2]cellsByOffset // the cell that a step each way needs; at an edge it is everyCell, which is never free
}

type fastRules struct {
	lanes  []lane
	walls  uint64
	ahead  cellsByOffset // those between the red car and the right edge
	isShut bool          // a wall, or a vehicle along the same row, is in the red car's way
	next   grid.State
}

func newFastRules() grid.FastRules { return new(fastRules) }

func (f *fastRules) Start(b grid.Board) grid.State {
	vehicles := vehiclesOn(b)
	f.lanes = f.lanes[:0]
	f.next = make(grid.State, (len(vehicles)+vehiclesPerWord-1)/vehiclesPerWord)
	start := make(grid.State, len(f.next))
	for i, v := range vehicles {
		offset := v.row
		if v.isHorizontal() {
			offset = v.col
		}
		f.lanes = append(f.lanes, laneOf(v.moved(-offset), b.Rows))
		start[i/vehiclesPerWord] |= uint64(offset) << (i % vehiclesPerWord * offsetBits)
	}
	f.walls = 0
	for _, at := range b.Find(grid.Symbol{Char: wall}) {
		f.walls |= 1 << (at.Row*maxSide + at.Col)
	}
	f.ahead = cellsByOffset{}
	for offset := b.Cols - vehicles[0].width - 1; offset >= 0; offset-- {
		f.ahead[offset] = f.ahead[offset+1] | f.lanes[0].enters[forward][offset]
	}
	f.isShut = isShut(b, vehicles)
	return start
}

// laneOf takes a vehicle that is at the left or the top edge.
func laneOf(v vehicle, side int) lane {
	l := lane{letter: v.letter}
	last := side - v.length()
	for offset := range last + 1 {
		for n := range v.length() {
			row, col := v.moved(offset).cell(n)
			l.covers[offset] |= 1 << (row*maxSide + col)
		}
	}
	for offset := range last {
		l.enters[forward][offset] = l.covers[offset+1] &^ l.covers[offset]
		l.enters[back][offset+1] = l.covers[offset] &^ l.covers[offset+1]
	}
	l.enters[back][0] = everyCell
	l.enters[forward][last] = everyCell
	return l
}

func isShut(b grid.Board, vehicles []vehicle) bool {
	car := vehicles[0]
	for _, v := range vehicles {
		if v.isHorizontal() && v.row == car.row && v.col > car.col {
			return true
		}
	}
	return bytes.IndexByte(b.Row(car.row)[car.col:], wall) >= 0
}

func offsetOf(state grid.State, vehicle int) int {
	return int(state[uint(vehicle)/vehiclesPerWord] >> (uint(vehicle) % vehiclesPerWord * offsetBits) & offsetMask)
}

// taken returns the cells that are not empty.
func (f *fastRules) taken(state grid.State) uint64 {
	taken := f.walls
	for i := range f.lanes {
		taken |= f.lanes[i].covers[offsetOf(state, i)]
	}
	return taken
}

// Expand first marks the vehicles that can move. Most cannot, and a branch for each would often be mispredicted.
func (f *fastRules) Expand(from grid.State, reach func(grid.State, int)) {
	taken := f.taken(from)
	var canGoBack, canGoForward uint32 // a bit for each vehicle
	for i := range f.lanes {
		offset := offsetOf(from, i)
		canGoBack |= bitIf(f.lanes[i].enters[back][offset]&taken == 0, i)
		canGoForward |= bitIf(f.lanes[i].enters[forward][offset]&taken == 0, i)
	}
	copy(f.next, from)
	f.slide(canGoBack, back, taken, reach)
	f.slide(canGoForward, forward, taken, reach)
}

// ExpandCounting has one way for each step, since a step is one move.
func (f *fastRules) ExpandCounting(from grid.State, reach func(to grid.State, moves, ways int)) {
	f.Expand(from, func(to grid.State, moves int) { reach(to, moves, 1) })
}

func bitIf(isSet bool, n int) uint32 {
	var bit uint32
	if isSet {
		bit = 1
	}
	return bit << (uint(n) % 32)
}

// slide reaches each state in which one of some vehicles has gone one way from f.next, which it then restores.
func (f *fastRules) slide(vehicles uint32, way int, taken uint64, reach func(grid.State, int)) {
	step := 2*way - 1
	for ; vehicles != 0; vehicles &= vehicles - 1 {
		i := bits.TrailingZeros32(vehicles)
		enters := &f.lanes[i].enters[way]
		word := &f.next[i/vehiclesPerWord]
		before := *word
		for offset := offsetOf(f.next, i); enters[offset&offsetMask]&taken == 0; offset += step {
			*word += uint64(step) << (i % vehiclesPerWord * offsetBits)
			reach(f.next, 1)
		}
		*word = before
	}
}

func (f *fastRules) Won(state grid.State) bool { return f.ahead[offsetOf(state, 0)] == 0 }

// Bound is a move for the red car, and one for each vehicle in its way.
func (f *fastRules) Bound(state grid.State) int {
	ahead := f.ahead[offsetOf(state, 0)]
	switch {
	case ahead == 0:
		return 0
	case f.isShut:
		return grid.Hopeless
	}
	return 1 + bits.OnesCount64(ahead&f.taken(state))
}

func (f *fastRules) Spell(from, to grid.State) []string {
	moved := 0
	for offsetOf(from, moved) == offsetOf(to, moved) {
		moved++
	}
	return []string{moveName(f.lanes[moved].letter, offsetOf(to, moved)-offsetOf(from, moved))}
}
