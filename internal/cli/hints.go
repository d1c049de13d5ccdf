package cli

import (
	"errors"
	"fmt"

	"github.com/puzzleq/puzzleq/internal/gen"
	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/internal/server"
	"github.com/puzzleq/puzzleq/tasks"
)

// The layers below give causes, and name no flag, setting or command. This file adds those to their messages.

// withHint adds advice to the error of any command.
func withHint(err error) error {
	switch {
	case errors.Is(err, input.ErrResultsCSV):
		return fmt.Errorf("%w; export them with --with-puzzles --format jsonl", err)
	case errors.Is(err, gen.ErrGaveUp):
		return fmt.Errorf("%w; try another --size, --density or --moves, or more --tries or --effort", err)
	case errors.Is(err, server.ErrExposed):
		return fmt.Errorf("%w; set a token in PUZZLEQ_SERVER_TOKEN, or pass --allow-open", err)
	}
	return withSettingHint(err)
}

// withSettingHint adds the advice that is about settings, and so holds for a server's requests too.
func withSettingHint(err error) error {
	switch {
	case errors.Is(err, tasks.ErrEvicts):
		return fmt.Errorf("%w, or accept that with redis.allow_eviction (PUZZLEQ_REDIS_ALLOW_EVICTION=true)", err)
	case errors.Is(err, server.ErrUnknownHost):
		return fmt.Errorf("%w: add it to server.hosts, or set a token", err)
	}
	return err
}

// withResumeHint says how to resume a batch if the error is that Redis lost part of its input.
func withResumeHint(err error, batch string) error {
	if errors.Is(err, tasks.ErrInputLost) {
		return fmt.Errorf("%w, with --batch %s", err, batch)
	}
	return err
}

// batchStallText says why a batch is not moving, and what to do about it.
func batchStallText(batch tasks.Batch) string {
	if batch.Stalled == tasks.StalledAbandoned {
		return batch.Stalled + ", with --batch " + batch.ID
	}
	return stallText(batch.Stalled)
}

// stallText adds advice to a reason that holds for all batches.
func stallText(reason string) string {
	if reason == tasks.StalledNoWorker {
		return reason + `; start one with "puzzleq worker"`
	}
	return reason
}

const raiseBudget = "raise --max-states"

// budgetHint is for a search that spent its budget in this process.
const budgetHint = "a search spent its budget; " + raiseBudget

// storedBudgetHint is for a search that spent the budget that is stored with its batch.
func storedBudgetHint(batch string) string {
	return "a search spent its budget; to raise it: puzzleq retry " + batch + " --max-states N"
}

// withBudgetHint is for an error that a spent budget caused.
func withBudgetHint(err error) error { return fmt.Errorf("%w; %s", err, raiseBudget) }
