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

		// Visit a block of the best candidates. A state may be a candidate more than once.
		s.nodes.reserve(guidedBlock, keptNodes)
		for last := len(open[0].items) - 1; last >= 0 && len(s.nodes.items) < head+guidedBlock; last-- {
			node := open[0].items[last]
			open[0].items = open[0].items[:last]
			if !s.isSeen(node.State) {
				s.visit(node)
			}
		}

		// Their unseen successors become candidates.
		from := s.nodes.items[head:]
		space.Rules.Expand(from, s.next[:len(from)])
		for i := range open {
			open[i].reserve(4*guidedBlock, keptCandidates)
		}
		guide := space.Guide
		for i, node := range from {
			bound := guide.Bound(node.State)
			for move, state := range s.next[i] {
				if !s.isSeen(state) {
					detour := 1 + guide.Bound(state) - bound
					candidate := Node{State: state, link: uint32(4*(head+i) + move)}
					open[detour].items = append(open[detour].items, candidate)
				}
			}
		}
	}
	return nil
}

func (s *Searcher) hasCandidates() bool {
	return len(s.open[0].items)+len(s.open[1].items)+len(s.open[2].items) > 0
}
