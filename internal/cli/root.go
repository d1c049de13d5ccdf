package cli

import (
	"cmp"
	"fmt"
	"math"
	"os"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/configs"
)

func (a *app) root() *cobra.Command {
	var configFile string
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
			if err := checkNeeds(cmd); err != nil {
				return err
			}
			file := cmp.Or(configFile, os.Getenv("PUZZLEQ_CONFIG"))
			a.settings, err = configs.Load(file, settingFlags(cmd.Flags()))
			return err
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			if showVersion {
				return a.printVersion()
			}
			return cmd.Help()
		},
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return usageError(cmd, err.Error()) })
	root.Flags().BoolVar(&showVersion, "version", false, "print the version")
	flags := root.PersistentFlags()
	flags.StringVar(&configFile, "config", "", "read settings from `FILE`")
	flags.BoolVar(&a.json, "json", false, "write JSON")
	flags.String("redis", "", "the `URL` of Redis (default redis://localhost:6379)")
	bindSetting(flags, "redis", "redis.url")

	addGroup(root, "Solve:", a.runCommand(), a.solveCommand(), a.submitCommand())
	addGroup(root, "Follow and control a batch:",
		a.statusCommand(), a.resultsCommand(), a.getCommand(), a.cancelCommand(), a.retryCommand(), a.deleteCommand())
	addGroup(root, "Work with puzzles:", a.genCommand(), a.verifyCommand(), a.showCommand())
	addGroup(root, "Run a service:", a.workerCommand(), a.serveCommand(), a.healthCommand())
	root.AddCommand(a.versionCommand())
	addCompletionCommand(root)
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

// addCompletionCommand adds cobra's own. Cobra refuses an unknown shell only if that command can be run.
func addCompletionCommand(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		if cmd.Name() == "completion" {
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
	}
}

func usageError(cmd *cobra.Command, fault string) error {
	return fmt.Errorf("%s; see %s --help", fault, cmd.CommandPath())
}

const anyNumber = math.MaxInt

// takes allows from least to most arguments.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return usageError(cmd, "usage: puzzleq "+cmd.Use)
		}
		return nil
	}
}
