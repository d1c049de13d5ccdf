package bfs_test

import (
	"context"
	"errors"
	"math"
	"sort"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/solver/internal/bfs"
)

const (
	letters   = "URDL"
	unlimited = math.MaxInt
)

// An outcome is what a search returns, and how many states it had to visit.
type outcome struct {
	path    string
	found   bool
	visited int
}

// search runs a search, and finds the number of states that it visits as the smallest budget that is enough.
func search(t *testing.T, s *bfs.Searcher, space bfs.Space) outcome {
	t.Helper()
	path, found, err := s.Search(t.Context(), space, letters, unlimited)
	if err != nil {
		t.Fatal(err)
	}
	isEnough := func(budget int) bool {
		limitedPath, limitedFound, err := s.Search(t.Context(), space, letters, budget)
		if errors.Is(err, bfs.ErrBudget) && !limitedFound {
			return false
		}
		if err != nil || limitedPath != path || limitedFound != found {
			t.Fatalf("with a budget of %d: got %q, %v, %v; want %q", budget, limitedPath, limitedFound, err, path)
		}
		return true
	}
	return outcome{path: path, found: found, visited: sort.Search(space.Size+1, isEnough)}
}

// expansions runs a search, and returns how many states it expanded, including those before it started again.
func expansions(t *testing.T, s *bfs.Searcher, space bfs.Space) int {
	t.Helper()
	rules := &recorder{Rules: space.Rules}
	space.Rules = rules
	if _, _, err := s.Search(t.Context(), space, letters, unlimited); err != nil {
		t.Fatal(err)
	}
	return rules.expanded
}

func expect(t *testing.T, got, want outcome) {
	t.Helper()
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestTheZeroSpaceHasNoPath(t *testing.T) {
	expect(t, search(t, new(bfs.Searcher), bfs.Space{}), outcome{})
}

func TestPlainOrder(t *testing.T) {
	for name, test := range map[string]struct {
		goal bfs.State
		want outcome
	}{
		"the start":               {goal: 0, want: outcome{path: "", found: true, visited: 1}},
		"the first of a depth":    {goal: 1, want: outcome{path: "U", found: true, visited: 2}},
		"the last of a depth":     {goal: 4, want: outcome{path: "L", found: true, visited: 5}},
		"a second depth":          {goal: 11, want: outcome{path: "RD", found: true, visited: 12}},
		"many blocks into a tree": {goal: 5460, want: outcome{path: "LLLLLL", found: true, visited: 5461}},
		"no way to the goal":      {goal: 6000, want: outcome{visited: 6000}},
	} {
		t.Run(name, func(t *testing.T) {
			space := bfs.Space{Rules: tree(6000), Goal: test.goal, Size: 6001}
			expect(t, search(t, new(bfs.Searcher), space), test.want)
		})
	}
}

func TestPlainOrderVisitsAStateOnceAndTakesTheEarliestMoves(t *testing.T) {
	rules := table{
		0: {0, 1, 1, 2},
		1: {0, 2, 3, 1},
		2: {3, 0, 1, 2},
		3: {1, 2, 3, 4},
		4: {4, 4, 4, 4},
	}
	space := bfs.Space{Rules: rules, Goal: 4, Size: 5}
	expect(t, search(t, new(bfs.Searcher), space), outcome{path: "RDL", found: true, visited: 5})
	if got := expansions(t, new(bfs.Searcher), space); got != 4 {
		t.Errorf("%d states were expanded, want all but the goal", got)
	}
}

// The lattice has a loop of its own, which must agree with the general one.
func TestLattice(t *testing.T) {
	for name, test := range map[string]struct {
		drawing string
		want    outcome
	}{
		"an open room": {
			drawing: `
				S..
				...
				..G`,
			want: outcome{path: "RRDD", found: true, visited: 9},
		},
		"every move": {
			drawing: `
				.....
				.###.
				S#G..`,
			want: outcome{path: "UURRRRDDLL", found: true, visited: 11},
		},
		"a walled-off goal": {
			drawing: `
				S.#G
				..#.`,
			want: outcome{visited: 4},
		},
		"a corridor of many blocks": {
			drawing: "S" + strings.Repeat(".", 4999) + "G..",
			want:    outcome{path: strings.Repeat("R", 5000), found: true, visited: 5001},
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMaze(test.drawing)
			expect(t, search(t, new(bfs.Searcher), m.latticeSpace()), test.want)
			expect(t, search(t, new(bfs.Searcher), m.space()), test.want)
		})
	}
}

