package cli

import (
	"context"
	"errors"
	"fmt"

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

var errTimeout = errors.New("timed out")

func timedOut(batch string, unfinished int) error {
	return fmt.Errorf("%w; jobs of batch %s still unfinished: %s", errTimeout, batch, countText(unfinished))
}

// exit reports a command's error, if that has not been done, and returns its exit code.
func (a *app) exit(ctx context.Context, err error) int {
	a.bar.clear()
	if err == nil {
		return 0
	}
	if signaled, ok := errors.AsType[exitCode](context.Cause(ctx)); ok {
		return int(signaled)
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	a.note(withHint(err).Error())
	if errors.Is(err, tasks.ErrIncomplete) || errors.Is(err, errTimeout) {
		return int(exitUnfinished)
	}
	return int(exitError)
}
