package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/producer"
)

func (a *app) resultsCommand() *cobra.Command {
	var flags puzzleFlags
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
			return a.newReport(&flags).export(ctx, client, batch, producer.Query{
				MaxMoves: flags.Limits(), Puzzles: flags.puzzles, Wait: wait.wait, Deadline: wait.deadline(),
			})
		}),
	}
	flags.addLimits(cmd)
	flags.addOutput(cmd)
	flags.addFilter(cmd)
	wait.add(cmd, "print each result as it finishes, until the batch ends")
	return cmd
}
