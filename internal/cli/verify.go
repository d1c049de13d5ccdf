package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/internal/options"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/internal/verify"
)

func (a *app) verifyCommand() *cobra.Command {
	var req options.Request
	var inline, attempted bool
	program := defaultProgram
	cmd := &cobra.Command{
		Use:   "verify PUZZLES [ANSWERS]",
		Short: "Check someone's answers, or find a board that their program gets wrong",
		Long: `Check answers, and say why each wrong one is wrong. Any shortest path is right.

ANSWERS is judge output, matched by position, or JSON Lines of "name" with "path",
"moves", "status", or a model's whole reply as "answer". Without it, standard input
is read. If both are folders, each NAME.in is paired with NAME.out or NAME.ans.

With --run, a program gets the puzzles as judge input: one to a process, or ten where
the judge sends many. Standard output is then an input that it gets wrong, shrunk.

With --inline [FILE], each JSON line is a puzzle with its attempt, and gets one
JSON verdict line at once. The input may be a pipe that stays open.`,
		Example: `  puzzleq verify cases.txt my-output.txt
  puzzleq verify dataset.jsonl attempts.jsonl --json > scores.jsonl
  puzzleq gen --problem 13460 --count 500 | puzzleq verify - --run ./a.out`,
		Args: func(cmd *cobra.Command, args []string) error {
			if inline {
				return nil
			}
			return takes(1, 2)(cmd, args)
		},
		PreRunE: a.checkFormat(&req),
		RunE: func(cmd *cobra.Command, args []string) error {
			if inline {
				return a.verifyInline(cmd, args, &req)
			}
			puzzles, answers := args[0], "-"
			if len(args) > 1 {
				answers = args[1]
			}
			hasProgram := cmd.Flags().Changed("run")
			switch {
			case hasProgram && (len(args) > 1 || program.Command == ""):
				return usageError(cmd, "--run takes a command, in quotes if it has spaces, and no ANSWERS")
			case hasProgram && req.RequirePath:
				return usageError(cmd, "--run cannot go with --require-path: --problem says whether a path is needed")
			case program.TimeLimit == 0:
				return usageError(cmd, "--time-limit must be more than 0")
			case hasProgram:
				return a.newScore(puzzles, &req).verifyProgram(cmd.Context(), program)
			case puzzles == "-" && answers == "-":
				return usageError(cmd, "the puzzles and the answers cannot both come from standard input")
			}
			s := a.newScore(puzzles, &req)
			s.attempted = attempted
			return s.verifyFiles(cmd.Context(), puzzles, answers)
		},
	}
	addFlags(cmd, req.ForSolve()...)
	addFlags(cmd, req.RequirePathOption(), options.Option{
		Name:  "format",
		Usage: "write verdicts as `FORMAT`: text (the default, with only the wrong ones), jsonl or csv",
		Words: []string{string(output.Text), string(output.JSONL), string(output.CSV)},
		Set:   options.Parsed(&req.Format, parseVerdictFormat),
	})
	cmd.Flags().BoolVar(&attempted, "attempted", false, "leave out the puzzles that have no attempt")
	cmd.Flags().BoolVar(&inline, "inline", false, "read lines that hold both a puzzle and its attempt")
	addProgramFlags(cmd, &program)
	return cmd
}

func parseVerdictFormat(name string) (output.Format, error) {
	format, err := output.ParseFormat(name)
	if err != nil || format == output.Judge {
		return "", errors.New("verdicts are written as text, jsonl or csv")
	}
	return format, nil
}

func verdictText(v *verify.Verdict, onTerminal bool) string {
	want := &v.Expected
	label := want.Name
	if label == "" {
		label = fmt.Sprintf("%s:%d", want.File, want.Line)
	}
	detail := v.Detail
	if onTerminal {
		detail = v.ShortDetail()
	}
	return output.Printable(fmt.Sprintf("puzzle %d (%s): %s", want.ID.Number, label, detail))
}
