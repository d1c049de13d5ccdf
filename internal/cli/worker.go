package cli

import (
	"context"
	"log/slog"
	"net"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/puzzleq/puzzleq/internal/server"
	"github.com/puzzleq/puzzleq/worker"
)

func (a *app) workerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Solve jobs until stopped",
		Long: "Solve jobs until stopped. Start as many as you like, on any host that reaches Redis.\n" +
			"On SIGTERM or Ctrl-C a worker finishes or hands back its chunks; a second signal exits at once.",
		Example: `  puzzleq worker --redis redis://queue.example.com:6379 --concurrency 8`,
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			a.isService.Store(true)
			return a.work(cmd.Context())
		},
	}
	addConcurrency(cmd)
	cmd.Flags().String("listen", "", "serve /metrics and /healthz on `HOST:PORT`")
	bindSetting(cmd.Flags(), "listen", "worker.listen")
	return cmd
}

func (a *app) work(ctx context.Context) error {
	log := a.logger(slog.LevelDebug)
	w, err := worker.New(ctx, a.workerOptions(log))
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return w.Run(ctx) })
	if address := a.settings.WorkerListen; address != "" {
		group.Go(func() error {
			// Any address will do, since the worker shows only counters.
			listener, err := net.Listen("tcp", address)
			if err != nil {
				return err
			}
			return server.Serve(ctx, listener, server.ForWorker(w.Totals, w.Healthy), log)
		})
	}
	return group.Wait()
}

func addConcurrency(cmd *cobra.Command) {
	cmd.Flags().String("concurrency", "", "solve `N` jobs at once (default: one per usable core)")
	bindSetting(cmd.Flags(), "concurrency", "worker.concurrency")
}

func (a *app) workerOptions(log *slog.Logger) worker.Options {
	return worker.Options{Redis: a.redis(), Concurrency: a.settings.WorkerConcurrency, Logger: log}
}
