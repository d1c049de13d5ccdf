package cli

import (
	"cmp"
	"context"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/internal/embedded"
	"github.com/puzzleq/puzzleq/internal/options"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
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
			if cmd.Flags().Changed("redis") {
				return useWorker(ctx, opts, func(client *producer.Client) error { return s.submit(ctx, client, paths) })
			}
			return s.runEmbedded(ctx, opts, paths)
		},
	}
	s.addFlags(cmd)
	addConcurrency(cmd)
	return cmd
}

// runEmbedded keeps only what it has yet to print, since nobody else can read this Redis.
func (s *submitter) runEmbedded(ctx context.Context, opts worker.Options, paths []string) error {
	s.embedded = true
	s.req.Batch = cmp.Or(s.req.Batch, "run")
	s.req.NoKeys = true
	return useEmbedded(ctx, opts, func(redis tasks.Redis, client *producer.Client) error {
		// A timeout starts when the input ends, so with one the input is not held back.
		if s.req.Timeout == 0 {
			s.window = newWindow(func(ctx context.Context, beforeJob int) error {
				return embedded.Forget(ctx, redis, s.req.Batch, beforeJob)
			})
		}
		return s.submit(ctx, client, paths)
	})
}

// useEmbedded calls use while a Redis and a worker run in this process.
func useEmbedded(ctx context.Context, opts worker.Options, use func(tasks.Redis, *producer.Client) error) error {
	redis, stop, err := embedded.Redis()
	if err != nil {
		return err
	}
	defer stop()
	opts.Redis = redis
	return useWorker(ctx, opts, func(client *producer.Client) error { return use(redis, client) })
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
