package producer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// DefaultRetention is how long a batch is kept after it ends, unless it says otherwise.
const DefaultRetention = 7 * 24 * time.Hour

// outagePatience is how long a submit that has begun waits for Redis to return.
const outagePatience = 30 * time.Second

// SubmitOptions are the settings of a batch. The zero value of each is its default.
type SubmitOptions struct {
	// Batch names the batch. The same jobs under the same name resume it, or do
	// nothing if it is complete; other jobs fail with tasks.ErrConflict.
	Batch     string
	Priority  tasks.Priority
	MaxStates int           // the search budget of each job
	Retention time.Duration // how long the batch is kept after it ends
	Warn      func(string)  // told of trouble that the submit carries on through

	// DiscardBroken deletes the batch if this submit created it and then fails. Set it
	// when nobody would resume the batch. The batch stays all the same if the context
	// has ended or Redis cannot be reached.
	DiscardBroken bool
}

// Jobs adapts a list of jobs for Submit.
func Jobs(jobs ...tasks.Job) iter.Seq2[tasks.Job, error] {
	return func(yield func(tasks.Job, error) bool) {
		for _, job := range jobs {
			if !yield(job, nil) {
				return
			}
		}
	}
}

// Submit streams jobs into a batch, in flat memory, and returns its status once
// all are stored. Workers start on the first while the rest are being read. A
// malformed job becomes an invalid result, not an error. The iterator may reuse a
// board's cells once it has yielded them.
//
// If Submit fails after it stored some jobs, the batch stays, and can be resumed
// by its name. The returned ID is set even then.
func (c *Client) Submit(ctx context.Context, jobs iter.Seq2[tasks.Job, error], opts SubmitOptions) (tasks.Batch, error) {
	named := tasks.Batch{ID: cmp.Or(opts.Batch, tasks.NewBatchID())}
	settings := store.Settings{
		Priority:  cmp.Or(opts.Priority, tasks.Normal),
		MaxStates: cmp.Or(opts.MaxStates, solver.DefaultMaxStates),
		Retention: cmp.Or(opts.Retention, DefaultRetention),
	}
	if err := cmp.Or(tasks.CheckBatchID(named.ID), settings.Priority.Check()); err != nil {
		return named, err
	}
	if settings.MaxStates < 0 || settings.Retention < 0 {
		return named, fmt.Errorf("%w options: MaxStates and Retention cannot be negative", tasks.ErrInvalid)
	}
	if opts.Warn == nil {
		opts.Warn = func(string) {}
	}
	limited, err := c.store.CheckMemory(ctx)
	if err != nil {
		return named, err
	}
	var submission *store.Submission
	if err := rideOut(ctx, opts.Warn, func() (err error) {
		submission, err = c.store.Begin(ctx, named.ID, settings, limited)
		return err
	}); err != nil {
		return named, err
	}
	if err := fill(ctx, submission, jobs, opts.Warn); err != nil {
		broken := ctx.Err() == nil && !errors.Is(err, tasks.ErrUnavailable)
		if opts.DiscardBroken && broken && submission.Created {
			_ = c.delete(ctx, submission.Ref) // or else it expires
		}
		c.discardIfEmpty(ctx, submission)
		return named, err
	}
	var status tasks.Batch
	if err := rideOut(ctx, opts.Warn, func() (err error) {
		status, err = c.Status(ctx, named.ID)
		return err
	}); err != nil {
		return named, err
	}
	return status, nil
}

func fill(ctx context.Context, submission *store.Submission, jobs iter.Seq2[tasks.Job, error], warn func(string)) error {
	defer keepAlive(ctx, submission)()
	// A busy Redis is slow to answer, so the next chunk does not wait for this one's task.
	var enqueues errgroup.Group
	enqueues.SetLimit(4)
	total := 0
	for jobs, err := range chunk.Split(submission.ID, jobs, 0) {
		var parcel store.Parcel
		if err == nil {
			err = rideOut(ctx, warn, func() (err error) {
				parcel, err = submission.Append(ctx, jobs)
				return err
			})
		}
		if err != nil {
			return cmp.Or(err, enqueues.Wait())
		}
		total += len(jobs)
		enqueues.Go(func() error {
			return rideOut(ctx, func(string) {}, func() error { return submission.Enqueue(ctx, parcel) })
		})
	}
	if err := enqueues.Wait(); err != nil {
		return err
	}
	return rideOut(ctx, warn, func() error {
		safe, err := submission.Seal(ctx, total)
		if err == nil && !safe {
			warn("no replica confirmed batch " + submission.ID + "; if a failover loses it, submit the same input again under that name")
		}
		return err
	})
}

// keepAlive shows that the submitter lives, however slow its input, until stop is called.
func keepAlive(ctx context.Context, submission *store.Submission) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var touching sync.WaitGroup
	touching.Go(func() {
		// The next append meets any trouble too, and reports it.
		store.Every(ctx, store.Heartbeat, func() { _ = submission.Touch(ctx) })
	})
	return func() {
		cancel()
		touching.Wait()
	}
}

// rideOut repeats a step through a short outage.
func rideOut(ctx context.Context, warn func(string), step func() error) error {
	var deadline time.Time
	return store.Persist(ctx, step, func(err error) bool {
		if !errors.Is(err, tasks.ErrUnavailable) {
			return false
		}
		if deadline.IsZero() {
			deadline = time.Now().Add(outagePatience)
			warn(fmt.Sprintf("%v; trying again for %s", err, outagePatience))
		}
		return time.Now().Before(deadline)
	})
}

// discardIfEmpty frees the name of a batch whose submit failed before it stored anything.
func (c *Client) discardIfEmpty(ctx context.Context, submission *store.Submission) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if r, err := c.store.Record(ctx, submission.Ref); err == nil && submission.Created && r.Total == 0 {
		_ = c.delete(ctx, submission.Ref) // or else it expires
	}
}
