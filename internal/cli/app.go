// Package cli is the puzzleq command: one file per subcommand, and what they share.
package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"
	"sync/atomic"

	"github.com/redis/go-redis/v9/logging"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/puzzleq/puzzleq/configs"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

// An app is what the commands share.
type app struct {
	stdin    io.Reader
	stdout   io.Writer // for data; it keeps clear of the progress bar
	stderr   io.Writer
	terminal bool // stdout is a terminal that takes escape sequences
	color    bool // stdout may have colour
	bar      *bar

	json      bool
	settings  configs.Settings
	isService atomic.Bool // the running command takes its time to stop
}

// Main runs the command line of the process, and returns its exit code.
func Main() int {
	logging.Disable() // go-redis would log each failed dial, which we report once.
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, bar: newBar(os.Stderr)}
	if takesEscapes(os.Stdout) {
		a.terminal = true
		a.color = os.Getenv("NO_COLOR") == ""
		a.stdout = a.bar.beside(os.Stdout)
	}
	ctx := untilSignal(a.isService.Load)
	err := a.root().ExecuteContext(ctx)
	return a.exit(ctx, err)
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func (a *app) stderrIsTerminal() bool { return a.bar.terminal != nil }

// note tells the user something on stderr, in one line.
func (a *app) note(text string) {
	line := strings.Join(strings.Fields(text), " ")
	a.bar.clear()
	fmt.Fprintln(a.stderr, "puzzleq:", output.Printable(line))
}

// A document is what a command prints under --json, other than results and verdicts.
type document interface {
	tasks.Batch | system | deletion | build
}

// printDocument writes one line of JSON under --json, and otherwise the text, if there is any.
func printDocument[D document](a *app, d D, text string) error {
	if a.json {
		return json.NewEncoder(a.stdout).Encode(d)
	}
	if text == "" {
		return nil
	}
	_, err := fmt.Fprintln(a.stdout, text)
	return err
}

func (a *app) logger(least slog.Level) *slog.Logger {
	opts := &slog.HandlerOptions{Level: max(least, a.settings.LogLevel)}
	if a.json || a.settings.LogJSON {
		return slog.New(slog.NewJSONHandler(a.stderr, opts))
	}
	return slog.New(slog.NewTextHandler(a.stderr, opts))
}

func (a *app) redis() tasks.Redis {
	return tasks.Redis{
		URL:           a.settings.RedisURL,
		Password:      a.settings.RedisPassword,
		TLS:           a.settings.RedisTLS,
		AllowEviction: a.settings.RedisAllowEviction,
	}
}

// A clientFunc is the work of a command that talks to Redis.
type clientFunc func(ctx context.Context, client *producer.Client, args []string) error

// withClient makes the body of a command that talks to the configured Redis.
func (a *app) withClient(run clientFunc) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		return useClient(cmd.Context(), a.redis(), func(client *producer.Client) error {
			return run(cmd.Context(), client, args)
		})
	}
}

// useClient keeps a client connected while use runs.
func useClient(ctx context.Context, redis tasks.Redis, use func(*producer.Client) error) error {
	client, err := producer.Connect(ctx, redis)
	if err != nil {
		return err
	}
	defer client.Close()
	return use(client)
}
