package bfs_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/puzzleq/puzzleq/solver/internal/bfs"
)

// A graph is wide rules whose states are numbered. The number is a state's last word, and the others are zero.
type graph struct {
	words    int
	edges    func(from int) []edge
	goal     int
	bounds   []int // by state, or nil for none
	expanded int
}

type edge struct{ to, moves int }

func (g *graph) state(number int) []uint64 { return append(make([]uint64, g.words-1), uint64(number)) }
func (g *graph) number(state []uint64) int { return int(state[g.words-1]) }
func (g *graph) Won(state []uint64) bool   { return g.number(state) == g.goal }

func (g *graph) Expand(from []uint64, reach func([]uint64, int)) {
	g.expanded++
	for _, e := range g.edges(g.number(from)) {
		reach(g.state(e.to), e.moves)
	}
}

func (g *graph) Bound(state []uint64) int {
	if g.bounds == nil {
		return 0
	}
	return g.bounds[g.number(state)]
}

// length returns the moves along a path that starts at 0 and wins, or -1 for no path.
func (g *graph) length(t *testing.T, path [][]uint64) int {
	t.Helper()
	if path == nil {
		return -1
	}
	if g.number(path[0]) != 0 || !g.Won(path[len(path)-1]) {
		t.Fatalf("the path %v has the wrong ends", path)
	}
	moves := 0
	for i := 1; i < len(path); i++ {
		edges := g.edges(g.number(path[i-1]))
		at := slices.IndexFunc(edges, func(e edge) bool { return e.to == g.number(path[i]) })
		if at < 0 {
			t.Fatalf("no move leads to state %d of %v", i, path)
		}
		moves += edges[at].moves
	}
	return moves
}

// movesToGoal returns the fewest moves from each of so many states, or -1. It relaxes every edge until none changes.
func (g *graph) movesToGoal(states int) []int {
	fewest := slices.Repeat([]int{-1}, states)
	fewest[g.goal] = 0
	for changed := true; changed; {
		changed = false
		for from := range states {
			for _, e := range g.edges(from) {
				moves := e.moves + fewest[e.to]
				if fewest[e.to] >= 0 && (fewest[from] < 0 || moves < fewest[from]) {
					fewest[from] = moves
					changed = true
				}
			}
		}
	}
	return fewest
}

func randomGraph(random *rand.Rand, states, longestLeap int) *graph {
	edges := make([][]edge, states)
	for from := range edges {
		for _, to := range random.Perm(states)[:random.IntN(6)] {
			edges[from] = append(edges[from], edge{to: to, moves: 1 + random.IntN(longestLeap)})
		}
	}
	return &graph{words: 1 + random.IntN(5), goal: random.IntN(states), edges: func(at int) []edge { return edges[at] }}
}

// binaryTree has the states up to last, and no way to its goal unless that is one of them.
func binaryTree(words, last, goal int) *graph {
	edges := func(from int) []edge {
		back := edge{to: from / 2, moves: 1}
		return []edge{back, {to: min(2*from+1, last), moves: 1}, {to: min(2*from+2, last), moves: 1}}
	}
	return &graph{words: words, goal: goal, edges: edges}
}

// The random bounds are never too high, but jump about, so states are often reached again in fewer moves.
func TestWidePathsAreShortestWithAnyLeapsAndBound(t *testing.T) {
	const states = 60
	random := rand.New(rand.NewPCG(1, 2))
	var s bfs.Searcher
	found := 0
	for i := range 2000 {
		g := randomGraph(random, states, 1+i%7)
		fewest := g.movesToGoal(states)
		for _, moves := range fewest[:i%2*states] {
			if moves < 0 && random.IntN(2) == 0 {
				g.bounds = append(g.bounds, bfs.Hopeless)
			} else {
				g.bounds = append(g.bounds, random.IntN(max(moves, 0)+1))
			}
		}
		path, err := s.SearchWide(t.Context(), g, g.state(0), unlimited)
		if got := g.length(t, path); err != nil || got != fewest[0] {
			t.Fatalf("graph %d: got %d moves and %v, want %d", i, got, err, fewest[0])
		}
		if path != nil {
			found++
		}
	}
	if found < 1000 || found > 1900 {
		t.Errorf("%d of 2000 graphs have a path", found)
	}
}

func TestAWideBoundSparesStates(t *testing.T) {
	g := binaryTree(1, 1023, 700)
	g.bounds = g.movesToGoal(1024)
	path, err := new(bfs.Searcher).SearchWide(t.Context(), g, g.state(0), unlimited)
	if got := g.length(t, path); err != nil || got != 9 || g.expanded != 9 {
		t.Errorf("got %d moves and %v after %d states, want 9 after 9", got, err, g.expanded)
	}
}

// The larger trees outgrow the first page and the table that is kept.
func TestEachWideStateIsExpandedOnce(t *testing.T) {
	var s bfs.Searcher
	for _, test := range []struct{ words, states int }{{1, 800_000}, {3, 1000}, {600, 3000}, {600_000, 5}, {1, 10}} {
		g := binaryTree(test.words, test.states-1, -1)
		path, err := s.SearchWide(t.Context(), g, g.state(0), unlimited)
		if path != nil || err != nil || g.expanded != test.states {
			t.Errorf("%+v: got %v, %v after %d states", test, path, err, g.expanded)
		}
	}
}

func TestAStateCountsOnceForEachSixteenBytes(t *testing.T) {
	var s bfs.Searcher
	for words, enough := range map[int]int{1: 100, 2: 100, 3: 150, 8: 400} {
		g := binaryTree(words, 99, -1)
		if _, err := s.SearchWide(t.Context(), g, g.state(0), enough); err != nil {
			t.Errorf("%d words under a budget of %d: %v", words, enough, err)
		}
		if _, err := s.SearchWide(t.Context(), g, g.state(0), enough-1); !errors.Is(err, bfs.ErrBudget) {
			t.Errorf("%d words under a budget of %d: got %v, want ErrBudget", words, enough-1, err)
		}
	}
}

func TestAWideSearchStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	g := binaryTree(1, 1000, -1)
	edges := g.edges
	g.edges = func(from int) []edge {
		if g.expanded == 10 {
			cancel()
		}
		return edges(from)
	}
	_, err := new(bfs.Searcher).SearchWide(ctx, g, g.state(0), unlimited)
	if !errors.Is(err, context.Canceled) || g.expanded != 10 {
		t.Errorf("got %v after %d states, want context.Canceled after 10", err, g.expanded)
	}
}
