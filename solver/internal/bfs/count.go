package bfs

import "context"

// MaxPaths is where counting stops. It fits in a record, and the product of two counts fits in 64 bits.
const MaxPaths = 1_000_000_000

// CountingRules are moves that say how many move sequences each stands for. grid.CountingRules describes them.
type CountingRules interface {
	ExpandCounting(from []uint64, reach func(to []uint64, moves, ways int))
	Won(state []uint64) bool
	Bound(state []uint64) int
}

// A pathCount is the state of CountWide.
//
// It expands states in order of the moves made alone, so that all the shortest ways to a state are known before it
// passes them on. A bound serves only to leave out the states from which no win is near enough.
type pathCount struct {
	rules   CountingRules
	visited *visitedSet
	layers  []index // by the moves made: the last record that was added

	maxMoves int // it falls to the length of the shortest win so far
	wins     int // the ways to win in maxMoves

	fromMoves, fromWays int // of the record that is being expanded
	room                int // as in wideSearch
}

// Count is CountWide for a space.
func (s *Searcher) Count(ctx context.Context, space Space, maxMoves, budget int) (int, error) {
	if space.Rules == nil {
		return 0, nil
	}
	s.widened.space = space
	return s.CountWide(ctx, &s.widened, []uint64{uint64(space.Start)}, maxMoves, budget)
}

// CountWide returns how many shortest paths there are, up to MaxPaths, or 0 if they have more than maxMoves moves.
// It fails as Search does.
func (s *Searcher) CountWide(
	ctx context.Context, rules CountingRules, start []uint64, maxMoves, budget int,
) (int, error) {
	c := &s.count
	*c = pathCount{
		rules:    rules,
		visited:  &s.wide.visited,
		layers:   c.layers[:0],
		maxMoves: maxMoves,
		fromWays: 1,
		room:     recordsWithin(budget, len(start)),
	}
	c.visited.reset(len(start))
	defer c.visited.release()

	reach := c.reach
	reach(start, 0, 1)
	for ; c.fromMoves < min(len(c.layers), c.maxMoves); c.fromMoves++ {
		for at := c.layers[c.fromMoves]; at != none; at = c.visited.at(at).nextInLevel() {
			from := c.visited.at(at)
			if from.isReplaced() {
				continue
			}
			if err := ctx.Err(); err != nil {
				return 0, err
			}
			c.fromWays = from.ways()
			rules.ExpandCounting(from.state(), reach)
			if c.room < 0 {
				return 0, ErrBudget
			}
		}
	}
	return c.wins, nil
}

// reach notes the ways in which some moves lead to a state from the one being expanded.
func (c *pathCount) reach(state []uint64, moves, ways int) {
	moves += c.fromMoves
	if moves > c.maxMoves {
		return
	}
	ways = int(min(int64(c.fromWays)*int64(min(ways, MaxPaths)), MaxPaths))
	place, earlier := c.visited.find(state)
	switch {
	case earlier != nil && moves > earlier.moves():
	case earlier != nil && moves == earlier.moves():
		earlier.setWays(min(earlier.ways()+ways, MaxPaths))
	case earlier != nil:
		earlier.markReplaced()
		c.add(place, state, moves, ways)
	case c.rules.Won(state):
		c.win(moves, ways)
	case c.mayWin(state, moves):
		c.add(place, state, moves, ways)
	}
}

func (c *pathCount) win(moves, ways int) {
	if moves < c.maxMoves {
		c.maxMoves = moves
		c.wins = 0
	}
	c.wins = min(c.wins+ways, MaxPaths)
}

// mayWin reports whether a state that is no win, and took that many moves, could lead to one within maxMoves.
func (c *pathCount) mayWin(state []uint64, moves int) bool {
	bound := c.rules.Bound(state)
	return bound != Hopeless && max(bound, 1) <= c.maxMoves-moves
}

func (c *pathCount) add(p place, state []uint64, moves, ways int) {
	c.room--
	if c.room < 0 {
		return
	}
	for len(c.layers) <= moves {
		c.layers = append(c.layers, none)
	}
	added := c.visited.add(p, header{nextInLevel: c.layers[moves], moves: moves}, state)
	c.visited.at(added).setWays(ways)
	c.layers[moves] = added
}
