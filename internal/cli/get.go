package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

func (a *app) getCommand() *cobra.Command {
	var flags puzzleFlags
	var wait waitFlags
	cmd := &cobra.Command{
		Use:               "get JOB...",
		Short:             "Print the results of single jobs",
		Example:           `  puzzleq get nightly:17 nightly:18 --wait --json`,
		Args:              takes(1, -1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withClient(func(ctx context.Context, client *producer.Client, args []string) error {
			report := a.newReport(&flags)
			q := producer.Query{MaxMoves: flags.Limits(), Puzzles: flags.puzzles, Wait: wait.wait, Deadline: wait.deadline(), Waiting: report.waiting}
			for _, arg := range args {
				id, err := tasks.ParseJobID(arg)
				if err != nil {
					return report.end(err)
				}
				result, err := client.Get(ctx, id, q)
				if err == nil {
					err = report.add(&result)
				}
				if err != nil {
					return report.end(err)
				}
			}
			return report.end(nil)
		}),
	}
	flags.addLimits(cmd)
	flags.addOutput(cmd)
	wait.add(cmd, "wait for each job to finish")
	return cmd
}
