package cli

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"time"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/internal/options"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/internal/verify"
	"github.com/puzzleq/puzzleq/tasks"
)

var defaultProgram = verify.Program{TimeLimit: 2 * time.Second, ShrinkRuns: 300}

// earlyAdvice is after how many timeouts, with nothing else, the user is told so without waiting for the rest.
const earlyAdvice = 10

func addProgramFlags(cmd *cobra.Command, program *verify.Program) {
	cmd.Flags().StringVar(&program.Command, "run", "", "get the answers from this shell `COMMAND`")
	addFlags(cmd,
		options.Option{
			Name:  "time-limit",
			Usage: fmt.Sprintf("give the command `DURATION` for each case (default %s)", program.TimeLimit),
			Set:   options.Parsed(&program.TimeLimit, options.ParseTimeout),
		},
		options.Option{
			Name:  "concurrency",
			Usage: "run the command `N` times at once (default: one a core)",
			Set:   options.Count(&program.Parallel, 1),
		},
		options.Option{
			Name:  "shrink",
			Usage: fmt.Sprintf("shrink the failing input in at most `N` more runs (default %d)", program.ShrinkRuns),
			Set:   options.Count(&program.ShrinkRuns, 0),
		},
	)
}

// A programCheck is the score of a program, and the failure to show for it.
type programCheck struct {
	*score
	program verify.Program
	failure *verify.Trial

	cases, timeouts, silences int
}

// verifyProgram prints the total and the smallest input that is answered wrongly, also when it is interrupted.
func (s *score) verifyProgram(ctx context.Context, program verify.Program) error {
	a := s.app
	c := &programCheck{score: s, program: program}
	err := s.addAll(c.verdicts(ctx), func(*verify.Verdict) {})
	if err != nil || c.neverAnswered() {
		c.program.ShrinkRuns = 0
	}
	var totalErr error
	if err == nil || c.cases > 0 {
		totalErr = s.end(a.stderr)
	}
	if c.neverAnswered() {
		a.note(c.advice())
	}
	var showErr error
	if c.failure != nil && s.isText() {
		showErr = c.showFailure(ctx)
	}
	return cmp.Or(err, showErr, totalErr)
}

// verdicts yields the verdict of each trial, and keeps the best failure to show.
func (c *programCheck) verdicts(ctx context.Context) iter.Seq2[verify.Verdict, error] {
	return func(yield func(verify.Verdict, error) bool) {
		for trial, err := range c.program.Judge(ctx, c.validOnly(c.solve(ctx)), c.req.Problem) {
			if err == nil {
				c.count(&trial)
			}
			if !yield(verdictOf(&trial), err) {
				return
			}
		}
	}
}

func (c *programCheck) count(trial *verify.Trial) {
	if c.cases == earlyAdvice && c.timeouts == c.cases {
		c.app.note("so far, " + c.advice())
	}
	c.cases++
	switch trial.Reason {
	case verify.OK:
		return
	case verify.Timeout:
		c.timeouts++
	case verify.Missing:
		c.silences++
	default:
	}
	if c.failure == nil || trial.ShowsMoreThan(c.failure) {
		c.failure = new(*trial)
	}
}

// verdictOf returns a trial's verdict. A wrong one names the puzzles that shared its process.
func verdictOf(trial *verify.Trial) verify.Verdict {
	v := trial.Verdict
	if v.Reason != verify.OK && len(trial.Input) > 1 {
		first, last := trial.Input[0].ID.Number, trial.Input[len(trial.Input)-1].ID.Number
		v.Detail += fmt.Sprintf("; its process had puzzles %d to %d", first, last)
	}
	return v
}

// neverAnswered reports whether the fault seems to be in how the program is run, and not on any one board.
func (c *programCheck) neverAnswered() bool { return c.cases > 0 && c.timeouts+c.silences == c.cases }

func (c *programCheck) advice() string {
	const streams = "the program must read standard input, not a file, and write to standard output"
	raise := fmt.Sprintf("raise --time-limit from %v if the program is slow to start", c.program.TimeLimit)
	switch c.cases {
	case c.timeouts:
		return "every run timed out; " + raise + ", and check that it waits only for standard input"
	case c.silences:
		return "every run gave no output; " + streams
	default:
		return "every run timed out or gave no output; " + raise + "; " + streams
	}
}

// showFailure describes the failure, shrinks it, and prints its input.
func (c *programCheck) showFailure(ctx context.Context) error {
	a := c.app
	fmt.Fprintf(a.stderr, "The smallest is %s\n", verdictText(&c.failure.Verdict, a.stderrIsTerminal()))
	shrunk, err := c.program.Shrink(ctx, *c.failure, c.req.Problem, c.req.MaxStates)
	for _, remark := range remarksOn(&shrunk, c.failure) {
		fmt.Fprintln(a.stderr, output.Printable(remark))
	}
	_, writeErr := a.stdout.Write(shrunk.InputText())
	return cmp.Or(err, writeErr)
}

// remarksOn says how the input that is printed differs from the puzzle that failed, and what else a reader needs.
func remarksOn(shrunk *verify.Shrunk, failure *verify.Trial) []string {
	var remarks []string
	was, is := failure.Expected.Puzzle, shrunk.Expected.Puzzle
	if string(output.AppendCase(nil, was)) != string(output.AppendCase(nil, is)) {
		change := fmt.Sprintf("Shrunk from %d x %d to %d x %d", was.Rows, was.Cols, is.Rows, is.Cols)
		if len(was.Cells) <= len(is.Cells) {
			change = "Simplified"
		}
		remarks = append(remarks, change+": "+shrunk.ShortDetail())
	}
	if len(shrunk.Input) > 1 {
		place := fmt.Sprintf("It is case %d of %d in this input", shrunk.Place+1, len(shrunk.Input))
		if shrunk.IsMinimal {
			place += ", and the failure needs every case: is everything reset between cases?"
		}
		remarks = append(remarks, place)
	}
	if shrunk.Runs > 0 && !shrunk.IsMinimal && !shrunk.IsUnsteady {
		remarks = append(remarks, fmt.Sprintf("Shrinking stopped at run %d; a smaller input may fail too", shrunk.Runs))
	}
	if shrunk.IsUnsteady {
		remarks = append(remarks, "The program behaved differently on a second run of this input, so it was not shrunk")
	}
	if err := is.CheckForJudge(); err != nil {
		remarks = append(remarks, fmt.Sprintf("The judge would not send it: %v; --strict skips such boards", err))
	}
	return remarks
}

// validOnly keeps invalid puzzles from the program.
func (c *programCheck) validOnly(puzzles iter.Seq2[*tasks.Result, error]) iter.Seq2[*tasks.Result, error] {
	return func(yield func(*tasks.Result, error) bool) {
		for result, err := range puzzles {
			if err == nil && result.Status == tasks.Invalid {
				c.invalid.Add(1)
				c.app.note("skipped an invalid puzzle: " + result.Error)
				continue
			}
			if !yield(result, err) {
				return
			}
		}
	}
}
