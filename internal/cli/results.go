package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

// filterFlags are --status and --moves.
type filterFlags struct{ tasks.Filter }

func (f *filterFlags) add(cmd *cobra.Command) {
	cmd.Flags().Func("status", "only jobs of this `STATUS`; separate several with commas", func(names string) error {
		parsed, err := tasks.ParseFilter(names, "")
		f.Statuses = append(f.Statuses, parsed.Statuses...)
		return err
	})
	cmd.Flags().Func("moves", "only jobs whose shortest path is in this `RANGE`: 8..14, 8.., ..14 or 8", func(text string) error {
		span, err := tasks.ParseRange(text)
		f.Moves = &span
		return err
	})
	var names []string
	for _, status := range tasks.Statuses() {
		names = append(names, string(status))
	}
	choose(cmd, "status", names...)
}

func (a *app) resultsCommand() *cobra.Command {
	var flags puzzleFlags
	var filter filterFlags
	var wait waitFlags
	cmd := &cobra.Command{
		Use:   "results BATCH",
		Short: "Print a batch's results in input order",
		Example: `  puzzleq results nightly --wait --format csv > results.csv
  puzzleq results nightly --moves 8..14 --with-puzzles > hard.jsonl`,
		Args:              takes(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withClient(func(ctx context.Context, client *producer.Client, args []string) error {
			batch, err := client.Status(ctx, args[0])
			if err != nil {
				return err
			}
			report := a.newReport(&flags)
			report.filter = filter.Filter
			return report.export(ctx, client, batch, producer.Query{
				MaxMoves: flags.Limits(), Puzzles: flags.puzzles, Wait: wait.wait, Deadline: wait.deadline(),
			})
		}),
	}
	flags.addLimits(cmd)
	flags.addOutput(cmd)
	filter.add(cmd)
	wait.add(cmd, "print each result as it finishes, until the batch ends")
	return cmd
}
