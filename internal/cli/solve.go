package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/options"
)

func (a *app) solveCommand() *cobra.Command {
	var req options.Request
	cmd := &cobra.Command{
		Use:   "solve [FILE...]",
		Short: "Solve puzzles on all cores, with no queue",
		Long:  "Solve puzzles on all cores, with no queue and no Redis.\n" + aboutFiles,
		Example: `  puzzleq solve levels.txt
  puzzleq solve --problem 13460 < input.txt`,
		PreRunE: a.checkFormat(&req),
		RunE: func(cmd *cobra.Command, paths []string) error {
			source := a.open(paths, req.InputOptions())
			report := a.newReport(&req)
			err := report.addSolved(cmd.Context(), source, req.MaxStates)
			return report.end(err)
		},
	}
	addFlags(cmd, req.ForSolve()...)
	addFlags(cmd, req.ForOutput()...)
	return cmd
}

// addSolved solves the jobs of a source in this process, and adds their results.
func (r *report) addSolved(ctx context.Context, source *source, maxStates int) error {
	bar := r.app.bar
	var shown time.Time
	for result, err := range chunk.SolveAll(ctx, source.jobs, maxStates) {
		if err != nil {
			return err
		}
		if err := r.add(result); err != nil {
			return err
		}
		if bar.terminal != nil && time.Since(shown) > barGap {
			if err := r.out.Flush(); err != nil {
				return err
			}
			bar.show("solving", result.ID.Number, source.estimatedTotal())
			shown = time.Now()
		}
	}
	return nil
}
