// Package cli is the puzzleq command: one file per subcommand, and what they share.
package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"runtime/debug"
	"strings"
	"sync/atomic"

	"github.com/redis/go-redis/v9/logging"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/puzzleq/puzzleq/configs"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

// version is set by the linker in release builds.
var version string

// An app is what the commands share.
type app struct {
	stdin    io.Reader
	stdout   io.Writer // for data; it keeps clear of the progress bar
	stderr   io.Writer
	terminal bool // stdout is one
	color    bool // and may have colour
	bar      *bar

	json     bool
	settings configs.Settings
	service  atomic.Bool // the running command takes its time to stop
}

// Main runs the command line of the process, and returns its exit code.
func Main() int {
	logging.Disable() // go-redis would log each failed dial, which we report once
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, terminal: isTerminal(os.Stdout), bar: newBar(os.Stderr)}
	if a.terminal {
		a.stdout, a.color = a.bar.beside(os.Stdout), os.Getenv("NO_COLOR") == ""
	}
	ctx := untilSignal(a.service.Load)
	return a.exit(ctx, a.root().ExecuteContext(ctx))
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func (a *app) root() *cobra.Command {
	var config string
	var showVersion bool
	root := &cobra.Command{
		Use:   "puzzleq",
		Short: "Solve grid puzzles in bulk, through a job queue in Redis",
		Example: `  puzzleq run examples                 # all in one process
  puzzleq worker &                     # or with a Redis, and any number of workers
  puzzleq submit --wait levels.txt`,
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) (err error) {
			a.settings, err = configs.Load(cmp.Or(config, os.Getenv("PUZZLEQ_CONFIG")), settingFlags(cmd.Flags()))
			return err
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			if showVersion {
				return a.print(map[string]string{"version": buildVersion()}, "puzzleq "+buildVersion())
			}
			return cmd.Help()
		},
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return usageError(cmd, err.Error()) })
	root.Flags().BoolVar(&showVersion, "version", false, "print the version")
	flags := root.PersistentFlags()
	flags.StringVar(&config, "config", "", "read settings from `FILE`")
	flags.BoolVar(&a.json, "json", false, "write JSON")
	flags.String("redis", "", "the `URL` of Redis (default redis://localhost:6379)")
	bindSetting(flags, "redis", "redis.url")

	addGroup(root, "Solve:", a.runCommand(), a.solveCommand(), a.submitCommand())
	addGroup(root, "Follow and control a batch:",
		a.statusCommand(), a.resultsCommand(), a.getCommand(), a.cancelCommand(), a.retryCommand(), a.deleteCommand())
	addGroup(root, "Work with puzzles:", a.genCommand(), a.verifyCommand(), a.showCommand())
	addGroup(root, "Run a service:", a.workerCommand(), a.serveCommand(), a.healthCommand())
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

func buildVersion() string {
	if build, ok := debug.ReadBuildInfo(); ok && version == "" && build.Main.Version != "(devel)" {
		return cmp.Or(build.Main.Version, "dev")
	}
	return cmp.Or(version, "dev")
}

const settingAnnotation = "setting"

// bindSetting makes a flag outrank the setting of that key.
func bindSetting(flags *pflag.FlagSet, name, key string) {
	flags.Lookup(name).Annotations = map[string][]string{settingAnnotation: {key}}
}

func settingFlags(flags *pflag.FlagSet) map[string]*pflag.Flag {
	bound := map[string]*pflag.Flag{}
	flags.Visit(func(flag *pflag.Flag) {
		for _, key := range flag.Annotations[settingAnnotation] {
			bound[key] = flag
		}
	})
	return bound
}

func usageError(cmd *cobra.Command, fault string) error {
	return fmt.Errorf("%s; see %s --help", fault, cmd.CommandPath())
}

// takes allows from least to most arguments, or any more than least if most is negative.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return usageError(cmd, "usage: puzzleq "+cmd.Use)
		}
		return nil
	}
}

// note tells the user something on stderr, in one line.
func (a *app) note(text string) {
	a.bar.clear()
	fmt.Fprintln(a.stderr, "puzzleq:", output.Printable(strings.Join(strings.Fields(text), " ")))
}

// print writes a value as one line of JSON under --json, and otherwise its text, if it has any.
func (a *app) print(value any, text string) error {
	if a.json {
		return json.NewEncoder(a.stdout).Encode(value)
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
	s := &a.settings
	return tasks.Redis{URL: s.RedisURL, Password: s.RedisPassword, TLS: s.RedisTLS, AllowEviction: s.RedisAllowEviction}
}

// withClient makes the body of a command that talks to the configured Redis.
func (a *app) withClient(run func(context.Context, *producer.Client, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		client, err := producer.Connect(cmd.Context(), a.redis())
		if err != nil {
			return err
		}
		defer client.Close()
		return run(cmd.Context(), client, args)
	}
}
