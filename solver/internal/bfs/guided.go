package bfs

import (
	"context"
	"errors"
)

// errWeakBound means that guided order gave up. It costs more for each state than
// plain order, so it is dropped when the bound prunes little.
var errWeakBound = errors.New("the bound prunes too little")

// A Guide knows a lower bound on the moves left. It must be 0 at the goal, and
// no move may change it by more than 1.
type Guide interface {
	Bound(State) int
}

const (
	// guidedBlock is how many states are expanded at once. It is small, so that a
	// search that can head straight for the goal visits few states beside its path.
	guidedBlock = 4

	// maxDetour is how far the path may prove to exceed the start's bound before guided order gives up.
	maxDetour = 512
)

// exploreGuided visits states in order of the moves made plus the bound, which is A* with unit costs.
//
// A move raises that sum by 0, 1 or 2, which is its detour. So three stacks serve as the priority queue: open[0] holds
// the candidates with the lowest sum, and the others those with one and two more. A state counts as visited once it is
// taken off open[0], because only then is the way to it known to be a shortest one.
func (s *Searcher) exploreGuided(ctx context.Context, space *Space, budget int) error {
	s.markBarred(space)
	open := &s.open
	open[0].reserve(1, keptCandidates)
	open[0].items = append(open[0].items, Node{State: space.Start})
	totalDetour := 0
	nextPoll := pollInterval
	for s.hasCandidates() && !s.isSeen(space.Goal) {
		head := len(s.nodes.items)
		if head > budget {
			return ErrBudget
		}
		if head > space.Patience || totalDetour > maxDetour {
			return errWeakBound
		}
		if head > nextPoll {
			if err := ctx.Err(); err != nil {
				return err
			}
			nextPoll += pollInterval
		}
		if len(open[0].items) == 0 {
			// The stacks move down, and the empty one is reused at the top.
			open[0].empty()
			open[0], open[1], open[2] = open[1], open[2], open[0]
			totalDetour++
		}

		s.visitCandidates()
		for i := range open {
			open[i].reserve(4*guidedBlock, keptCandidates)
		}
		if lattice, ok := space.Guide.(*Lattice); ok {
			s.addLatticeCandidates(head, lattice)
		} else {
			s.addCandidates(head, space)
		}
	}
	return nil
}

// visitCandidates visits a block of the best candidates. A state may be a candidate
// more than once, and as in visitAll there is no branch for whether it is new.
func (s *Searcher) visitCandidates() {
	s.nodes.reserve(guidedBlock, keptNodes)
	seen := s.seen
	best := s.open[0].items
	tail := len(s.nodes.items)
	nodes := s.nodes.items[:tail+guidedBlock]
	for len(best) > 0 && tail < len(nodes) {
		node := best[len(best)-1]
		best = best[:len(best)-1]
		word := seen[node.State/64]
		seen[node.State/64] = word | 1<<(node.State%64)
		nodes[tail] = node
		tail += int(^word >> (node.State % 64) & 1)
	}
	s.open[0].items = best
	s.nodes.items = nodes[:tail]
}

// addCandidates makes candidates of the unseen successors of the nodes from head on.
func (s *Searcher) addCandidates(head int, space *Space) {
	from := s.nodes.items[head:]
	space.Rules.Expand(from, s.next[:len(from)])
	guide := space.Guide
	for i, node := range from {
		bound := guide.Bound(node.State)
		for move, state := range s.next[i] {
			if !s.isSeen(state) {
				detour := 1 + guide.Bound(state) - bound
				candidate := Node{State: state, link: uint32(4*(head+i) + move)}
				s.open[detour].items = append(s.open[detour].items, candidate)
			}
		}
	}
}

func (s *Searcher) hasCandidates() bool {
	return len(s.open[0].items)+len(s.open[1].items)+len(s.open[2].items) > 0
}
