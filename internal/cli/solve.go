package cli

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/internal/chunk"
)

func (a *app) solveCommand() *cobra.Command {
	var flags puzzleFlags
	var maxStates int
	cmd := &cobra.Command{
		Use:   "solve [FILE...]",
		Short: "Solve puzzles on all cores, with no queue",
		Long:  "Solve puzzles on all cores, with no queue and no Redis.\n" + aboutFiles,
		Example: `  puzzleq solve levels.txt
  puzzleq solve --problem 13460 < input.txt`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			source, report := a.open(paths, &flags, nil), a.newReport(&flags)
			var shown time.Time
			for result, err := range chunk.SolveAll(cmd.Context(), source.jobs, maxStates) {
				if err == nil {
					err = report.add(result)
				}
				if err != nil {
					return report.end(err)
				}
				if a.bar.terminal != nil && time.Since(shown) > barGap {
					_ = report.Flush() // the next write returns the error again
					a.bar.show("solving", result.ID.Number, source.total())
					shown = time.Now()
				}
			}
			return report.end(nil)
		},
	}
	flags.addInput(cmd)
	flags.addOutput(cmd)
	flags.addFilter(cmd)
	addMaxStates(cmd, &maxStates)
	return cmd
}
