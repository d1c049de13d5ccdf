package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/internal/options"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

func (a *app) cancelCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "cancel BATCH",
		Short:             "Stop a batch; its finished results stay",
		Example:           "  puzzleq cancel nightly",
		Args:              takes(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withClient(func(ctx context.Context, client *producer.Client, args []string) error {
			batch, err := client.Cancel(ctx, args[0])
			if err != nil {
				return err
			}
			return a.printChanged(batch)
		}),
	}
}

func (a *app) retryCommand() *cobra.Command {
	var req options.Request
	cmd := &cobra.Command{
		Use:               "retry BATCH",
		Short:             "Run a batch's failed and canceled jobs again",
		Example:           "  puzzleq retry nightly --max-states 200000000",
		Args:              takes(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withClient(func(ctx context.Context, client *producer.Client, args []string) error {
			batch, err := client.Retry(ctx, args[0], req.MaxStates)
			if err != nil {
				return err
			}
			return a.printChanged(batch)
		}),
	}
	addFlags(cmd, req.ForRetry()...)
	return cmd
}

func (a *app) printChanged(batch tasks.Batch) error {
	return printDocument(a, batch, fmt.Sprintf("%s is %s: %s", batch.ID, batch.State, countsOf(batch).text()))
}

// A deletion is what delete prints.
type deletion struct {
	ID      string `json:"id"`
	Deleted bool   `json:"deleted"`
}

func (a *app) deleteCommand() *cobra.Command {
	var req options.Request
	cmd := &cobra.Command{
		Use:   "delete BATCH...",
		Short: "Remove batches with all their results, and free their names",
		Example: `  puzzleq delete nightly --ignore-not-found
  puzzleq delete monday tuesday`,
		Args:              takes(1, anyNumber),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withClient(func(ctx context.Context, client *producer.Client, args []string) error {
			return a.deleteEach(ctx, client, args, req.IgnoreNotFound)
		}),
	}
	addFlags(cmd, req.ForDelete()...)
	return cmd
}

// deleteEach goes on past trouble that is one batch's own. Any other would only repeat, so it stops there.
func (a *app) deleteEach(ctx context.Context, client *producer.Client, ids []string, ignoreNotFound bool) error {
	var failure error
	for _, id := range ids {
		err := client.Delete(ctx, id)
		switch {
		case err == nil:
			err = printDocument(a, deletion{ID: id, Deleted: true}, id+" is deleted")
		case ignoreNotFound && errors.Is(err, tasks.ErrNotFound):
			err = printDocument(a, deletion{ID: id}, "")
		case concernsOneBatch(err):
			a.note(err.Error())
			failure = exitError
			continue
		}
		if err != nil {
			return err
		}
	}
	return failure
}

func concernsOneBatch(err error) bool {
	return errors.Is(err, tasks.ErrNotFound) || errors.Is(err, tasks.ErrInvalid) || errors.Is(err, tasks.ErrUnreadable)
}
