package verify

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/ordered"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

const (
	outputSlack = 1 << 20                // bytes that a program may print beyond the right path
	keptStderr  = 64 << 10               // bytes
	pipeGrace   = 500 * time.Millisecond // for a child that holds the pipes after the program ends
	maxParallel = 4096                   // each process occupies a thread, and Go allows 10,000 of those
)

// A Program is someone's solution, which reads judge input and prints judge output.
type Program struct {
	Command   string // for the system's shell
	TimeLimit time.Duration
	Parallel  int // processes at a time; 0 for one a core
}

// Judge runs the program once for each of the solved puzzles, and yields the
// verdicts in their order. No process outlives it. The problem may be nil.
//
// The puzzles are read on another goroutine, which Judge does not wait for if it ends early.
func (p Program) Judge(
	ctx context.Context, puzzles iter.Seq2[*tasks.Result, error], problem *grid.Problem,
) iter.Seq2[Verdict, error] {
	parallel := min(cmp.Or(p.Parallel, runtime.GOMAXPROCS(0)), maxParallel)
	limits := ordered.Limits{Workers: parallel, Lookahead: 4 * parallel}
	newFunc := func() ordered.Func[tasks.Result, Verdict] {
		return func(ctx context.Context, want tasks.Result) (Verdict, error) { return p.judgeOne(ctx, &want, problem) }
	}
	return ordered.Map(ctx, copies(puzzles), limits, newFunc)
}

// copies yields a copy of each result, since the original is valid only until the next.
func copies(results iter.Seq2[*tasks.Result, error]) iter.Seq2[tasks.Result, error] {
	return func(yield func(tasks.Result, error) bool) {
		for result, err := range results {
			if err != nil {
				yield(tasks.Result{}, err)
				return
			}
			if !yield(chunk.Keep(result), nil) {
				return
			}
		}
	}
}

// judgeOne judges one run of the program. It fails if the puzzle or the command is at fault.
func (p Program) judgeOne(ctx context.Context, want *tasks.Result, problem *grid.Problem) (Verdict, error) {
	if want.Status == tasks.Invalid {
		return Verdict{}, fmt.Errorf("cannot run a program on an %w puzzle: %s", tasks.ErrInvalid, want.Error)
	}
	if err := undecided(want); err != nil {
		return Verdict{}, err
	}
	e := p.execute(ctx, want)
	wrong := func(reason Reason, detail string) (Verdict, error) {
		return Verdict{Expected: *want, Reason: reason, Detail: detail}, nil
	}
	switch {
	case ctx.Err() != nil:
		return Verdict{}, ctx.Err()
	case e.stdout.overflowed:
		return wrong(Malformed, "it printed over a megabyte too much")
	case e.succeeded():
		return judgeOutput(e.stdout.text, want, problem), nil
	case e.timedOut:
		return wrong(Timeout, fmt.Sprintf("no answer within %v", p.TimeLimit))
	case !e.started(p.Command):
		return Verdict{}, fmt.Errorf("cannot run %q: %w%s", p.Command, e.err, e.stderrSuffix())
	default:
		return wrong(Crash, fmt.Sprintf("crashed with %v%s", e.err, e.stderrSuffix()))
	}
}

// judgeOutput judges what a program printed, which must be one answer and nothing more.
func judgeOutput(text []byte, want *tasks.Result, problem *grid.Problem) Verdict {
	printed := lines(text)
	a := printed.next(want.Puzzle.Kind, problem)
	extra, _ := printed.cut()
	if extra != "" && a.claim != garbled {
		a = garbledf("it printed %.40q after its answer", extra)
	}
	return Judge{Problem: problem}.Verdict(&a, want)
}

// An execution is how one run of the program went.
type execution struct {
	stdout, stderr cappedBuffer
	timedOut       bool
	err            error
}

// execute runs the program on one puzzle. It kills a program that takes too long or prints too much.
func (p Program) execute(ctx context.Context, want *tasks.Result) *execution {
	ctx, kill := context.WithTimeout(ctx, p.TimeLimit)
	defer kill()
	e := &execution{
		stdout: cappedBuffer{limit: outputSlack + len(want.Path), onOverflow: kill},
		stderr: cappedBuffer{limit: keptStderr},
	}
	cmd := shellCommand(ctx, p.Command)
	cmd.Stdin = bytes.NewReader(output.AppendInput(nil, want.Puzzle))
	cmd.Stdout = &e.stdout
	cmd.Stderr = &e.stderr
	cmd.WaitDelay = pipeGrace
	e.err = runCommand(cmd)
	e.timedOut = errors.Is(ctx.Err(), context.DeadlineExceeded)
	return e
}

// succeeded reports whether the program exited with 0, even if a child of it still held the pipes.
func (e *execution) succeeded() bool { return e.err == nil || errors.Is(e.err, exec.ErrWaitDelay) }

// started reports whether a run that failed got as far as the program.
func (e *execution) started(command string) bool {
	exit, exited := errors.AsType[*exec.ExitError](e.err)
	return exited && !shellFoundNoProgram(command, exit.ExitCode(), e.stderr.text)
}

// stderrSuffix returns the last line of standard error, where most languages name an error, ready to end a message.
func (e *execution) stderrSuffix() string {
	text := strings.TrimSpace(string(e.stderr.text))
	if text == "" {
		return ""
	}
	lastLine := text[strings.LastIndexByte(text, '\n')+1:]
	return fmt.Sprintf(": %.200s", lastLine)
}

// A cappedBuffer keeps the first limit bytes that are written to it, and drops the rest.
type cappedBuffer struct {
	limit      int
	onOverflow func() // optional

	text       []byte
	overflowed bool
}

func (c *cappedBuffer) Write(p []byte) (int, error) {
	kept := min(len(p), c.limit-len(c.text))
	c.text = append(c.text, p[:kept]...)
	if kept < len(p) {
		c.overflowed = true
		if c.onOverflow != nil {
			c.onOverflow()
		}
	}
	return len(p), nil
}