func TestGuidedOrder(t *testing.T) {
	for name, test := range map[string]struct {
		drawing       string
		plain, guided outcome
	}{
		"it heads straight for the goal": {
			drawing: `
				.......
				.......
				...S..G
				.......
				.......`,
			plain:  outcome{path: "RRR", found: true, visited: 18},
			guided: outcome{path: "RRR", found: true, visited: 4},
		},
		"it backs out of a dead end": {
			drawing: `
				....S..#G
				####.###.
				####.....`,
			plain:  outcome{path: "DDRRRRUU", found: true, visited: 15},
			guided: outcome{path: "DDRRRRUU", found: true, visited: 13},
		},
		"it tries every state before it says no": {
			drawing: `
				..S.#G
				....#.`,
			plain:  outcome{visited: 8},
			guided: outcome{visited: 8},
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMaze(test.drawing)
			for _, space := range []bfs.Space{m.space(), m.latticeSpace()} {
				expect(t, search(t, new(bfs.Searcher), space), test.plain)
				expect(t, search(t, new(bfs.Searcher), guided(space, m, unlimited)), test.guided)
			}
		})
	}
}

// State 3 is first found by the long way, through states whose bound is too hopeful, and then by the short one.
func TestGuidedOrderKeepsTheShorterWayToAState(t *testing.T) {
	rules := table{
		0: {1, 4, 0, 0},
		1: {2, 1, 1, 1},
		2: {3, 2, 2, 2},
		3: {5, 3, 3, 3},
		4: {3, 4, 4, 4},
		5: {6, 5, 5, 5},
		6: {6, 6, 6, 6},
	}
	bound := bounds{0: 2, 1: 1, 2: 1, 3: 2, 4: 3, 5: 1, 6: 0}
	space := guided(bfs.Space{Rules: rules, Goal: 6, Size: 7}, bound, unlimited)
	expect(t, search(t, new(bfs.Searcher), space), outcome{path: "RUUU", found: true, visited: 7})
}

func TestGuidedOrderGivesUpPastItsPatience(t *testing.T) {
	// Guided order expands the 11 states from S to G. Plain order goes 9 cells each way, and expands 19.
	m := newMaze("..........S.........G")
	want := strings.Repeat("R", 10)
	for _, test := range []struct{ patience, visited, expanded int }{
		{patience: 10, visited: 11, expanded: 11},
		{patience: 9, visited: 20, expanded: 10 + 19},
		{patience: 0, visited: 20, expanded: 1 + 19},
	} {
		for _, space := range []bfs.Space{m.space(), m.latticeSpace()} {
			got := search(t, new(bfs.Searcher), guided(space, m, test.patience))
			expect(t, got, outcome{path: want, found: true, visited: test.visited})
		}
		if got := expansions(t, new(bfs.Searcher), guided(m.space(), m, test.patience)); got != test.expanded {
			t.Errorf("with a patience of %d: %d states were expanded, want %d", test.patience, got, test.expanded)
		}
	}
}

// In a corridor with a bound of 0, every move is a detour of 1.
func TestGuidedOrderGivesUpOnABoundThatIsFarTooLow(t *testing.T) {
	for _, test := range []struct{ moves, expanded int }{
		{moves: 513, expanded: 514},
		{moves: 514, expanded: 514 + 514},
	} {
		m := newMaze("S" + strings.Repeat(".", test.moves-1) + "G")
		space := guided(m.space(), bounds{}, unlimited)
		want := outcome{path: strings.Repeat("R", test.moves), found: true, visited: test.moves + 1}
		expect(t, search(t, new(bfs.Searcher), space), want)
		if got := expansions(t, new(bfs.Searcher), space); got != test.expanded {
			t.Errorf("%d moves: %d states were expanded, want %d", test.moves, got, test.expanded)
		}
	}
}

