package verify

import (
	"context"
	"errors"
	"slices"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/shrink"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// shrinkTimeLimits is how many of the program's time limits shrinking may take in all.
const shrinkTimeLimits = 10

// A Shrunk is the smallest form of a failure that was found.
type Shrunk struct {
	Trial
	Runs       int
	IsMinimal  bool // nothing that is one step smaller fails in that way; otherwise the runs or the time ran out
	IsUnsteady bool // the program did not fail again on the same input, which is left as it was
}

// Shrink looks for a smaller input on which the program fails for the same reason. It returns the smallest so far
// even with an error. The budget of states is for solving each smaller board.
func (p Program) Shrink(ctx context.Context, failure Trial, problem *grid.Problem, maxStates int) (Shrunk, error) {
	if p.ShrinkRuns == 0 {
		return Shrunk{Trial: failure}, nil
	}
	bounded, cancel := context.WithTimeout(ctx, shrinkTimeLimits*p.TimeLimit)
	defer cancel()
	s := &shrinker{
		runner:   runner{Program: p, problem: problem, maxRuns: p.ShrinkRuns},
		solver:   solver.Solver{MaxStates: maxStates},
		smallest: Shrunk{Trial: failure},
	}
	err := s.shrink(bounded)
	s.smallest.Runs = s.runs
	if errors.Is(err, errNoRunsLeft) || errors.Is(err, context.DeadlineExceeded) {
		err = ctx.Err()
	}
	return s.smallest, err
}

type shrinker struct {
	runner
	solver   solver.Solver
	smallest Shrunk
}

func (s *shrinker) shrink(ctx context.Context) error {
	// Most failures need no other case, and then this one run saves dropping them one by one.
	fails, err := s.fails(ctx, []solver.Puzzle{s.smallest.Expected.Puzzle})
	if err == nil && !fails {
		fails, err = s.fails(ctx, puzzlesOf(s.smallest.Input))
	}
	if err != nil {
		return err
	}
	if !fails {
		s.smallest.IsUnsteady = true
		return nil
	}
	err = shrink.Cases(ctx, puzzlesOf(s.smallest.Input), s.fails)
	s.smallest.IsMinimal = err == nil
	return err
}

// fails is a shrink.Test, which keeps the last failure. All the cases get the move limit of the one that failed.
func (s *shrinker) fails(ctx context.Context, puzzles []solver.Puzzle) (bool, error) {
	cases := make([]tasks.Result, len(puzzles))
	for i, puzzle := range puzzles {
		cases[i].Job = tasks.Job{Puzzle: puzzle, MaxMoves: s.smallest.Expected.MaxMoves}
		if err := chunk.Solve(ctx, &s.solver, &cases[i]); err != nil {
			return false, err
		}
		if cases[i].Status == tasks.Failed {
			return false, nil
		}
	}
	trials, err := s.judge(ctx, cases)
	at := slices.IndexFunc(trials, func(t Trial) bool { return t.Reason == s.smallest.Reason })
	if at >= 0 {
		s.smallest.Trial = trials[at]
	}
	return at >= 0, err
}
