package bfs

// A Lattice is the rules of one piece that steps across a grid. The search has loops of its own for it, because a
// corridor has only a state or two at each depth, which is too few to pay for a call to Expand.
type Lattice struct {
	// Stride is the length of a row. Moves 0 to 3 add -Stride, 1, Stride and -1.
	Stride State

	// Barred has a bit for each state that may not be entered. The barred states must
	// enclose all the others, and include neither the start nor the goal.
	Barred []uint64

	// Goal is needed only if the lattice is its own Guide. Stride must then be a power of two.
	Goal State
}

// Bound is the distance to the goal if nothing were barred.
func (l *Lattice) Bound(state State) int {
	rows := int(state/l.Stride) - int(l.Goal/l.Stride)
	cols := int(state%l.Stride) - int(l.Goal%l.Stride)
	return max(rows, -rows) + max(cols, -cols)
}

// Expand includes barred states, which the search has marked as seen.
func (l *Lattice) Expand(from []Node, to []Successors) {
	for i, node := range from {
		at := node.State
		next := &to[i]
		next[0] = at - l.Stride
		next[1] = at + 1
		next[2] = at + l.Stride
		next[3] = at - 1
	}
}

func (l *Lattice) bars(state State) bool { return l.Barred[state/64]>>(state%64)&1 != 0 }

// markBarred marks a lattice's barred states as seen, so that the search never enters them.
func (s *Searcher) markBarred(space *Space) {
	if lattice, ok := space.Rules.(*Lattice); ok {
		copy(s.seen, lattice.Barred)
	}
}

// expandLattice is Expand and visitAll in one loop. It expands a block of nodes
// from head, including those that it appends, and returns the new head.
func (s *Searcher) expandLattice(head int, stride State) int {
	seen := s.seen
	nodes := s.nodes.items[:cap(s.nodes.items)]
	tail := len(s.nodes.items)
	add := func(state State, link uint32) {
		word := seen[state/64]
		if word>>(state%64)&1 == 0 {
			seen[state/64] = word | 1<<(state%64)
			nodes[tail] = Node{State: state, link: link}
			tail++
		}
	}
	for end := head + block; head < tail && head < end; head++ {
		at := nodes[head].State
		link := uint32(head) * 4
		add(at-stride, link)
		add(at+1, link+1)
		add(at+stride, link+2)
		add(at-1, link+3)
	}
	s.nodes.items = s.nodes.items[:tail]
	return head
}

// addLatticeCandidates is addCandidates with no call and no branch for each state.
// A move's detour is 0 if it goes toward the goal, and otherwise 2.
func (s *Searcher) addLatticeCandidates(head int, l *Lattice) {
	seen := s.seen
	toward, away := s.open[0].items, s.open[2].items
	add := func(state State, link uint32, isToward bool) {
		isNew := int(^seen[state/64] >> (state % 64) & 1)
		var towards int
		if isToward {
			towards = isNew
		}
		toward = append(toward, Node{State: state, link: link})[:len(toward)+towards]
		away = append(away, Node{State: state, link: link})[:len(away)+isNew-towards]
	}
	colMask := l.Stride - 1
	goalRow, goalCol := l.Goal&^colMask, l.Goal&colMask
	for i, node := range s.nodes.items[head:] {
		at := node.State
		row, col := at&^colMask, at&colMask
		link := uint32(head+i) * 4
		add(at-l.Stride, link, row > goalRow)
		add(at+1, link+1, col < goalCol)
		add(at+l.Stride, link+2, row < goalRow)
		add(at-1, link+3, col > goalCol)
	}
	s.open[0].items, s.open[2].items = toward, away
}
