package cli

import (
	"context"
	"log/slog"
	"net"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/internal/server"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

// serverMemoryLimit has garbage collected early when the server is at its fullest. Otherwise there could be as much
// garbage as data. It does not suit an embedded Redis, whose data has no bound.
const serverMemoryLimit = 768 << 20

func (a *app) serveCommand() *cobra.Command {
	var embed bool
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the HTTP API, the dashboard and metrics",
		Long: "Serve the HTTP API, the dashboard and metrics, until stopped.\n" +
			"Listening beyond loopback needs a token in PUZZLEQ_SERVER_TOKEN, or --allow-open.",
		Example: `  puzzleq serve --embedded             # needs nothing else, and keeps nothing on disk
  PUZZLEQ_SERVER_TOKEN=... puzzleq serve --listen 0.0.0.0:8080`,
		Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if embed && cmd.Flags().Changed("redis") {
				return usageError(cmd, "--embedded brings its own Redis, so it cannot go with --redis")
			}
			return a.serve(cmd.Context(), embed)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&embed, "embedded", false, "run Redis and a worker in this process, keeping nothing on disk")
	flags.String("listen", "", "listen on `HOST:PORT` (default 127.0.0.1:8080)")
	bindSetting(flags, "listen", "server.listen")
	flags.Bool("allow-open", false, "listen beyond loopback even with no token")
	bindSetting(flags, "allow-open", "server.allow_open")
	addConcurrency(cmd)
	return cmd
}

func (a *app) serve(ctx context.Context, embed bool) error {
	a.isService.Store(true)
	settings := &a.settings
	mayBeExposed := settings.ServerToken != "" || settings.ServerAllowOpen
	if !mayBeExposed {
		if err := server.CheckAddress(settings.ServerListen); err != nil {
			return err
		}
	}
	listener, err := net.Listen("tcp", settings.ServerListen)
	if err != nil {
		return err
	}
	defer listener.Close()

	log := a.logger(slog.LevelDebug)
	serve := func(connection server.Connection) error {
		handler := server.New(connection, server.Options{
			Token:     settings.ServerToken,
			Hosts:     settings.ServerHosts,
			Retention: settings.Retention,
			Logger:    log,
			AddHint:   withSettingHint,
		})
		return server.Serve(ctx, listener, handler, log)
	}
	if embed {
		log.Info("the embedded Redis keeps nothing on disk: all batches are lost when this process ends")
		return useEmbedded(ctx, a.workerOptions(log), func(_ tasks.Redis, client *producer.Client) error {
			return serve(server.ConnectedTo(client))
		})
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		before := debug.SetMemoryLimit(serverMemoryLimit)
		defer debug.SetMemoryLimit(before)
	}
	return server.UseRedis(ctx, a.redis(), log, serve)
}
