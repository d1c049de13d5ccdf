package cli

import (
	"cmp"
	"context"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/internal/embedded"
	"github.com/puzzleq/puzzleq/producer"
)

func (a *app) runCommand() *cobra.Command {
	flags := submitFlags{waitFlags: waitFlags{wait: true}}
	cmd := &cobra.Command{
		Use:   "run [FILE...]",
		Short: "Run producer, queue and workers in one process, and print the results",
		Long: "Run producer, queue and workers in one process, and print the results.\n" +
			"Redis is an embedded one, unless the --redis flag itself is given.\n" + aboutFiles,
		Example: `  puzzleq run examples
  puzzleq run --format csv levels.txt > results.csv`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if flags.fleeting = !cmd.Flags().Changed("redis"); flags.fleeting {
				flags.opts.Batch = cmp.Or(flags.opts.Batch, "run")
			}
			return a.withWorker(cmd.Context(), flags.fleeting, a.logger(slog.LevelWarn), func(client *producer.Client) error {
				return a.submit(cmd.Context(), client, paths, &flags)
			})
		},
	}
	flags.addSubmit(cmd)
	flags.addTimeout(cmd)
	addConcurrency(cmd)
	return cmd
}

// withWorker calls use while a worker runs in this process, on an embedded Redis or the configured one.
func (a *app) withWorker(ctx context.Context, embed bool, log *slog.Logger, use func(*producer.Client) error) (err error) {
	opts := a.workerOptions(log)
	if embed {
		var stop func()
		if opts.Redis, stop, err = embedded.Redis(); err != nil {
			return err
		}
		defer stop()
	}
	stop, err := embedded.Worker(ctx, opts)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, stop()) }()
	client, err := producer.Connect(ctx, opts.Redis)
	if err != nil {
		return err
	}
	defer client.Close()
	return use(client)
}
