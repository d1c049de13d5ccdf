package bfs

// A widenedSpace gives a Space the form of CountingRules, with states of one word.
type widenedSpace struct {
	space Space

	// These are here so that they are not allocated for each call.
	from [1]Node
	next [1]Successors
	to   [1]uint64
}

// ExpandCounting reaches a state once for each move that leads to it.
func (w *widenedSpace) ExpandCounting(from []uint64, reach func(to []uint64, moves, ways int)) {
	state := State(from[0])
	w.from[0].State = state
	w.space.Rules.Expand(w.from[:], w.next[:])
	lattice, isLattice := w.space.Rules.(*Lattice)
	for _, to := range w.next[0] {
		if to == state || isLattice && lattice.bars(to) {
			continue
		}
		w.to[0] = uint64(to)
		reach(w.to[:], 1, 1)
	}
}

func (w *widenedSpace) Won(state []uint64) bool { return State(state[0]) == w.space.Goal }

func (w *widenedSpace) Bound(state []uint64) int {
	if w.space.Guide == nil {
		return 0
	}
	return w.space.Guide.Bound(State(state[0]))
}
