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
	"sync"
	"time"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

const (
	outputSlack = 1 << 20 // bytes that a program may print beyond the right path
	keptStderr  = 64 << 10
	pipeGrace   = 500 * time.Millisecond // for a child that holds the pipes after the program ends
)

// A Program is someone's solution, which reads judge input and prints judge output.
type Program struct {
	Command   string // for the system's shell
	TimeLimit time.Duration
	Parallel  int // processes at a time; 0 for one a core
}

// Judge runs the program once for each of the solved puzzles, and yields the
// verdicts in their order. No process outlives it. The problem may be nil.
func (p Program) Judge(ctx context.Context, puzzles iter.Seq2[*tasks.Result, error], problem *grid.Problem) iter.Seq2[Verdict, error] {
	type outcome struct {
		verdict Verdict
		err     error
	}
	return func(yield func(Verdict, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var running sync.WaitGroup
		defer running.Wait()
		defer cancel()

		var queue []chan outcome
		drainTo := func(length int) bool {
			for ; len(queue) > length; queue = queue[1:] {
				if o := <-queue[0]; !yield(o.verdict, o.err) || o.err != nil {
					return false
				}
			}
			return true
		}
		parallel := cmp.Or(p.Parallel, runtime.GOMAXPROCS(0))
		slots := make(chan struct{}, parallel)
		for result, err := range puzzles {
			if err != nil {
				if drainTo(0) {
					yield(Verdict{}, err)
				}
				return
			}
			want, done := chunk.Keep(result), make(chan outcome, 1)
			queue = append(queue, done)
			slots <- struct{}{}
			running.Go(func() {
				verdict, err := p.try(ctx, &want, problem)
				<-slots
				done <- outcome{verdict, err}
			})
			if !drainTo(4 * parallel) {
				return
			}
		}
		drainTo(0)
	}
}

// try judges one run. It fails if the puzzle or the command is at fault.
func (p Program) try(ctx context.Context, want *tasks.Result, problem *grid.Problem) (Verdict, error) {
	if want.Status == tasks.Invalid {
		return Verdict{}, fmt.Errorf("cannot run a program on an %w puzzle: %s", tasks.ErrInvalid, want.Error)
	}
	if err := undecided(want); err != nil {
		return Verdict{}, err
	}
	limited, stop := context.WithTimeout(ctx, p.TimeLimit)
	defer stop()
	stdout, stderr := capped{room: outputSlack + want.Moves(), full: stop}, capped{room: keptStderr, full: func() {}}
	cmd := shell(limited, p.Command)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(output.AppendInput(nil, want.Puzzle)), &stdout, &stderr
	cmd.WaitDelay = pipeGrace
	err := run(cmd)

	wrong := func(reason Reason, format string, args ...any) (Verdict, error) {
		return Verdict{Expected: *want, Reason: reason, Detail: fmt.Sprintf(format, args...)}, nil
	}
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return Verdict{}, ctx.Err()
	case stdout.room < 0:
		return wrong(Malformed, "it printed over a megabyte too much")
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
	case limited.Err() != nil:
		return wrong(Timeout, "no answer within %v", p.TimeLimit)
	case !exited || notFound(exit.ExitCode()):
		return Verdict{}, fmt.Errorf("cannot run %q: %w%s", p.Command, err, stderr.lastLine())
	default:
		return wrong(Crash, "crashed with %v%s", err, stderr.lastLine())
	}
	printed := lines(stdout.text)
	a := printed.next(want.Puzzle.Kind, problem)
	if extra, _ := printed.cut(); extra != "" && a.claim != garbled {
		a = garbledf("it printed %.40q after its answer", extra)
	}
	return a.judge(want, output.ProblemFor(want.Puzzle.Kind, problem).Yes != ""), nil
}

// capped keeps the start of what is written, and calls full when there is more.
type capped struct {
	text []byte
	room int
	full func()
}

func (c *capped) Write(p []byte) (int, error) {
	c.text = append(c.text, p[:min(len(p), max(c.room, 0))]...)
	if c.room -= len(p); c.room < 0 {
		c.full()
	}
	return len(p), nil
}

// lastLine is where most languages name an error, ready to end a message.
func (c *capped) lastLine() string {
	text := strings.TrimSpace(string(c.text))
	if text == "" {
		return ""
	}
	return fmt.Sprintf(": %.200s", text[strings.LastIndexByte(text, '\n')+1:])
}
