package grid

import "github.com/puzzleq/puzzleq/solver/internal/bfs"

// Rules are a puzzle in plain form, in which each position is a board. Its functions may be called concurrently.
// They must not change the board that they get, and must always answer alike for the same one.
type Rules struct {
	// Moves returns every move that is allowed on a board.
	Moves func(Board) []Move
	// Won reports whether a board is solved.
	Won func(Board) bool

	// Bound, if set, returns a number of moves that a board takes at least, or Hopeless. The nearer it is to the
	// truth, the fewer states a search visits. If it is ever above the truth, paths may not be the shortest.
	Bound func(Board) int
	// NewFast, if set, returns the rules in a faster form, which a search then uses in place of the three above.
	NewFast func() FastRules
}

// Hopeless is the bound of a position that cannot be won.
const Hopeless = bfs.Hopeless

// A Move is one move by the plain rules.
type Move struct {
	Name  string // one of the kind's Letters, or else a word as SplitPath describes
	After Board  // it differs from the board before only in its cells
}

// A State is a position in a kind's own packing. All those of one board have the same length.
type State = []uint64

// FastRules are a puzzle in packed form. One value serves one search at a time, and so may reuse its memory.
// It must neither change nor keep a state that it is given. Package kindtest holds it against the plain form.
type FastRules interface {
	// Start prepares for a valid board, and returns its state.
	Start(Board) State
	// Expand calls reach for each state that follows another, with the number of moves between them. That is
	// usually 1, but it may leap over moves in which there is no choice worth making, and may leave out states that
	// cannot be won. reach copies the state, and may call Won and Bound before it returns.
	Expand(from State, reach func(to State, moves int))
	// Won reports whether a state is solved.
	Won(State) bool
	// Bound is as in Rules. It may always be 0.
	Bound(State) int
	// Spell returns the names of the moves from a state to one that Expand reaches from it.
	Spell(from, to State) []string
}

// MaxPaths is where a count of shortest paths stops. It stands for that many or more.
const MaxPaths = bfs.MaxPaths

// CountingRules are FastRules that can also count shortest paths. With any other fast form, a count goes by the plain
// rules, which is as exact but slower.
type CountingRules interface {
	FastRules
	// ExpandCounting is Expand, but leaves out no shortest path. ways is how many different sequences of that many
	// moves the step stands for, up to MaxPaths. The ways add up if it reaches a state more than once.
	ExpandCounting(from State, reach func(to State, moves, ways int))
}
