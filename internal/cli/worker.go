package cli

import (
	"log/slog"

	"github.com/spf13/cobra"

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
			a.service.Store(true)
			w, err := worker.New(cmd.Context(), a.workerOptions(a.logger(slog.LevelDebug)))
			if err != nil {
				return err
			}
			return w.Run(cmd.Context())
		},
	}
	addConcurrency(cmd)
	return cmd
}

func addConcurrency(cmd *cobra.Command) {
	cmd.Flags().String("concurrency", "", "solve `N` chunks at once (default: one per usable core)")
	bindSetting(cmd.Flags(), "concurrency", "worker.concurrency")
}

func (a *app) workerOptions(log *slog.Logger) worker.Options {
	return worker.Options{Redis: a.redis(), Concurrency: a.settings.WorkerConcurrency, Logger: log}
}
