package cli

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/puzzleq/puzzleq/internal/gen"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

// A genBatch leaves the searches of gen to the workers.
type genBatch struct {
	app    *app
	client *producer.Client
	opts   producer.SubmitOptions
}

// generate prints the boards as they are found, and says what became of the batch if it cannot print them all.
func (b *genBatch) generate(ctx context.Context, opts gen.Options, write func(jobStream) error) error {
	name := b.opts.Batch
	if opts.Moves != nil && opts.StartsByChance() {
		b.app.note("this process tries random boards first; with --effort or --no-mirrors the workers do all the work")
	}
	err := write(gen.JobsThrough(ctx, opts, b.results))
	switch {
	case ctx.Err() != nil:
		b.app.note("batch " + name + " goes on; the same command resumes it")
	case errors.Is(err, gen.ErrCanceled):
		b.app.note(fmt.Sprintf("batch %s was canceled; to go on: puzzleq retry %[1]s, then the same command", name))
		return exitFlawed
	case errors.Is(err, gen.ErrGaveUp):
		_, cancelErr := b.client.Cancel(ctx, name) // Nobody would print the boards that it has yet to find.
		return errors.Join(err, cancelErr)
	}
	return withResumeHint(err, name)
}

// results is a gen.Queue.
func (b *genBatch) results(ctx context.Context, jobs jobStream) iter.Seq2[*tasks.Result, error] {
	return func(yield func(*tasks.Result, error) bool) {
		ctx, fail := context.WithCancelCause(ctx)
		defer fail(nil)
		stored := newStoredJobs()
		opts := b.opts
		opts.Stored = stored.set
		opts.AbandonInput = true
		go func() {
			if _, err := b.client.Submit(ctx, jobs, opts); err != nil {
				fail(err)
			}
		}()
		if err := b.follow(ctx, stored, yield); err != nil {
			if ctx.Err() != nil {
				err = context.Cause(ctx)
			}
			yield(nil, err)
		}
	}
}

// follow yields each result once the submit has come to its job, since a batch of this name may hold other jobs.
func (b *genBatch) follow(ctx context.Context, stored *storedJobs, yield func(*tasks.Result, error) bool) error {
	if err := stored.await(ctx, 1); err != nil {
		return err
	}
	stalls := stallNotes{app: b.app}
	query := producer.Query{Wait: true, Puzzles: true, Waiting: func(batch tasks.Batch) error {
		stalls.tell(batch)
		return nil
	}}
	for result, err := range b.client.Results(ctx, b.opts.Batch, query) {
		if err != nil {
			return err
		}
		if err := stored.await(ctx, result.ID.Number); err != nil {
			return err
		}
		if !yield(&result, nil) {
			return nil
		}
	}
	return nil
}
