package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"net"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/internal/server"
	"github.com/puzzleq/puzzleq/producer"
)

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
			return a.serve(cmd, embed)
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

func (a *app) serve(cmd *cobra.Command, embed bool) error {
	a.service.Store(true)
	ctx, s, log := cmd.Context(), &a.settings, a.logger(slog.LevelDebug)
	if s.ServerToken == "" && !s.ServerAllowOpen {
		if err := server.CheckAddress(s.ServerListen); errors.Is(err, server.ErrExposed) {
			return fmt.Errorf("%w; set a token in PUZZLEQ_SERVER_TOKEN, or pass --allow-open", err)
		} else if err != nil {
			return err
		}
	}
	listener, err := net.Listen("tcp", s.ServerListen)
	if err != nil {
		return err
	}
	defer listener.Close()
	serve := func(client *producer.Client) error {
		opts := server.Options{Token: s.ServerToken, Hosts: s.ServerHosts, Retention: s.Retention, Logger: log}
		return server.Serve(ctx, listener, server.New(client, opts), log)
	}
	if embed {
		log.Info("the embedded Redis keeps nothing on disk: all batches are lost when this process ends")
		return a.withWorker(ctx, true, log, serve)
	}
	client, err := producer.Connect(ctx, a.redis())
	if err != nil {
		return err
	}
	defer client.Close()
	return serve(client)
}
