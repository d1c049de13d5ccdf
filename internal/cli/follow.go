package cli

import (
	"context"
	"sync"

	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

// A follower prints the results of a batch while that is still being submitted, and then the rest.
// If the batch is submitted again, it carries on after the last result that it printed.
type follower struct {
	report *report
	window *window // nil if the input may run any distance ahead
	stored *storedJobs
}

func newFollower(report *report, window *window) *follower {
	return &follower{report: report, window: window, stored: newStoredJobs()}
}

// start follows the batch until stop is called. A submit must begin only after start.
// An error only ends it early, since whoever prints the rest will meet that error too.
func (f *follower) start(
	ctx context.Context, client *producer.Client, batch string, q producer.Query,
) (stop func()) {
	f.stored.set(0)
	q.After = f.report.lastJob
	ctx, cancel := context.WithCancel(ctx)
	var following sync.WaitGroup
	following.Go(func() {
		defer f.window.remove()
		_ = f.follow(ctx, client, batch, q)
	})
	return func() {
		cancel()
		following.Wait()
	}
}

func (f *follower) follow(ctx context.Context, client *producer.Client, batch string, q producer.Query) error {
	if err := f.awaitStored(ctx, 1); err != nil {
		return err
	}
	q.Waiting = f.report.flushAndTell
	var row tasks.Result // Sharing it saves an allocation for each result.
	for result, err := range client.Results(ctx, batch, q) {
		if err != nil {
			return err
		}
		// A batch that is being resumed already has jobs, which may turn out not to be those of this input.
		if err := f.awaitStored(ctx, result.ID.Number); err != nil {
			return err
		}
		row = result
		if err := f.report.add(&row); err != nil {
			return err
		}
		if err := f.window.notePrinted(ctx, f.report.lastJob); err != nil {
			return err
		}
	}
	return nil
}

// finish prints the rest of a batch that is fully submitted. It fails if the wait for that timed out.
func (f *follower) finish(ctx context.Context, client *producer.Client, batch tasks.Batch, q producer.Query) error {
	q.After = f.report.lastJob
	return f.report.addBatch(ctx, client, export{batch: batch, query: q})
}

// awaitStored prints what it has before it waits for the submit to come as far as a job.
func (f *follower) awaitStored(ctx context.Context, job int) error {
	if f.stored.has(job) {
		return nil
	}
	if err := f.report.flush(); err != nil {
		return err
	}
	return f.stored.await(ctx, job)
}
