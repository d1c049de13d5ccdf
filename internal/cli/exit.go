package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/puzzleq/puzzleq/tasks"
)

// An exitCode, as an error, ends a command that has said all it needs to.
type exitCode int

const (
	exitFlawed     exitCode = 1 // some job is invalid, failed or canceled, or some answer is wrong
	exitError      exitCode = 2
	exitUnfinished exitCode = 3
	exitSignal     exitCode = 128 // plus the signal's number
)

func (exitCode) Error() string { return "exit" }

const echoWindow = 10 * time.Millisecond

// untilSignal returns a context that the first signal ends, with its exitCode as
// the cause. A second signal exits at once. So does the first, soon after, unless
// patient says otherwise: a command may be stuck reading a terminal.
func untilSignal(patient func() bool) context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		number, _ := (<-signals).(syscall.Signal)
		code := exitSignal + exitCode(number)
		cancel(code)
		var impatience <-chan time.Time
		if !patient() {
			impatience = time.After(500 * time.Millisecond)
		}
		// timeout(1) signals a process and then its group, which is not a second request.
		for again, first := true, time.Now(); again; {
			select {
			case <-signals:
				again = time.Since(first) < echoWindow
			case <-impatience:
				again = false
			}
		}
		os.Exit(int(code))
	}()
	return ctx
}

// exit reports a command's error, if that has not been done, and returns its exit code.
func (a *app) exit(ctx context.Context, err error) int {
	a.bar.clear()
	code := exitError
	switch {
	case err == nil:
		return 0
	case errors.As(context.Cause(ctx), &code), errors.As(err, &code):
		return int(code)
	case errors.Is(err, tasks.ErrIncomplete), errors.Is(err, errTimeout):
		code = exitUnfinished
	}
	message := err.Error()
	if errors.Is(err, tasks.ErrEvicts) {
		message += ", or accept that with redis.allow_eviction (PUZZLEQ_REDIS_ALLOW_EVICTION=true)"
	}
	if strings.Contains(message, "spent its budget") {
		message += "; raise --max-states"
	}
	a.note(message)
	return int(code)
}
