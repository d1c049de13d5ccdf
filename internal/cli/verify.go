package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/internal/verify"
	"github.com/puzzleq/puzzleq/tasks"
)

func (a *app) verifyCommand() *cobra.Command {
	var flags puzzleFlags
	var program verify.Program
	var maxStates int
	cmd := &cobra.Command{
		Use:   "verify PUZZLES [ANSWERS]",
		Short: "Check someone's answers, or find a board that their program gets wrong",
		Long: `Check answers, and say why each wrong one is wrong. Any shortest path is right.

ANSWERS is judge output, matched by position, or JSON Lines of "name" with "path",
"moves" or "status". Without it, standard input is read.

With --run, a program gets each puzzle as judge input, in a process of its own.
Standard output is then the smallest board that it gets wrong.`,
		Example: `  puzzleq verify cases.txt my-output.txt
  puzzleq verify dataset.jsonl attempts.jsonl --json > scores.jsonl
  puzzleq gen --problem 13460 --count 500 | puzzleq verify - --run ./a.out`,
		Args: takes(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, answers := cmd.Context(), append(args, "-")[1]
			source := a.open(args[:1], &flags, nil)
			puzzles, s := chunk.SolveAll(ctx, source.jobs, maxStates), score{app: a, source: source, counts: map[verify.Reason]int{}}
			switch running := cmd.Flags().Changed("run"); {
			case running && (len(args) > 1 || program.Command == ""):
				return usageError(cmd, "--run takes a command, in quotes if it has spaces, and no ANSWERS")
			case program.TimeLimit <= 0:
				return usageError(cmd, "--time-limit must be more than 0")
			case running:
				return s.program(ctx, program, puzzles, &flags)
			case args[0] == "-" && answers == "-":
				return usageError(cmd, "the puzzles and the answers cannot both come from standard input")
			}
			sheet, err := a.readSheet(answers)
			if err != nil {
				return err
			}
			return s.sheet(sheet, puzzles, &flags)
		},
	}
	flags.addInput(cmd)
	addMaxStates(cmd, &maxStates)
	cmd.Flags().StringVar(&program.Command, "run", "", "get the answers from this shell `COMMAND`")
	cmd.Flags().DurationVar(&program.TimeLimit, "time-limit", 2*time.Second, "end each run of the command after `DURATION`")
	countFlag(cmd, &program.Parallel, "concurrency", "run the command `N` times at once (default: one a core)")
	return cmd
}

func (a *app) readSheet(path string) (*verify.Sheet, error) {
	if path == "-" {
		return verify.ReadSheet(a.stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	return verify.ReadSheet(file)
}

// A score prints verdicts and counts them.
type score struct {
	app    *app
	source *source
	total  int
	counts map[verify.Reason]int
	flawed bool // something other than an answer is wrong
}

func (s *score) sheet(sheet *verify.Sheet, puzzles iter.Seq2[*tasks.Result, error], flags *puzzleFlags) error {
	err := s.add(sheet.Judge(puzzles, flags.Problem), func(out io.Writer, v *verify.Verdict) {
		if !s.app.json {
			fmt.Fprintln(out, verdictText(v))
		}
	})
	if err != nil {
		return err
	}
	if leftover := sheet.Leftover(); leftover != "" {
		s.flawed = true
		s.app.note(leftover)
	}
	if s.app.json {
		return s.end(s.app.stderr)
	}
	return s.end(s.app.stdout)
}

// program prints the smallest board that is answered wrongly, also when it is interrupted.
func (s *score) program(ctx context.Context, program verify.Program, puzzles iter.Seq2[*tasks.Result, error], flags *puzzleFlags) error {
	var smallest *verify.Verdict
	err := s.add(program.Judge(ctx, s.validOnly(puzzles), flags.Problem), func(_ io.Writer, v *verify.Verdict) {
		if smallest == nil || cmp.Or(
			cmp.Compare(len(v.Expected.Puzzle.Cells), len(smallest.Expected.Puzzle.Cells)),
			cmp.Compare(v.Expected.Moves(), smallest.Expected.Moves())) < 0 {
			smallest = new(*v)
		}
	})
	if err == nil || s.total > 0 {
		err = cmp.Or(err, s.end(s.app.stderr))
	}
	if smallest != nil && !s.app.json {
		fmt.Fprintf(s.app.stderr, "The smallest is %s\n", verdictText(smallest))
		if _, failed := s.app.stdout.Write(output.AppendInput(nil, smallest.Expected.Puzzle)); failed != nil {
			return failed
		}
	}
	return err
}

// validOnly keeps from a program the puzzles that no judge would send.
func (s *score) validOnly(puzzles iter.Seq2[*tasks.Result, error]) iter.Seq2[*tasks.Result, error] {
	return func(yield func(*tasks.Result, error) bool) {
		for result, err := range puzzles {
			if err == nil && result.Status == tasks.Invalid {
				s.flawed = true
				s.app.note("skipped an invalid puzzle: " + result.Error)
			} else if !yield(result, err) {
				return
			}
		}
	}
}

// add counts the verdicts, writes them under --json, and passes the wrong ones on.
func (s *score) add(verdicts iter.Seq2[verify.Verdict, error], wrong func(io.Writer, *verify.Verdict)) error {
	out := bufio.NewWriterSize(s.app.stdout, 64<<10)
	var v verify.Verdict
	var err error
	for v, err = range verdicts {
		if err == nil && s.app.json {
			row, failed := v.MarshalJSON()
			_, err = out.Write(append(row, '\n'))
			err = cmp.Or(failed, err)
		}
		if err != nil {
			break
		}
		if v.Reason != verify.OK {
			wrong(out, &v)
		}
		s.total++
		s.counts[v.Reason]++
		s.flawed = s.flawed || v.Expected.Status == tasks.Invalid
		s.app.bar.show("checking", s.total, s.source.total())
	}
	return errors.Join(err, out.Flush())
}

// end writes the total, and returns the exit code that it calls for.
func (s *score) end(w io.Writer) error {
	var wrong []string
	for _, reason := range verify.Reasons() {
		if reason != verify.OK && s.counts[reason] > 0 {
			wrong = append(wrong, grouped(s.counts[reason])+" "+string(reason))
		}
	}
	text := fmt.Sprintf("%s of %s correct", grouped(s.counts[verify.OK]), grouped(s.total))
	if wrong != nil {
		// Rounded down, so that 100% means all.
		text += fmt.Sprintf(" (%.1f%%): %s", float64(1000*s.counts[verify.OK]/s.total)/10, strings.Join(wrong, ", "))
	}
	s.app.bar.clear()
	if _, err := fmt.Fprintln(w, text); err != nil || wrong == nil && !s.flawed {
		return err
	}
	return exitFlawed
}

func verdictText(v *verify.Verdict) string {
	want := &v.Expected
	label := cmp.Or(want.Name, fmt.Sprintf("%s:%d", want.File, want.Line))
	return output.Printable(fmt.Sprintf("puzzle %d (%s): %s", want.ID.Number, label, v.Detail))
}
