package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/internal/options"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

// redrawTime is how often --watch prints.
const redrawTime = time.Second

func (a *app) statusCommand() *cobra.Command {
	var req options.Request
	var watch bool
	cmd := &cobra.Command{
		Use:   "status [BATCH]",
		Short: "Show one batch's progress, or list the batches and workers",
		Example: `  puzzleq status --watch
  puzzleq status --state done,canceled --limit 100
  puzzleq status nightly --wait --timeout 10m --json`,
		Args:              takes(0, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withClient(func(ctx context.Context, client *producer.Client, args []string) error {
			if req.Timeout > 0 {
				var cancel context.CancelFunc
				ctx, cancel = context.WithTimeoutCause(ctx, req.Timeout, errTimeout)
				defer cancel()
			}
			view := statusView{app: a, client: client, watch: watch}
			switch {
			case len(args) == 0 && req.Wait:
				return errors.New("status --wait needs a BATCH")
			case len(args) == 0:
				return view.showSystem(ctx, producer.ListOptions{States: req.States, Limit: req.Limit})
			case len(req.States) > 0 || req.Limit > 0:
				return errors.New("status --state and --limit narrow the list of batches, so they take no BATCH")
			case watch || req.Wait:
				return view.followBatch(ctx, args[0])
			}
			batch, err := client.Status(ctx, args[0])
			if err != nil {
				return err
			}
			return view.printBatch(batch)
		}),
	}
	cmd.Flags().BoolVar(&watch, "watch", false, "keep it up to date, until the batch ends")
	addFlags(cmd, waitOption(&req, "return when the batch ends"), timeoutOption(&req))
	addFlags(cmd, req.ForList()...)
	return cmd
}

// A statusView prints statuses, once or under --watch again and again.
type statusView struct {
	app    *app
	client *producer.Client
	watch  bool
}

// replacingLast makes a text replace the one before it, where that can be done.
func (v statusView) replacingLast(text string) string {
	if v.watch && v.app.terminal {
		return eraseScreen + text
	}
	return text
}

func (v statusView) printBatch(batch tasks.Batch) error {
	return printDocument(v.app, batch, v.replacingLast(batchText(batch)))
}

// followBatch prints a batch's last status and, under --watch, those on the way.
func (v statusView) followBatch(ctx context.Context, id string) error {
	stalls := stallNotes{app: v.app}
	var shown time.Time
	for batch, err := range v.client.Watch(ctx, id) {
		// A quiet batch yields a status each second, and one that is a little early must not be skipped.
		redrawIsDue := v.watch && time.Since(shown) > redrawTime*9/10
		switch {
		case errors.Is(err, errTimeout) && batch.ID != "":
			printErr := v.printBatch(batch)
			return errors.Join(printErr, timedOut(id, batch.Total-batch.Finished))
		case err != nil:
			return err
		case batch.State.Ended() || redrawIsDue:
			if err := v.printBatch(batch); err != nil {
				return err
			}
			shown = time.Now()
		case !v.watch:
			stalls.tell(batch)
			v.app.bar.showBatch(batch)
		}
	}
	return nil
}

// showSystem prints the batches and workers. Once --watch has begun, it goes on through an outage.
func (v statusView) showSystem(ctx context.Context, opts producer.ListOptions) error {
	if opts.Limit == 0 && !v.app.json {
		opts.Limit = batchesPerScreen
	}
	begun := false
	for {
		all, err := readSystem(ctx, v.client, opts)
		if begun && errors.Is(err, tasks.ErrUnavailable) {
			all.Stalled = tasks.ErrUnavailable.Error()
		} else if err != nil {
			return err
		}
		if err := printDocument(v.app, all, v.replacingLast(systemText(all))); err != nil {
			return err
		}
		if !v.watch {
			return nil
		}
		begun = true
		select {
		case <-time.After(redrawTime):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