// longSearches returns a space for each loop of the search. Each has 100,000 states, and no path.
func longSearches() map[string]bfs.Space {
	const states = 100_000
	m := newMaze("S" + strings.Repeat(".", states-1) + "#G")
	return map[string]bfs.Space{
		"plain":   m.space(),
		"lattice": m.latticeSpace(),
		"guided":  guided(m.space(), m, unlimited),
	}
}

// A checkedContext counts how often it is checked, and ends at a given check.
type checkedContext struct {
	context.Context
	checks, endsAt int
}

func (c *checkedContext) Err() error {
	c.checks++
	if c.checks >= c.endsAt {
		return context.Canceled
	}
	return nil
}

func TestASearchStopsWithItsContext(t *testing.T) {
	for name, space := range longSearches() {
		var s bfs.Searcher
		ctx := &checkedContext{Context: t.Context(), endsAt: unlimited}
		_, _, err := s.Search(ctx, space, letters, unlimited)
		if err != nil || ctx.checks != 6 {
			t.Errorf("%s: got %v after %d checks, want one for each 16,384 states", name, err, ctx.checks)
		}
		ctx = &checkedContext{Context: t.Context(), endsAt: 2}
		_, _, err = s.Search(ctx, space, letters, unlimited)
		if !errors.Is(err, context.Canceled) || ctx.checks != 2 {
			t.Errorf("%s: got %v after %d checks, want context.Canceled after 2", name, err, ctx.checks)
		}
	}
}

// The budget bounds memory, so a search must stop when it is spent, and not just fail at the end.
func TestASearchStopsAtItsBudget(t *testing.T) {
	for _, name := range []string{"plain", "guided"} {
		space := longSearches()[name]
		rules := &recorder{Rules: space.Rules}
		space.Rules = rules
		_, _, err := new(bfs.Searcher).Search(t.Context(), space, letters, 100)
		want := map[string]int{"plain": 100, "guided": 101}[name] // Guided order expands a state as it visits it.
		if !errors.Is(err, bfs.ErrBudget) || rules.expanded != want {
			t.Errorf("%s: got %v after expanding %d states, want ErrBudget after %d", name, err, rules.expanded, want)
		}
	}
}

// Each search is cut short in each way. Whatever it left behind would bar a state of the next, or lead it astray.
func TestASearcherStartsEachSearchAfresh(t *testing.T) {
	room := newMaze(`
		S...#...
		..#...#G`)
	sparse := room.space()
	sparse.Size = 1 << 20 // Only the words that were written are cleared.
	sparseLattice := room.latticeSpace()
	sparseLattice.Size = 1 << 20
	spaces := longSearches()
	spaces["sparse"] = sparse
	spaces["sparse lattice"] = sparseLattice
	spaces["guided room"] = guided(room.space(), room, unlimited)
	spaces["given up"] = guided(room.latticeSpace(), room, 2)

	corridor := newMaze("..........S.........G")
	var s bfs.Searcher
	for name, space := range spaces {
		for _, budget := range []int{3, unlimited} {
			t.Run(name, func(t *testing.T) {
				interrupted := func() {
					_, _, _ = s.Search(&checkedContext{Context: t.Context(), endsAt: 1}, space, letters, budget)
				}
				interrupted()
				if got := expansions(t, &s, bfs.Space{Rules: tree(500), Goal: 500, Size: 501}); got != 500 {
					t.Errorf("then plain order expanded %d states of 500", got)
				}
				interrupted()
				if got := expansions(t, &s, guided(corridor.space(), corridor, unlimited)); got != 11 {
					t.Errorf("then guided order expanded %d states, want 11", got)
				}
			})
		}
	}
}
