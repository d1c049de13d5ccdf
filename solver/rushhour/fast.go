package rushhour

import (
	"bytes"

	"github.com/puzzleq/puzzleq/solver/grid"
)

// A state has four bits for each vehicle, the red car first. They are its offset: how far it is from the left or the
// top edge, plus 1. A set of cells is a word with a byte for each row.
const (
	offsetBits      = 4
	offsetMask      = 1<<offsetBits - 1
	vehiclesPerWord = 64 / offsetBits
	offBoard        = ^uint64(0) // stands for the cells of a vehicle that is past an edge
)

// A lane has the cells that a vehicle covers at each offset.
type lane [1 << offsetBits]uint64

type fastRules struct {
	letters []byte
	lanes   []lane
	walls   uint64
	exit    uint64 // the red car's offset when it has won
	isShut  bool   // a wall, or a vehicle along the same row, is in the red car's way
	next    grid.State
}

func newFastRules() grid.FastRules { return new(fastRules) }

func (f *fastRules) Start(b grid.Board) grid.State {
	vehicles := vehiclesOn(b)
	f.letters = f.letters[:0]
	f.lanes = f.lanes[:0]
	f.next = make(grid.State, (len(vehicles)+vehiclesPerWord-1)/vehiclesPerWord)
	start := make(grid.State, len(f.next))
	for i, v := range vehicles {
		fromEdge := v.row
		if v.isHorizontal() {
			fromEdge = v.col
		}
		f.letters = append(f.letters, v.letter)
		f.lanes = append(f.lanes, laneOf(v.moved(-fromEdge), b.Rows))
		start[i/vehiclesPerWord] |= uint64(fromEdge+1) << (i % vehiclesPerWord * offsetBits)
	}
	f.walls = 0
	for _, at := range b.Find(grid.Symbol{Char: wall}) {
		f.walls |= 1 << (at.Row*maxSide + at.Col)
	}
	f.exit = uint64(b.Cols - vehicles[0].width + 1)
	f.isShut = isShut(b, vehicles)
	return start
}

// laneOf takes a vehicle that is at the left or the top edge.
func laneOf(v vehicle, side int) lane {
	var l lane
	for offset := range l {
		l[offset] = offBoard
	}
	for distance := 0; distance+v.length() <= side; distance++ {
		var cells uint64
		for n := range v.length() {
			row, col := v.moved(distance).cell(n)
			cells |= 1 << (row*maxSide + col)
		}
		l[distance+1] = cells
	}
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

func offsetOf(state grid.State, vehicle int) uint64 {
	return state[uint(vehicle)/vehiclesPerWord] >> (uint(vehicle) % vehiclesPerWord * offsetBits) & offsetMask
}

func (f *fastRules) Expand(from grid.State, reach func(grid.State, int)) {
	taken := f.walls
	for i := range f.lanes {
		taken |= f.lanes[i][offsetOf(from, i)]
	}
	next := f.next
	copy(next, from)
	for i := range f.lanes {
		lane := &f.lanes[i]
		offset := offsetOf(from, i)
		others := taken &^ lane[offset]
		word := uint(i) / vehiclesPerWord
		oneCell := uint64(1) << (uint(i) % vehiclesPerWord * offsetBits)
		for to := offset - 1; lane.isFree(to, others); to-- {
			next[word] -= oneCell
			reach(next, 1)
		}
		next[word] = from[word]
		for to := offset + 1; lane.isFree(to, others); to++ {
			next[word] += oneCell
			reach(next, 1)
		}
		next[word] = from[word]
	}
}

func (l *lane) isFree(offset, others uint64) bool {
	cells := l[offset&offsetMask]
	return cells&others == 0 && cells != offBoard
}

func (f *fastRules) Won(state grid.State) bool { return offsetOf(state, 0) == f.exit }

// Bound only tells a board that is shut. Counting the vehicles in the red car's way costs more than it saves.
func (f *fastRules) Bound(grid.State) int {
	if f.isShut {
		return grid.Hopeless
	}
	return 0
}

func (f *fastRules) Spell(from, to grid.State) []string {
	moved := 0
	for offsetOf(from, moved) == offsetOf(to, moved) {
		moved++
	}
	return []string{moveName(f.letters[moved], int(offsetOf(to, moved))-int(offsetOf(from, moved)))}
}
