// Package kindtest holds a kind's fast form and its bound against its plain rules.
package kindtest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/puzzleq/puzzleq/internal/reference"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
)

// laterPositions is how many positions Check tries beside each board. They are some random moves away from it.
const (
	laterPositions = 2
	maxWalk        = 8
)

// Check fails the test unless the solver agrees with an exhaustive search by the plain rules alone, on each board and
// on some positions that follow from it. Every path must win, and be as short as can be, and the shortest paths must
// be as many. A board's Mirrors and its Tidy form must take the same number of moves. Keep the boards small, since that
// search is slow. It returns the fewest moves for each board, or -1, so that you can see what was covered.
func Check(t testing.TB, kind *grid.Kind, boards ...grid.Board) []int {
	t.Helper()
	if len(boards) == 0 {
		t.Fatal("there is no board to check")
	}
	var s solver.Solver // One serves all, so that whatever a board leaves behind shows in the next.
	random := rand.New(rand.NewPCG(1, 2))
	var lengths []int
	for _, board := range boards {
		p := solver.Puzzle{Kind: kind, Board: board}
		for i := range 1 + laterPositions {
			length, err := compare(t.Context(), &s, p)
			if err != nil {
				t.Fatalf("%v, on the board\n%s", err, picture(p))
			}
			if i == 0 {
				lengths = append(lengths, length)
			}
			p.Board = walk(random, p)
		}
	}
	for i, board := range boards {
		p := solver.Puzzle{Kind: kind, Board: board}
		if err := checkImages(t.Context(), &s, p, lengths[i]); err != nil {
			t.Fatalf("%v, on the board\n%s", err, picture(p))
		}
	}
	return lengths
}

// Generate returns that many boards from the kind's own generator, and always the same ones.
func Generate(t testing.TB, kind *grid.Kind, shape grid.Shape, count int) []grid.Board {
	t.Helper()
	if kind.Generate == nil {
		t.Fatalf("the kind %s has no Generate; give Check some boards of your own", kind.Name)
	}
	random := rand.New(rand.NewPCG(1, 2))
	boards := make([]grid.Board, count)
	for i := range boards {
		board, err := kind.Generate(random, shape)
		if err != nil {
			t.Fatal(err)
		}
		boards[i] = board
	}
	return boards
}

// compare returns the fewest moves, or the first fault that it finds.
func compare(ctx context.Context, s *solver.Solver, p solver.Puzzle) (int, error) {
	if err := checkMoves(p); err != nil {
		return 0, err
	}
	cells := slices.Clone(p.Cells)
	got, err := s.Solve(ctx, p)
	if err != nil {
		return 0, err
	}
	want := reference.Shortest(p)
	switch {
	case !slices.Equal(cells, p.Cells):
		return 0, fmt.Errorf("the rules have changed the cells %q", cells)
	case !got.Solvable && want >= 0:
		return 0, fmt.Errorf("the search finds no path, but the plain rules have one of %d moves", want)
	case !got.Solvable:
		return want, nil
	}
	won, err := p.Replay(got.Path, nil)
	switch {
	case err != nil:
		return 0, fmt.Errorf("the search's path %q is %w", got.Path, err)
	case !won:
		return 0, fmt.Errorf("the search's path %q does not win", got.Path)
	case got.Moves() != want:
		return 0, fmt.Errorf("the search's path %q has %d moves, but %d are enough", got.Path, got.Moves(), want)
	}
	if err := checkBound(p, want); err != nil {
		return 0, err
	}
	return want, checkCount(ctx, s, p, want)
}

func checkCount(ctx context.Context, s *solver.Solver, p solver.Puzzle, fewest int) error {
	got, err := s.CountPaths(ctx, p, fewest)
	if err != nil {
		return err
	}
	if want := reference.CountPaths(p); got != want {
		return fmt.Errorf("the search counts %d shortest paths, but the plain rules have %d", got, want)
	}
	return nil
}

// checkMoves finds the faults of plain rules that an exhaustive search would share.
func checkMoves(p solver.Puzzle) error {
	if p.Check() != nil || p.Kind.Rules == nil || p.Kind.Rules.Moves == nil {
		return nil // The solver says what is wrong.
	}
	before := p.Clone()
	names := map[string]bool{}
	for _, move := range p.Kind.Rules.Moves(before) {
		if names[move.Name] {
			return fmt.Errorf("two moves are named %q", move.Name)
		}
		if len(move.After.Cells) > 0 && &move.After.Cells[0] == &before.Cells[0] {
			return fmt.Errorf("the move %q is made on the board itself, not on a Clone", move.Name)
		}
		names[move.Name] = true
	}
	return nil
}

// checkBound finds a bound that is too high even where that has done no harm.
func checkBound(p solver.Puzzle, fewest int) error {
	rules := p.Kind.Rules
	var bounds []int
	if rules != nil && rules.Bound != nil {
		bounds = append(bounds, rules.Bound(p.Board))
	}
	if rules != nil && rules.NewFast != nil {
		fast := rules.NewFast()
		bounds = append(bounds, fast.Bound(fast.Start(p.Board)))
	}
	for _, bound := range bounds {
		if bound > fewest || bound == grid.Hopeless {
			return fmt.Errorf("the bound is %d, but %d moves are enough", bound, fewest)
		}
	}
	return nil
}

// walk returns a valid board that is a few random moves on, or else the same one.
func walk(random *rand.Rand, p solver.Puzzle) grid.Board {
	rules := p.Kind.Rules
	if rules == nil {
		return p.Board
	}
	for range 1 + random.IntN(maxWalk) {
		moves := rules.Moves(p.Board)
		if len(moves) == 0 {
			break
		}
		next := solver.Puzzle{Kind: p.Kind, Board: moves[random.IntN(len(moves))].After}
		if next.Check() == nil {
			p = next
		}
	}
	return p.Board
}

func picture(p solver.Puzzle) string {
	if !p.HasAllCells() {
		return fmt.Sprintf("%q", p.Cells)
	}
	var text []byte
	for row := range p.Rows {
		text = fmt.Appendf(text, "%q\n", p.Row(row))
	}
	return string(text)
}
