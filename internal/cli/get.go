package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/internal/options"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

func (a *app) getCommand() *cobra.Command {
	var req options.Request
	cmd := &cobra.Command{
		Use:               "get JOB...",
		Short:             "Print the results of single jobs",
		Example:           `  puzzleq get nightly:17 nightly:18 --wait --json`,
		Args:              takes(1, anyNumber),
		ValidArgsFunction: cobra.NoFileCompletions,
		PreRunE:           a.checkFormat(&req),
		RunE: a.withClient(func(ctx context.Context, client *producer.Client, ids []string) error {
			report := a.newReport(&req)
			report.stored = true
			err := report.addJobs(ctx, client, ids, req.Query())
			return report.end(err)
		}),
	}
	addFlags(cmd, req.ForJob()...)
	addFlags(cmd, waitOption(&req, "wait for each job to finish"), timeoutOption(&req))
	return cmd
}

// addJobs adds the stored results of some jobs.
func (r *report) addJobs(ctx context.Context, client *producer.Client, ids []string, query producer.Query) error {
	query.Waiting = r.waiting
	for _, text := range ids {
		id, err := tasks.ParseJobID(text)
		if err != nil {
			return err
		}
		result, err := client.Get(ctx, id, query)
		if err != nil {
			return err
		}
		if err := r.add(&result); err != nil {
			return err
		}
	}
	return nil
}
