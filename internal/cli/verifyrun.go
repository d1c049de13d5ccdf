package cli

import (
	"context"
	"fmt"
	"iter"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/internal/options"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/internal/verify"
	"github.com/puzzleq/puzzleq/tasks"
)

func addProgramFlags(cmd *cobra.Command, program *verify.Program) {
	cmd.Flags().StringVar(&program.Command, "run", "", "get the answers from this shell `COMMAND`")
	addFlags(cmd,
		options.Option{
			Name:  "time-limit",
			Usage: fmt.Sprintf("end each run of the command after `DURATION` (default %s)", program.TimeLimit),
			Set:   options.Parsed(&program.TimeLimit, options.ParseTimeout),
		},
		options.Option{
			Name:  "concurrency",
			Usage: "run the command `N` times at once (default: one a core)",
			Set:   options.Count(&program.Parallel, 1),
		},
	)
}

// verifyProgram prints the total and the smallest board that is answered wrongly, also when it is interrupted.
func (s *score) verifyProgram(ctx context.Context, program verify.Program) error {
	a := s.app
	var smallest *verify.Verdict
	verdicts := program.Judge(ctx, s.validOnly(s.solve(ctx)), s.req.Problem)
	err := s.addAll(verdicts, func(wrong *verify.Verdict) {
		if smallest == nil || isSmaller(wrong, smallest) {
			smallest = new(*wrong)
		}
	})
	if err == nil {
		err = s.end(a.stderr)
	} else if s.total > 0 {
		_ = s.end(a.stderr) // The first error is the one to tell.
	}
	if smallest != nil && !a.json {
		fmt.Fprintf(a.stderr, "The smallest is %s\n", verdictText(smallest, a.stderrIsTerminal()))
		board := output.AppendInput(nil, smallest.Expected.Puzzle)
		if _, err := a.stdout.Write(board); err != nil {
			return err
		}
	}
	return err
}

// isSmaller compares two puzzles by their cells, and then by their moves.
func isSmaller(a, b *verify.Verdict) bool {
	cellsA, cellsB := len(a.Expected.Puzzle.Cells), len(b.Expected.Puzzle.Cells)
	if cellsA != cellsB {
		return cellsA < cellsB
	}
	return a.Expected.Moves() < b.Expected.Moves()
}

// validOnly keeps from a program the puzzles that no judge would send.
func (s *score) validOnly(puzzles iter.Seq2[*tasks.Result, error]) iter.Seq2[*tasks.Result, error] {
	return func(yield func(*tasks.Result, error) bool) {
		for result, err := range puzzles {
			if err == nil && result.Status == tasks.Invalid {
				s.flawedInput.Store(true)
				s.app.note("skipped an invalid puzzle: " + result.Error)
				continue
			}
			if !yield(result, err) {
				return
			}
		}
	}
}
