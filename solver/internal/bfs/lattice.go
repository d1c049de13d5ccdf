package bfs

// A Lattice is the rules of one piece that steps across a grid. The search knows
// it by its type, because a corridor has only a state or two at each depth, which
// is too few to pay for a call to Expand.
type Lattice struct {
	Stride State    // moves 0 to 3 add -Stride, 1, Stride and -1
	Barred []uint64 // a bit for each state that may not be entered; they enclose the others
}

// Expand includes barred states, which count as seen from the start.
func (l *Lattice) Expand(from []Node, to []Successors) {
	for i, node := range from {
		at, next := node.State, &to[i]
		next[0], next[1], next[2], next[3] = at-l.Stride, at+1, at+l.Stride, at-1
	}
}

// bar marks the barred states as seen, and returns the space's Lattice if it has one.
func (s *Searcher) bar(space Space) *Lattice {
	lattice, _ := space.Rules.(*Lattice)
	if lattice != nil {
		copy(s.seen, lattice.Barred)
	}
	return lattice
}

// walk is Expand and visitAll in one loop, for a block of nodes from head,
// including those that it appends. It returns the new head.
func (s *Searcher) walk(head int, stride State) int {
	seen, nodes, tail := s.seen, s.nodes[:cap(s.nodes)], len(s.nodes)
	add := func(state State, link uint32) {
		if word := seen[state/64]; word>>(state%64)&1 == 0 {
			seen[state/64] = word | 1<<(state%64)
			nodes[tail] = Node{state, link}
			tail++
		}
	}
	for end := head + block; head < tail && head < end; head++ {
		at, link := nodes[head].State, uint32(head)*4
		add(at-stride, link)
		add(at+1, link+1)
		add(at+stride, link+2)
		add(at-1, link+3)
	}
	s.nodes = s.nodes[:tail]
	return head
}
