package kindtest

import (
	"context"
	"fmt"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
)

// checkImages fails unless a board's mirror images and its tidied form are valid, and take as many moves as it does.
func checkImages(ctx context.Context, s *solver.Solver, p solver.Puzzle, fewest int) error {
	if p.Kind.Tidy != nil {
		tidied := p.Clone()
		p.Kind.Tidy(tidied)
		if err := checkSameMoves(ctx, s, p.Kind, tidied, fewest); err != nil {
			return fmt.Errorf("its tidied form %w", err)
		}
	}
	if p.Kind.Mirrors == nil {
		return nil
	}
	for i, mirror := range p.Kind.Mirrors(p.Board) {
		if err := checkSameMoves(ctx, s, p.Kind, mirror, fewest); err != nil {
			return fmt.Errorf("its mirror image %d %w", i+1, err)
		}
	}
	return nil
}

func checkSameMoves(ctx context.Context, s *solver.Solver, kind *grid.Kind, image grid.Board, want int) error {
	solution, err := s.Solve(ctx, solver.Puzzle{Kind: kind, Board: image})
	if err != nil {
		return fmt.Errorf("cannot be solved: %w", err)
	}
	got := -1
	if solution.Solvable {
		got = solution.Moves()
	}
	if got != want {
		return fmt.Errorf("takes %d moves, and the board itself %d", got, want)
	}
	return nil
}
