package cli

import (
	"cmp"
	"context"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/internal/embedded"
	"github.com/puzzleq/puzzleq/internal/options"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/worker"
)

func (a *app) runCommand() *cobra.Command {
	s := submitter{app: a, req: options.Request{Wait: true}}
	cmd := &cobra.Command{
		Use:   "run [FILE...]",
		Short: "Run producer, queue and workers in one process, and print the results",
		Long: "Run producer, queue and workers in one process, and print the results.\n" +
			"Redis is an embedded one, unless the --redis flag itself is given.\n" + aboutFiles,
		Example: `  puzzleq run examples
  puzzleq run --format csv levels.txt > results.csv`,
		PreRunE: a.checkFormat(&s.req),
		RunE: func(cmd *cobra.Command, paths []string) error {
			ctx := cmd.Context()
			opts := a.workerOptions(a.logger(slog.LevelWarn))
			submit := func(client *producer.Client) error { return s.submit(ctx, client, paths) }
			if cmd.Flags().Changed("redis") {
				return useWorker(ctx, opts, submit)
			}
			s.embedded = true
			s.req.Batch = cmp.Or(s.req.Batch, "run")
			return useEmbedded(ctx, opts, submit)
		},
	}
	s.addFlags(cmd)
	addConcurrency(cmd)
	return cmd
}

// useEmbedded calls use while a Redis and a worker run in this process.
func useEmbedded(ctx context.Context, opts worker.Options, use func(*producer.Client) error) error {
	redis, stop, err := embedded.Redis()
	if err != nil {
		return err
	}
	defer stop()
	opts.Redis = redis
	return useWorker(ctx, opts, use)
}

// useWorker calls use while a worker runs in this process.
func useWorker(ctx context.Context, opts worker.Options, use func(*producer.Client) error) (err error) {
	stop, err := embedded.Worker(ctx, opts)
	if err != nil {
		return err
	}
	defer func() {
		stopErr := stop()
		if err == nil {
			err = stopErr
		}
	}()
	return useClient(ctx, opts.Redis, use)
}
