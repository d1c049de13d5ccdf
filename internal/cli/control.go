package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

// controlCommand makes a command that does something to one batch.
func (a *app) controlCommand(name, short, example string, run func(context.Context, *producer.Client, string) error) *cobra.Command {
	return &cobra.Command{
		Use: name + " BATCH", Short: short, Example: "  " + example,
		Args: takes(1, 1), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withClient(func(ctx context.Context, client *producer.Client, args []string) error {
			return run(ctx, client, args[0])
		}),
	}
}

func (a *app) printChanged(batch tasks.Batch, err error) error {
	if err != nil {
		return err
	}
	return a.print(batch, fmt.Sprintf("%s is %s: %s", batch.ID, batch.State, countsText(countsOf(batch))))
}

func (a *app) cancelCommand() *cobra.Command {
	return a.controlCommand("cancel", "Stop a batch; its finished results stay", "puzzleq cancel nightly",
		func(ctx context.Context, client *producer.Client, id string) error {
			return a.printChanged(client.Cancel(ctx, id))
		})
}

func (a *app) retryCommand() *cobra.Command {
	var maxStates int
	cmd := a.controlCommand("retry", "Run a batch's failed and canceled jobs again", "puzzleq retry nightly --max-states 200000000",
		func(ctx context.Context, client *producer.Client, id string) error {
			return a.printChanged(client.Retry(ctx, id, maxStates))
		})
	countFlag(cmd, &maxStates, "max-states", "raise the search budget of each job to `N` states")
	return cmd
}

func (a *app) deleteCommand() *cobra.Command {
	var ignoreNotFound bool
	cmd := a.controlCommand("delete", "Remove a batch with all its results, and free its name", "puzzleq delete nightly --ignore-not-found",
		func(ctx context.Context, client *producer.Client, id string) error {
			err := client.Delete(ctx, id)
			outcome := struct {
				ID      string `json:"id"`
				Deleted bool   `json:"deleted"`
			}{id, err == nil}
			if ignoreNotFound && errors.Is(err, tasks.ErrNotFound) {
				return a.print(outcome, "")
			} else if err != nil {
				return err
			}
			return a.print(outcome, id+" is deleted")
		})
	cmd.Flags().BoolVar(&ignoreNotFound, "ignore-not-found", false, "succeed if there is no such batch")
	return cmd
}
