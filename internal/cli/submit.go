package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

// submitFlags are what run and submit share.
type submitFlags struct {
	puzzleFlags
	waitFlags
	fleeting bool // the batch ends with this process
	opts     producer.SubmitOptions
}

func (f *submitFlags) addSubmit(cmd *cobra.Command) {
	f.addInput(cmd)
	f.addOutput(cmd)
	f.addFilter(cmd)
	addMaxStates(cmd, &f.opts.MaxStates)
	flags := cmd.Flags()
	flags.Func("batch", "the batch's `NAME`; the same input under the same name resumes it", func(name string) error {
		f.opts.Batch = name
		return tasks.CheckBatchID(name)
	})
	flags.Func("priority", "its `SHARE` of the workers: high, normal (the default) or low", func(name string) error {
		f.opts.Priority = tasks.Priority(name)
		return f.opts.Priority.Check()
	})
	choose(cmd, "priority", string(tasks.High), string(tasks.Normal), string(tasks.Low))
	flags.String("retention", "", "keep the batch for `DURATION` after it ends (default 7d)")
	bindSetting(flags, "retention", "retention")
}

func (a *app) submitCommand() *cobra.Command {
	var flags submitFlags
	cmd := &cobra.Command{
		Use:   "submit [FILE...]",
		Short: "Enqueue a batch, and print its ID or wait for its results",
		Long:  "Enqueue a batch, and print its ID or wait for its results.\n" + aboutFiles,
		Example: `  puzzleq submit --batch nightly levels/
  puzzleq submit --wait --format jsonl levels.txt > results.jsonl`,
		RunE: a.withClient(func(ctx context.Context, client *producer.Client, paths []string) error {
			return a.submit(ctx, client, paths, &flags)
		}),
	}
	flags.addSubmit(cmd)
	flags.add(cmd, "print the results in place of the ID")
	return cmd
}

func (a *app) submit(ctx context.Context, client *producer.Client, paths []string, flags *submitFlags) error {
	opts := flags.opts
	opts.Retention, opts.Warn = a.settings.Retention, a.note
	source := a.open(paths, &flags.puzzleFlags, func(s *source) { a.bar.show("submitting", int(s.count.Load()), s.total()) })
	if opts.Batch == "" {
		opts.Batch = tasks.NewBatchID()
		a.note("submitting batch " + opts.Batch)
	}
	hint := func(applies bool, text string) {
		if applies && !flags.fleeting {
			a.note(text + opts.Batch)
		}
	}
	batch, err := client.Submit(ctx, source.jobs, opts)
	if err != nil {
		hint(ctx.Err() != nil, "interrupted; to resume, submit the same input again with --batch ")
		return err
	}
	hint(batch.Counts.Canceled+batch.Counts.Failed > 0, "the batch has canceled or failed jobs; to run them again: puzzleq retry ")
	if flags.wait {
		defer func() { hint(ctx.Err() != nil, "the batch goes on; for its results: puzzleq results --wait ") }()
		report := a.newReport(&flags.puzzleFlags)
		return report.export(ctx, client, batch, producer.Query{
			Wait: true, Deadline: flags.deadline(), Puzzles: flags.puzzles,
			Waiting: func(status tasks.Batch) error { return cmp.Or(checkStillSubmitted(status), report.waiting(status)) },
		})
	}
	if err := a.print(batch, batch.ID); err != nil {
		return err
	}
	if batch.Stalled != "" {
		a.note("nothing is moving yet: " + batch.Stalled)
	}
	if batch.Malformed > 0 {
		a.note(fmt.Sprintf("%s of %s puzzles invalid; list them with: puzzleq results %s --wait --status invalid",
			grouped(batch.Malformed), grouped(batch.Total), batch.ID))
		return exitFlawed
	}
	return nil
}

// checkStillSubmitted catches a failover that took the end of a batch's input with it.
func checkStillSubmitted(batch tasks.Batch) error {
	if batch.State == tasks.StateSubmitting {
		return fmt.Errorf("%w: Redis lost part of the input; submit it again with --batch %s", tasks.ErrUnreadable, batch.ID)
	}
	return nil
}
