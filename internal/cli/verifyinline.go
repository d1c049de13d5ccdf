package cli

import (
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/internal/options"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/internal/verify"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// notInline are the flags of verify that mean nothing with --inline.
var notInline = []string{"run", "time-limit", "concurrency", "shrink", "attempted"}

// verifyInline is verify --inline [FILE].
func (a *app) verifyInline(cmd *cobra.Command, args []string, req *options.Request) error {
	for _, name := range notInline {
		if cmd.Flags().Changed(name) {
			return usageError(cmd, "--inline cannot go with --"+name)
		}
	}
	if len(args) > 1 {
		return usageError(cmd, "--inline takes at most one FILE, whose lines hold both puzzles and attempts")
	}
	if req.Format != "" && req.Format != output.JSONL {
		return usageError(cmd, "--inline writes only JSON Lines")
	}
	a.json = true
	a.bar = &bar{} // The terminal may be that of the program at the other end of the pipe.
	if len(args) == 0 || args[0] == "-" {
		return a.newScore("-", req).verifyLines(cmd.Context(), "stdin", a.stdin)
	}
	file, err := os.Open(args[0])
	if err != nil {
		return err
	}
	defer file.Close()
	return a.newScore(args[0], req).verifyLines(cmd.Context(), args[0], file)
}

// verifyLines prints each line's verdict before it reads the next, and the total at the end.
func (s *score) verifyLines(ctx context.Context, name string, lines io.Reader) error {
	req := s.req
	ownSolver := solver.Solver{MaxStates: req.MaxStates}
	solve := func(ctx context.Context, job *tasks.Result) error {
		err := chunk.SolveUnvalidated(ctx, &ownSolver, job)
		if chunk.SpentBudget(&job.Outcome) {
			job.Error += "; " + raiseBudget
		}
		return err
	}
	judge := verify.Judge{Problem: req.Problem, RequirePath: req.RequirePath}
	for verdict, err := range judge.Inline(ctx, input.Entries(name, lines, req.InputOptions()), solve) {
		if err != nil {
			return err
		}
		if err := s.add(&verdict); err != nil {
			return err
		}
		if err := s.out.Flush(); err != nil {
			return err
		}
	}
	return s.end(s.app.stderr)
}
