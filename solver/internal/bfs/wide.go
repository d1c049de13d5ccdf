package bfs

import (
	"context"
	"slices"
)

// Hopeless is the bound of a state that cannot be won.
const Hopeless = -1

// WideRules are the moves among states of any one number of words. grid.FastRules describes them.
type WideRules interface {
	Expand(from []uint64, reach func(to []uint64, moves int))
	Won(state []uint64) bool
	Bound(state []uint64) int
}

const (
	// budgetWords is the widest state that counts once against a budget.
	// A wider one counts in proportion, so that a budget bounds the memory.
	budgetWords = 2
	maxRecords  = 1 << 31
	maxBound    = 1 << 20 // A larger bound is lowered to this, which limits the levels that wait.
)

// A wideSearch is the state of SearchWide.
//
// Each state that is reached gets a record, and waits in the list of its level. One that is reached again in fewer
// moves gets a new record, which replaces the old. With no bound and no leaps that never happens.
type wideSearch struct {
	rules   WideRules
	visited visitedSet

	levels []index // the last record that was added to each level, from the present one on
	level  int     // the present one

	from      index // the record that is being expanded
	fromMoves int
	room      int // how many more records the budget allows; it is negative once one was refused
}

// SearchWide returns the states along a shortest path, from the start to a win, or none if there is no such path.
// The path depends on the rules and the start alone. It fails as Search does.
func (s *Searcher) SearchWide(ctx context.Context, rules WideRules, start []uint64, budget int) ([][]uint64, error) {
	w := &s.wide
	w.rules = rules
	w.visited.reset(len(start))
	defer w.visited.release()
	w.levels = w.levels[:0]
	w.level = 0
	w.from = none
	w.fromMoves = 0
	w.room = recordsWithin(budget, len(start))

	reach := w.reach
	reach(start, 0)
	for w.takeNext() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		from := w.visited.at(w.from)
		if from.bound() == 0 {
			return w.pathTo(w.from), nil
		}
		w.fromMoves = from.moves()
		rules.Expand(from.state(), reach)
		if w.room < 0 {
			return nil, ErrBudget
		}
	}
	return nil, nil
}

// recordsWithin returns how many records a budget allows, for states of so many words.
func recordsWithin(budget, stateWords int) int {
	return max(min(budget, maxRecords)*budgetWords/max(stateWords, budgetWords), 1)
}

// takeNext sets from to a record of the lowest level, and reports whether there was one.
// It takes the newest, since that is likely to be nearest to a win.
func (w *wideSearch) takeNext() bool {
	for len(w.levels) > 0 {
		w.from = w.levels[0]
		if w.from == none {
			w.levels = w.levels[1:]
			w.level++
			continue
		}
		from := w.visited.at(w.from)
		w.levels[0] = from.nextInLevel()
		if !from.isReplaced() {
			return true
		}
	}
	return false
}

// reach notes a state that some moves lead to from the one being expanded.
func (w *wideSearch) reach(state []uint64, moves int) {
	moves += w.fromMoves
	place, earlier := w.visited.find(state)
	var bound int
	switch {
	case earlier == nil:
		bound = w.boundOf(state)
	case moves < earlier.moves():
		bound = earlier.bound()
		earlier.markReplaced()
	default:
		return
	}
	if bound == Hopeless {
		return
	}
	w.room--
	if w.room < 0 {
		return
	}
	ahead := max(moves+bound-w.level, 0)
	for len(w.levels) <= ahead {
		w.levels = append(w.levels, none)
	}
	links := header{parent: w.from, nextInLevel: w.levels[ahead], moves: moves, bound: bound}
	w.levels[ahead] = w.visited.add(place, links, state)
}

// boundOf is 0 for a win and for no other state. So a win is taken before the rest of its parent's level.
func (w *wideSearch) boundOf(state []uint64) int {
	if w.rules.Won(state) {
		return 0
	}
	bound := w.rules.Bound(state)
	if bound == Hopeless {
		return Hopeless
	}
	return min(max(bound, 1), maxBound)
}

func (w *wideSearch) pathTo(last index) [][]uint64 {
	var path [][]uint64
	for at := last; at != none; at = w.visited.at(at).parent() {
		path = append(path, slices.Clone(w.visited.at(at).state()))
	}
	slices.Reverse(path)
	return path
}
