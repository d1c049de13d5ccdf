package verify

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/tasks"
)

const (
	outputSlack = 1 << 20                // bytes that a program may print beyond the right paths
	keptStderr  = 64 << 10               // bytes
	pipeGrace   = 500 * time.Millisecond // for a child that holds the pipes after the program ends
)

// An execution is how one process went.
type execution struct {
	stdout, stderr cappedBuffer
	took           time.Duration
	timedOut       bool
	err            error
}

// execute gives some cases to one process. It kills a process that takes too long or prints too much.
func execute(ctx context.Context, command string, cases []tasks.Result, timeLimit time.Duration) *execution {
	input := output.AppendInput(nil, puzzlesOf(cases)...)
	ctx, kill := context.WithTimeout(ctx, timeLimit)
	defer kill()
	e := &execution{
		stdout: cappedBuffer{limit: outputSlack, onOverflow: kill},
		stderr: cappedBuffer{limit: keptStderr},
	}
	for i := range cases {
		e.stdout.limit += len(cases[i].Path)
	}
	cmd := shellCommand(ctx, command)
	cmd.Stdin = bytes.NewReader(input)
	cmd.Stdout = &e.stdout
	cmd.Stderr = &e.stderr
	cmd.WaitDelay = pipeGrace
	start := time.Now()
	e.err = runCommand(cmd)
	e.took = time.Since(start)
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
