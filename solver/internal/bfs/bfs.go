// Package bfs is the one search behind every puzzle. It visits states level by level, where a state's level is
// the moves made plus any bound on the moves left, and so the first win that it comes to is a shortest one.
//
// It has two forms, which differ in how they remember states. Search is for states that are small integers with four
// moves each, and marks them in a bit set. SearchWide is for states of any width with any moves, and hashes them.
//
// Count and CountWide find how many shortest paths there are. They share no loop with those, so as not to slow them.
package bfs

import (
	"context"
	"errors"
	"math/bits"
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
	// Expand sets to[i] to the successors of from[i]. It takes many states at
	// once, so that they share the cost of the call.
	Expand(from []Node, to []Successors)
}

// A Space is the states and moves of one puzzle. The zero Space has no path.
type Space struct {
	Rules       Rules
	Start, Goal State // a puzzle with many winning states maps them all to Goal
	Size        int   // every state is less than this
	Guide       Guide // optional
	Patience    int   // how many states guided order may visit before the search starts again in plain order
}

const (
	block        = 256     // states per call to Expand
	pollInterval = 1 << 14 // states between checks of the context
)

// A Searcher holds the memory that searches reuse. Its zero value is ready.
//
// Visited states are appended to nodes and never removed, so that one slice is
// the queue, the record of parents and the list of bits to clear afterwards.
// The pages of seen that no state touches are never written, and so a search
// takes memory and time by the states it visits, not by the size of its space.
type Searcher struct {
	nodes list[Node]
	seen  []uint64      // a bit per state, all zero between searches
	open  [3]list[Node] // the candidates of guided order, by their detour
	next  [block]Successors
	path  list[byte]

	wide    wideSearch
	count   pathCount
	widened widenedSpace
}

// Search returns a shortest path, spelled with a letter for each of the four moves.
// The path depends on the space alone.
//
// Search fails with the context's error, or with ErrBudget if it has to visit more than budget states, counting the
// start and the goal. When it starts again in plain order, the count starts again too.
func (s *Searcher) Search(
	ctx context.Context, space Space, letters string, budget int,
) (path string, found bool, err error) {
	if space.Rules == nil {
		return "", false, nil
	}
	if lastWord := space.Size / 64; lastWord >= len(s.seen) {
		s.seen = make([]uint64, 1<<bits.Len(uint(lastWord)))
	}
	defer s.reset(&space)
	if err := s.explore(ctx, &space, budget); err != nil {
		return "", false, err
	}

	// States are visited in blocks, so some may follow the goal. They do not count against the budget.
	found = s.isSeen(space.Goal)
	last := len(s.nodes.items) - 1
	for found && s.nodes.items[last].State != space.Goal {
		last--
	}
	if last >= budget {
		return "", false, ErrBudget
	}
	if !found {
		return "", false, nil
	}
	return s.pathTo(last, [4]byte([]byte(letters))), true, nil
}

// explore visits states until the goal is among them, or none is left.
func (s *Searcher) explore(ctx context.Context, space *Space, budget int) error {
	if space.Guide != nil {
		err := s.exploreGuided(ctx, space, budget)
		if !errors.Is(err, errWeakBound) {
			return err
		}
		s.reset(space)
	}
	return s.explorePlain(ctx, space, budget)
}

// explorePlain visits states in order of the moves made. The nodes before head have been expanded.
func (s *Searcher) explorePlain(ctx context.Context, space *Space, budget int) error {
	lattice, isLattice := space.Rules.(*Lattice)
	s.markBarred(space)
	s.nodes.reserve(1, keptNodes)
	s.visit(Node{State: space.Start})
	head := 0
	nextPoll := pollInterval
	for head < len(s.nodes.items) && !s.isSeen(space.Goal) {
		if len(s.nodes.items) > budget {
			return ErrBudget
		}
		if head > nextPoll {
			if err := ctx.Err(); err != nil {
				return err
			}
			nextPoll += pollInterval
		}
		s.nodes.reserve(4*block, keptNodes)
		if isLattice {
			head = s.expandLattice(head, lattice.Stride)
			continue
		}
		count := min(block, len(s.nodes.items)-head)
		space.Rules.Expand(s.nodes.items[head:head+count], s.next[:count])
		s.visitAll(head, s.next[:count])
		head += count
	}
	return nil
}

// visitAll appends the unseen successors of the nodes from parent on.
//
// The processor cannot predict whether a state is new, so this loop has no branch for it. Every state is written at
// the tail, and the tail advances only if the state's bit was clear.
func (s *Searcher) visitAll(parent int, successors []Successors) {
	seen := s.seen
	nodes := s.nodes.items[:cap(s.nodes.items)]
	tail := len(s.nodes.items)
	add := func(state State, link uint32) {
		word := seen[state/64]
		seen[state/64] = word | 1<<(state%64)
		nodes[tail] = Node{State: state, link: link}
		tail += int(^word >> (state % 64) & 1)
	}
	link := uint32(parent) * 4
	for i := range successors {
		to := &successors[i]
		add(to[0], link)
		add(to[1], link+1)
		add(to[2], link+2)
		add(to[3], link+3)
		link += 4
	}
	s.nodes.items = s.nodes.items[:tail]
}

func (s *Searcher) isSeen(state State) bool { return s.seen[state/64]>>(state%64)&1 != 0 }

func (s *Searcher) visit(node Node) {
	s.seen[node.State/64] |= 1 << (node.State % 64)
	s.nodes.items = append(s.nodes.items, node)
}

// pathTo spells the path to the node with that index. It follows the links back, so it writes the last letter first.
func (s *Searcher) pathTo(at int, letters [4]byte) string {
	nodes := s.nodes.items
	s.path.reserve(at, keptLetters)
	path := s.path.items[:at]
	start := len(path)
	for at > 0 {
		// Along a corridor each parent is the same way back. Stepping by that gap need not wait for each link to load.
		gap := at - int(nodes[at].link/4)
		for ; at > 0 && int(nodes[at].link/4) == at-gap; at -= gap {
			start--
			path[start] = letters[nodes[at].link%4]
		}
	}
	return string(path[start:])
}

// reset empties seen and the lists. After a search that visited little of its space, it clears only the words of seen
// that were written. A lattice's barred states are not in nodes, so it always needs all of them cleared.
func (s *Searcher) reset(space *Space) {
	_, isLattice := space.Rules.(*Lattice)
	visitedMuch := space.Size/64 < 8*len(s.nodes.items)
	if isLattice || visitedMuch {
		clear(s.seen[:space.Size/64+1])
	} else {
		for _, node := range s.nodes.items {
			s.seen[node.State/64] = 0
		}
	}
	s.nodes.empty()
	s.path.empty()
	for i := range s.open {
		s.open[i].empty()
	}
}
