package anneal_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/anneal"
	"github.com/puzzleq/puzzleq/internal/reference"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

var anyMoves = tasks.Range{Max: math.MaxInt}

func exactly(n int) tasks.Range { return tasks.Range{Min: n, Max: n} }

func square(side int, moves tasks.Range, effort int) *tasks.Recipe {
	return &tasks.Recipe{Rows: exactly(side), Cols: exactly(side), Moves: moves, Effort: effort}
}

func kindNamed(t *testing.T, name string) *grid.Kind {
	t.Helper()
	kind, err := solver.KindNamed(name)
	testbed.Must(t, err)
	return kind
}

func find(t *testing.T, kind *grid.Kind, recipe *tasks.Recipe) solver.Puzzle {
	t.Helper()
	board, err := anneal.Find(t.Context(), new(solver.Solver), kind, recipe)
	testbed.Must(t, err)
	p := solver.Puzzle{Kind: kind, Board: board}
	testbed.Must(t, p.Check())
	return p
}

// Few or no random boards of these sizes are like this.
func TestFindsALengthWithOnePath(t *testing.T) {
	for _, test := range []struct {
		kind        string
		side, moves int
	}{
		{"marble", 10, 40}, {"pacman", 8, 45}, {"rectangle", 8, 30}, {"rushhour", 6, 8}, {"sokoban", 7, 25},
	} {
		recipe := square(test.side, exactly(test.moves), 200_000)
		recipe.Unique = true
		p := find(t, kindNamed(t, test.kind), recipe)
		if moves, paths := reference.Shortest(p), reference.CountPaths(p); moves != test.moves || paths != 1 {
			t.Errorf("%s: %d paths of %d moves, want 1 of %d", test.kind, paths, moves, test.moves)
		}
	}
}

// Ten million random boards reach 37.
func TestTheHardestIsFarBeyondChance(t *testing.T) {
	recipe := square(10, anyMoves, 100_000)
	recipe.Hardest = true
	p := find(t, kindNamed(t, "marble"), recipe)
	if moves := reference.Shortest(p); moves < 55 {
		t.Errorf("it takes %d moves", moves)
	}
	for at, cell := range p.Cells {
		row, col := at/p.Cols, at%p.Cols
		if isEdge := min(row, col) == 0 || max(row, col) == 9; isEdge && cell != '#' {
			t.Fatalf("the border is open at %d, %d", row, col)
		}
	}
}

func TestTheHardestKeepsToItsRange(t *testing.T) {
	recipe := square(10, tasks.Range{Min: 5, Max: 30}, 100_000)
	recipe.Hardest = true
	if moves := reference.Shortest(find(t, kindNamed(t, "marble"), recipe)); moves != 30 {
		t.Errorf("it takes %d moves", moves)
	}
}

// Workers on any processor must find what the client would have found.
func TestARecipeGivesTheSameBoardEverywhere(t *testing.T) {
	digest := sha256.New()
	for _, kind := range solver.Kinds() {
		recipe := square(6, anyMoves, 300)
		recipe.Hardest = true
		fmt.Fprintln(digest, find(t, kind, recipe).Board)
	}
	if got, want := fmt.Sprintf("%.8x", digest.Sum(nil)), "5239c2c1b746fb14"; got != want {
		t.Errorf("the boards have the digest %s, want %s", got, want)
	}
}

func TestAMazeKeepsItsWallsAndADensityItsFloor(t *testing.T) {
	rectangle := kindNamed(t, "rectangle")
	maze := square(11, anyMoves, 2000)
	maze.Hardest = true
	maze.Maze = true
	p := find(t, rectangle, maze)
	for row := range p.Rows - 1 {
		for col := range p.Cols - 1 {
			if string(p.Row(row)[col:col+2])+string(p.Row(row + 1)[col:col+2]) == "0000" {
				t.Errorf("the maze has 2 x 2 cells with no wall at %d, %d", row, col)
			}
		}
	}

	open := square(11, anyMoves, 2000)
	open.Hardest = true
	open.Density = new(0.0)
	if walls := find(t, rectangle, open).Count('1'); walls != 0 {
		t.Errorf("a board of density 0 has %d walls", walls)
	}
}

func TestSaysWhatItDidNotFind(t *testing.T) {
	open := square(6, anyMoves, 50)
	open.Density = new(0.0)
	diagonal := square(3, exactly(4), 500)
	diagonal.Density = new(0.0)
	diagonal.Unique = true
	for _, test := range []struct {
		kind   string
		recipe *tasks.Recipe
		want   string
	}{
		{"pacman", open, "after 50 tries, the search found no board that could be solved"},
		{"marble", square(4, exactly(30), 500), "no board of 30 moves; those that it tried took 1 to "},
		{"rectangle", diagonal, "no board of 4 moves with only one shortest path"},
	} {
		_, err := anneal.Find(t.Context(), new(solver.Solver), kindNamed(t, test.kind), test.recipe)
		if !errors.Is(err, anneal.ErrNotFound) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

func TestStopsWithItsContextAndLeavesTheBudget(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	kind := *kindNamed(t, "marble")
	kind.Tidy = func(grid.Board) { t.Error("the search returns a board") }
	kind.Work = func(grid.Board) int {
		cancel()
		return 0
	}
	s := &solver.Solver{MaxStates: 7}
	_, err := anneal.Find(ctx, s, &kind, square(10, exactly(500), math.MaxInt32))
	if !errors.Is(err, context.Canceled) || s.MaxStates != 7 {
		t.Errorf("got %v, and a budget of %d", err, s.MaxStates)
	}
}
