package cli

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// choose offers words as a flag's shell completions.
func choose(cmd *cobra.Command, flag string, words ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)) // fails only for an unknown flag
}

func kindNames() (names []string) {
	for _, kind := range solver.Kinds() {
		names = append(names, kind.Name)
	}
	return names
}

// countFlag adds a flag for a positive whole number.
func countFlag(cmd *cobra.Command, count *int, name, usage string) {
	cmd.Flags().Func(name, usage, func(text string) (err error) {
		if *count, err = strconv.Atoi(text); err != nil || *count < 1 {
			return errors.New("it takes a whole number of 1 or more")
		}
		return nil
	})
}

func addMaxStates(cmd *cobra.Command, maxStates *int) {
	countFlag(cmd, maxStates, "max-states", fmt.Sprintf("fail a job whose search visits over `N` states (default %d)", solver.DefaultMaxStates))
}

// puzzleFlags say how puzzles are read and results are written. A command adds
// the groups that it needs.
type puzzleFlags struct {
	input.Choices
	format  output.Format
	puzzles bool
	filter  tasks.Filter
}

// addInput adds --kind, --max-moves and --problem.
func (f *puzzleFlags) addInput(cmd *cobra.Command) {
	cmd.Flags().Func("kind", "read every puzzle as this `KIND`, in place of recognising it", f.SetKind)
	choose(cmd, "kind", kindNames()...)
	f.addLimits(cmd)
}

// addLimits adds --max-moves and --problem.
func (f *puzzleFlags) addLimits(cmd *cobra.Command) {
	cmd.Flags().Func("max-moves", "allow at most `N` moves; 0 for no limit (default: the puzzle's own, or its judge's)", f.SetMaxMoves)
	f.addProblem(cmd)
}

func (f *puzzleFlags) addProblem(cmd *cobra.Command) {
	cmd.Flags().Func("problem", "take the kind, move limit and output of BOJ problem `N`", f.SetProblem)
	var numbers []string
	for _, kind := range solver.Kinds() {
		for _, problem := range kind.Problems {
			numbers = append(numbers, fmt.Sprintf("%d\t%s", problem.Number, kind.Name))
		}
	}
	choose(cmd, "problem", numbers...)
}

// addOutput adds --format and --with-puzzles.
func (f *puzzleFlags) addOutput(cmd *cobra.Command) {
	cmd.Flags().Func("format", "write results as `FORMAT`: text (the default), jsonl, csv or judge", func(name string) (err error) {
		f.format, err = output.ParseFormat(name)
		return err
	})
	cmd.Flags().BoolVar(&f.puzzles, "with-puzzles", false, "include each puzzle; the format is then jsonl by default, which is valid input")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if json, _ := cmd.Flags().GetBool("json"); json && f.format != "" && f.format != output.JSONL {
			return usageError(cmd, "--json cannot go with --format "+string(f.format))
		}
		return nil
	}
	choose(cmd, "format", string(output.Text), string(output.JSONL), string(output.CSV), string(output.Judge))
}

// addFilter adds --status and --moves.
func (f *puzzleFlags) addFilter(cmd *cobra.Command) {
	cmd.Flags().Func("status", "only jobs of this `STATUS`; separate several with commas", f.filter.AddStatuses)
	cmd.Flags().Func("moves", "only jobs whose shortest path is in this `RANGE`: 8..14, 8.., ..14 or 8", f.filter.SetMoves)
	var names []string
	for _, status := range tasks.Statuses() {
		names = append(names, string(status))
	}
	choose(cmd, "status", names...)
}

// outputOptions are for output.NewWriter.
func (a *app) outputOptions(f *puzzleFlags) output.Options {
	opts := output.Options{Format: f.format, Problem: f.Problem, Puzzles: f.puzzles, Color: a.color}
	switch {
	case f.format != "":
	case a.json, f.puzzles:
		opts.Format = output.JSONL
	case f.Problem != nil:
		opts.Format = output.Judge
	default:
		opts.Format = output.Text
	}
	return opts
}

var errTimeout = errors.New("timed out")

// waitFlags are --wait and --timeout.
type waitFlags struct {
	wait    bool
	timeout time.Duration
}

func (f *waitFlags) add(cmd *cobra.Command, usage string) {
	cmd.Flags().BoolVar(&f.wait, "wait", false, usage)
	f.addTimeout(cmd)
}

func (f *waitFlags) addTimeout(cmd *cobra.Command) {
	cmd.Flags().Func("timeout", "stop waiting after `DURATION`, such as 30s, and exit 3", func(text string) (err error) {
		if f.timeout, err = time.ParseDuration(text); err != nil || f.timeout < 0 {
			return errors.New("it takes a duration such as 30s or 5m")
		}
		return nil
	})
}

// deadline is when a wait that starts now ends, or the zero time for never.
func (f *waitFlags) deadline() time.Time {
	if f.timeout == 0 {
		return time.Time{}
	}
	return time.Now().Add(f.timeout)
}
