package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

func (a *app) statusCommand() *cobra.Command {
	var watch bool
	var wait waitFlags
	cmd := &cobra.Command{
		Use:   "status [BATCH]",
		Short: "Show one batch's progress, or all batches and workers",
		Example: `  puzzleq status --watch
  puzzleq status nightly --wait --timeout 10m --json`,
		Args:              takes(0, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withClient(func(ctx context.Context, client *producer.Client, args []string) error {
			if wait.timeout > 0 {
				var cancel context.CancelFunc
				ctx, cancel = context.WithTimeoutCause(ctx, wait.timeout, errTimeout)
				defer cancel()
			}
			switch {
			case len(args) == 0 && wait.wait:
				return errors.New("status --wait needs a BATCH")
			case len(args) == 0:
				return a.statusOfAll(ctx, client, watch)
			case watch || wait.wait:
				return a.follow(ctx, client, args[0], watch)
			}
			batch, err := client.Status(ctx, args[0])
			if err != nil {
				return err
			}
			return a.print(batch, batchText(batch))
		}),
	}
	cmd.Flags().BoolVar(&watch, "watch", false, "keep it up to date, until the batch ends")
	wait.add(cmd, "return when the batch ends")
	return cmd
}

// redraw is how often --watch prints.
const redraw = time.Second

// follow prints a batch's last status and, if watch is set, those on the way.
func (a *app) follow(ctx context.Context, client *producer.Client, id string, watch bool) error {
	var shown time.Time
	var stalled string
	for batch, err := range client.Watch(ctx, id) {
		switch {
		case errors.Is(err, errTimeout) && batch.ID != "":
			return errors.Join(a.print(batch, a.fresh(watch)+batchText(batch)), timedOut(id, batch.Total-batch.Finished))
		case err != nil:
			return err
		case batch.State.Ended(), watch && time.Since(shown) > redraw*9/10:
			if err := a.print(batch, a.fresh(watch)+batchText(batch)); err != nil {
				return err
			}
			shown = time.Now()
		case !watch:
			a.showWaiting(batch, &stalled)
		}
	}
	return nil
}

// fresh returns what makes the next text replace the last, where that can be done.
func (a *app) fresh(watch bool) string {
	if watch && a.terminal {
		return "\x1b[H\x1b[J"
	}
	return ""
}

// A system is what status prints when it is given no batch.
type system struct {
	Batches []tasks.Batch `json:"batches"`
	tasks.Overview
}

func (a *app) statusOfAll(ctx context.Context, client *producer.Client, watch bool) error {
	for first := true; ; first = false {
		all, err := readSystem(ctx, client, watch && !a.json)
		if !first && errors.Is(err, tasks.ErrUnavailable) {
			all.Stalled, err = fmt.Sprint(tasks.ErrUnavailable), nil
		}
		if err == nil {
			err = a.print(all, a.fresh(watch)+systemText(all))
		}
		if err != nil || !watch {
			return err
		}
		select {
		case <-time.After(redraw):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// readSystem reads all batches, or just a screenful of the newest.
func readSystem(ctx context.Context, client *producer.Client, screenful bool) (all system, err error) {
	all.Batches = []tasks.Batch{}
	for batch, err := range client.Batches(ctx, "") {
		if err != nil {
			return all, err
		}
		if all.Batches = append(all.Batches, batch); screenful && len(all.Batches) == 15 {
			break
		}
	}
	all.Overview, err = client.Overview(ctx)
	return all, err
}
