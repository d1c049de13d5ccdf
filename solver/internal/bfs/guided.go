package bfs

import (
	"context"
	"errors"
)

var errMisled = errors.New("the bound does not help")

// A Guide knows a lower bound on the moves left. It must be 0 at the goal, and
// no move may change it by more than 1.
type Guide interface {
	Bound(State) int
}

// guidedBlock is small, so that a search that can head straight for the goal
// does so on a narrow front.
const guidedBlock = 4

// maxDetour is how far below the truth a bound may prove to be before it is given up.
const maxDetour = 512

// guided visits states in order of moves made plus the bound, which is A* with
// unit costs. A move raises that sum by a detour of 0, 1 or 2, so three stacks
// serve as the priority queue. A state counts as visited once it is taken off
// the first: only then is the way to it known to be a shortest one.
func (s *Searcher) guided(ctx context.Context, space Space, budget int) error {
	s.bar(space)
	open := &s.open
	open[0], open[1], open[2] = append(open[0][:0], Node{State: space.Start}), open[1][:0], open[2][:0]
	for poll, detours := pollInterval, 0; len(open[0])+len(open[1])+len(open[2]) > 0 && !s.has(space.Goal); {
		head := len(s.nodes)
		if head > budget {
			return ErrBudget
		}
		if head > space.Patience || detours > maxDetour {
			return errMisled
		}
		if head > poll {
			if err := ctx.Err(); err != nil {
				return err
			}
			poll += pollInterval
		}
		if len(open[0]) == 0 {
			open[0], open[1], open[2] = open[1], open[2], open[0]
			detours++
		}
		s.reserve(guidedBlock)
		for last := len(open[0]) - 1; last >= 0 && len(s.nodes) < head+guidedBlock; last-- {
			if node := open[0][last]; !s.has(node.State) {
				s.visit(node)
			}
			open[0] = open[0][:last]
		}
		from := s.nodes[head:]
		space.Rules.Expand(from, s.next[:len(from)])
		for i, node := range from {
			bound := space.Guide.Bound(node.State)
			for move, state := range s.next[i] {
				if !s.has(state) {
					detour := 1 + space.Guide.Bound(state) - bound
					open[detour] = append(open[detour], Node{state, uint32(4*(head+i) + move)})
				}
			}
		}
	}
	return nil
}
