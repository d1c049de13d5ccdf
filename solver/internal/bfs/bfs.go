// Package bfs is the one search behind every puzzle: a shortest path through
// states that are packed into integers and have four moves each.
package bfs

import (
	"context"
	"errors"
)

// ErrBudget means that a search visited more states than it was allowed.
var ErrBudget = errors.New("the search budget is spent")

// A State is one arrangement of a puzzle's pieces.
type State uint32

// Successors holds where each of the four moves leads. A move that is not
// allowed leads back to the state it came from.
type Successors [4]State

// A Node is a state and the way it was first reached.
type Node struct {
	State State
	link  uint32 // the parent's index in Searcher.nodes, times 4, plus the move
}

// Rules are a puzzle's moves.
type Rules interface {
	// Expand sets to[i] to the successors of from[i]. It takes many states a
	// call, so that the call itself costs next to nothing.
	Expand(from []Node, to []Successors)
}

// A Space is what a search runs through. The zero Space has no path.
type Space struct {
	Rules       Rules
	Start, Goal State // a puzzle with many winning states maps them all to Goal
	Size        int   // every state is less than this
	Guide       Guide // optional
	Patience    int   // how many states Guide may visit before plain order takes over
}

const (
	block        = 256     // states per call to Expand
	pollInterval = 1 << 14 // states between looks at the context
)

// A Searcher holds the memory that searches reuse. Its zero value is ready.
//
// Visited states are appended to nodes and never removed, so that one slice is
// the queue, the record of parents and the list of bits to clear afterwards.
// The pages of seen that no state touches are never written, and so a search
// takes memory and time by the states it visits, not by the size of its space.
type Searcher struct {
	nodes []Node
	seen  []uint64  // a bit per state, all zero between searches
	open  [3][]Node // a guided search's candidates, by their detour
	next  [block]Successors
	path  []byte
}

// Search returns a shortest path, spelled with a letter for each of the four
// moves. The path depends on the space alone. Search fails with ErrBudget past
// budget states, or with the context's error.
func (s *Searcher) Search(ctx context.Context, space Space, letters string, budget int) (path string, found bool, err error) {
	if space.Rules == nil {
		return "", false, nil
	}
	if words := space.Size/64 + 1; words > len(s.seen) {
		s.seen = make([]uint64, max(words, 2*len(s.seen)))
	}
	if err = errMisled; space.Guide != nil {
		err = s.guided(ctx, space, budget)
	}
	if errors.Is(err, errMisled) {
		s.forget(space)
		err = s.plain(ctx, space, budget)
	}
	defer s.forget(space)
	last := len(s.nodes) - 1 // the goal, if it was reached; states are visited in blocks
	for found = s.has(space.Goal); found && s.nodes[last].State != space.Goal; {
		last--
	}
	switch {
	case err != nil:
		return "", false, err
	case last >= budget:
		return "", false, ErrBudget
	case found:
		path = s.trace(last, [4]byte([]byte(letters)))
	}
	return path, found, nil
}

// plain visits states in order of the moves made, until the goal is among them.
func (s *Searcher) plain(ctx context.Context, space Space, budget int) error {
	lattice := s.bar(space)
	s.reserve(1)
	s.visit(Node{State: space.Start})
	for head, poll := 0, pollInterval; head < len(s.nodes) && !s.has(space.Goal); {
		if len(s.nodes) > budget {
			return ErrBudget
		}
		if head > poll {
			if err := ctx.Err(); err != nil {
				return err
			}
			poll += pollInterval
		}
		s.reserve(4 * block)
		if lattice != nil {
			head = s.walk(head, lattice.Stride)
			continue
		}
		next := s.next[:min(block, len(s.nodes)-head)]
		space.Rules.Expand(s.nodes[head:head+len(next)], next)
		s.visitAll(head, next)
		head += len(next)
	}
	return nil
}

// visitAll appends the unseen successors of the nodes from parent on. Whether a
// state is new cannot be predicted, so each is written, and kept by arithmetic.
func (s *Searcher) visitAll(parent int, successors []Successors) {
	seen, nodes, tail := s.seen, s.nodes[:cap(s.nodes)], len(s.nodes)
	link := uint32(parent) * 4
	add := func(state State, link uint32) {
		word := seen[state/64]
		seen[state/64] = word | 1<<(state%64)
		nodes[tail] = Node{state, link}
		tail += int(^word >> (state % 64) & 1)
	}
	for i := range successors {
		to := &successors[i]
		add(to[0], link)
		add(to[1], link+1)
		add(to[2], link+2)
		add(to[3], link+3)
		link += 4
	}
	s.nodes = s.nodes[:tail]
}

func (s *Searcher) has(state State) bool { return s.seen[state/64]>>(state%64)&1 != 0 }

func (s *Searcher) visit(node Node) {
	s.seen[node.State/64] |= 1 << (node.State % 64)
	s.nodes = append(s.nodes, node)
}

// reserve makes room for more nodes. Growing fourfold leaves little garbage,
// and the part that stays unused is never touched.
func (s *Searcher) reserve(more int) {
	if len(s.nodes)+more > cap(s.nodes) {
		s.nodes = append(make([]Node, 0, max(4*cap(s.nodes), 16*block)), s.nodes...)
	}
}

// trace follows the links back from a node, and so spells the path from its end.
func (s *Searcher) trace(at int, letters [4]byte) string {
	nodes := s.nodes
	if len(s.path) < at {
		s.path = make([]byte, cap(nodes))
	}
	path, start := s.path, len(s.path)
	for ; at > 0; at = int(nodes[at].link / 4) {
		start--
		path[start] = letters[nodes[at].link%4]
	}
	return string(path[start:])
}

// forget empties seen, in time that follows what the search wrote to it.
func (s *Searcher) forget(space Space) {
	if _, barred := space.Rules.(*Lattice); barred || space.Size/64 < 8*len(s.nodes) {
		clear(s.seen[:space.Size/64+1])
	} else {
		for _, node := range s.nodes {
			s.seen[node.State/64] = 0
		}
	}
	s.nodes = s.nodes[:0]
}
