package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/puzzleq/puzzleq/internal/options"
	"github.com/puzzleq/puzzleq/internal/output"
)

// addFlags makes a flag of each option.
func addFlags(cmd *cobra.Command, list ...options.Option) {
	for _, option := range list {
		flag := cmd.Flags().VarPF(&flagValue{option: option}, option.Name, "", option.Usage)
		if option.Switch {
			flag.NoOptDefVal = "true"
		}
		if len(option.Words) > 0 {
			complete := cobra.FixedCompletions(option.Words, cobra.ShellCompDirectiveNoFileComp)
			_ = cmd.RegisterFlagCompletionFunc(option.Name, complete) // It fails only for an unknown flag.
		}
	}
}

// A flagValue is an option as a pflag.Value. It keeps its text for the setting that it may be bound to.
type flagValue struct {
	option options.Option
	text   string
}

func (v *flagValue) Set(text string) error {
	v.text = text
	return v.option.Set(text)
}

func (v *flagValue) String() string { return v.text }

func (v *flagValue) Type() string {
	if v.option.Switch {
		return "bool"
	}
	return "string"
}

// checkNeeds fails if a flag was given without another that it needs.
func checkNeeds(cmd *cobra.Command) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		v, isOption := flag.Value.(*flagValue)
		if isOption && v.option.NeedsOther(v.text) && !cmd.Flags().Changed(v.option.Needs) {
			err = usageError(cmd, "--"+flag.Name+" needs --"+v.option.Needs)
		}
	})
	return err
}

const settingAnnotation = "setting"

// bindSetting makes a flag outrank the setting of that key.
func bindSetting(flags *pflag.FlagSet, name, key string) {
	flags.Lookup(name).Annotations = map[string][]string{settingAnnotation: {key}}
}

// settingFlags returns the flags that were given, by the key of their setting.
func settingFlags(flags *pflag.FlagSet) map[string]*pflag.Flag {
	bound := map[string]*pflag.Flag{}
	flags.Visit(func(flag *pflag.Flag) {
		for _, key := range flag.Annotations[settingAnnotation] {
			bound[key] = flag
		}
	})
	return bound
}

func waitOption(req *options.Request, usage string) options.Option {
	return options.Option{Name: "wait", Usage: usage, Switch: true, Set: options.Switch(&req.Wait)}
}

func timeoutOption(req *options.Request) options.Option {
	return options.Option{
		Name:  "timeout",
		Usage: "stop waiting after `DURATION`, such as 30s, and exit 3",
		Set:   options.Parsed(&req.Timeout, options.ParseTimeout),
	}
}

// checkFormat makes the check that --json and --format agree.
func (a *app) checkFormat(req *options.Request) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		otherFormat := req.Format != "" && req.Format != output.JSONL
		if a.json && otherFormat {
			return usageError(cmd, "--json cannot go with --format "+string(req.Format))
		}
		return nil
	}
}

// outputOptions adds to a request's own what only the CLI has: --json and a terminal.
func (a *app) outputOptions(req *options.Request) output.Options {
	opts := req.OutputOptions(output.Text)
	if a.json && req.Format == "" {
		opts.Format = output.JSONL
	}
	opts.Color = a.color
	opts.ShortPaths = a.terminal
	return opts
}
