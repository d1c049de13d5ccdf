package sokoban

import (
	"math/bits"
	"slices"

	"github.com/puzzleq/puzzleq/solver/grid"
)

// fastRules leap from push to push. Between two pushes a shortest solution takes a shortest walk, so the positions on
// the way need no states. A state is the player's spot and then those of the boxes, in rising order.
type fastRules struct {
	room
	pushes   []uint16 // by spot: the fewest that take a lone box to any goal, or never
	spotBits uint
	isLost   bool // a box or a goal outside the room is unmatched

	// These describe the state that was last loaded.
	player spot
	boxes  []spot
	hasBox []bool   // by spot
	steps  []uint16 // by spot: the player's shortest walk to it, or never
	walks  []int    // by spot: how many walks are that short; only a count of paths sets it

	// The rest is memory that is reused.
	queue, moved, read, stuck []spot
	isStuck                   []bool
	packed                    grid.State
}

func newFastRules() grid.FastRules { return new(fastRules) }

func (f *fastRules) Start(b grid.Board) grid.State {
	f.survey(b)
	f.pushes = f.pushesTo(f.spotsWith(b, hasGoal))
	f.spotBits = uint(bits.Len(uint(f.size() - 1)))
	f.isLost = false
	for at, cell := range b.Cells {
		if f.spotOf[at] == outside && hasBox(cell) != hasGoal(cell) {
			f.isLost = true
		}
	}
	f.boxes = f.spotsWith(b, hasBox)
	f.hasBox = filled(f.hasBox, f.size(), false)
	f.isStuck = filled(f.isStuck, f.size(), false)
	f.steps = filled(f.steps, f.size(), never)
	f.read = filled(f.read, 1+len(f.boxes), outside)
	return slices.Clone(f.pack(f.spotOf[playerAt(b)], f.boxes))
}

// pack returns a state that is valid until the next call. No spot lies across two words.
func (f *fastRules) pack(player spot, boxes []spot) grid.State {
	state := f.packed[:0]
	word, used := uint64(player), f.spotBits
	for _, at := range boxes {
		if used+f.spotBits > 64 {
			state = append(state, word)
			word, used = 0, 0
		}
		word |= uint64(at) << (used % 64)
		used += f.spotBits
	}
	state = append(state, word)
	f.packed = state
	return state
}

// unpack returns boxes that are valid until the next call.
func (f *fastRules) unpack(state grid.State) (player spot, boxes []spot) {
	word, used := 0, uint(0)
	for i := range f.read {
		if used+f.spotBits > 64 {
			word++
			used = 0
		}
		f.read[i] = spot(state[word] >> (used % 64) & (1<<(f.spotBits%64) - 1))
		used += f.spotBits
	}
	return f.read[0], f.read[1:]
}

// load sets the player, the boxes and the steps from a state.
func (f *fastRules) load(state grid.State) {
	player, boxes := f.unpack(state)
	f.player = player
	copy(f.boxes, boxes)
	clear(f.hasBox)
	for _, at := range boxes {
		f.hasBox[at] = true
	}
	f.findWalks()
}

func (f *fastRules) findWalks() {
	steps := filled(f.steps, f.size(), never)
	steps[f.player] = 0
	queue := f.queue[:0]
	queue = append(queue, f.player)
	for head := 0; head < len(queue); head++ {
		at := queue[head]
		for _, to := range &f.next[at] {
			if steps[to] == never && to != outside && !f.hasBox[to] {
				steps[to] = steps[at] + 1
				queue = append(queue, to)
			}
		}
	}
	f.queue = queue
}

func (f *fastRules) Expand(state grid.State, reach func(grid.State, int)) {
	f.load(state)
	f.reachPushes(reach)
}

// reachPushes reaches the state after each push that is worth making from the loaded one.
func (f *fastRules) reachPushes(reach func(grid.State, int)) {
	for i, from := range f.boxes {
		for dir, to := range &f.next[from] {
			walk := f.steps[f.next[from][opposite(dir)]]
			if walk == never || f.hasBox[to] || f.isDead(to) {
				continue
			}
			boxes := f.withBoxMoved(i, to)
			if !f.freezes(boxes, from, to) {
				reach(f.pack(from, boxes), int(walk)+1)
			}
		}
	}
}

// isDead reports whether no box at a spot could ever be pushed to a goal. That holds for outside too.
func (f *fastRules) isDead(at spot) bool { return f.pushes[at] == never }

// withBoxMoved returns the loaded boxes in rising order, but with one of them at another spot.
func (f *fastRules) withBoxMoved(i int, to spot) []spot {
	f.moved = append(f.moved[:0], f.boxes...)
	boxes := f.moved
	for ; i > 0 && boxes[i-1] > to; i-- {
		boxes[i] = boxes[i-1]
	}
	for ; i+1 < len(boxes) && boxes[i+1] < to; i++ {
		boxes[i] = boxes[i+1]
	}
	boxes[i] = to
	return boxes
}

func (f *fastRules) Won(state grid.State) bool { return f.Bound(state) == 0 }

// Bound is the pushes that take each box to its nearest goal.
func (f *fastRules) Bound(state grid.State) int {
	if f.isLost {
		return grid.Hopeless
	}
	_, boxes := f.unpack(state)
	sum := 0
	for _, at := range boxes {
		if f.isDead(at) {
			return grid.Hopeless
		}
		sum += int(f.pushes[at])
	}
	return sum
}

// pushTo returns where the player stands for the push from the loaded state to another, and which way it goes.
// It tells that from where the player ends and where a box has come to.
func (f *fastRules) pushTo(to grid.State) (behind spot, dir int) {
	player, boxes := f.unpack(to)
	pushed := boxes[slices.IndexFunc(boxes, func(at spot) bool { return !f.hasBox[at] })]
	dir = slices.Index(f.next[player][:], pushed)
	return f.next[player][opposite(dir)], dir
}

// Spell finds the push, and then the walk before it.
func (f *fastRules) Spell(from, to grid.State) []string {
	f.load(from)
	behind, dir := f.pushTo(to)
	moves := []string{pushLetters[dir : dir+1]}
	for at := behind; at != f.player; {
		back := slices.IndexFunc(f.next[at][:], func(before spot) bool { return f.steps[before] == f.steps[at]-1 })
		moves = append(moves, string(stepLetters[opposite(back)]))
		at = f.next[at][back]
	}
	slices.Reverse(moves)
	return moves
}
