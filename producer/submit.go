package producer

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"
	"time"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/repeat"
	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

// DefaultRetention is how long a batch is kept after it ends, unless it says otherwise.
const DefaultRetention = 7 * 24 * time.Hour

const (
	// outageTimeout is how long a submit that has begun waits for Redis to return.
	outageTimeout = 30 * time.Second
	// discardEmptyTimeout bounds the clearing up after a submit that stored nothing.
	discardEmptyTimeout = time.Second
)

// SubmitOptions are the settings of a batch. The zero value of each is its default.
// A batch that is resumed keeps its own settings, and Warn is told if any that is set here differs.
type SubmitOptions struct {
	// Batch names the batch. The same jobs under the same name resume it, or do
	// nothing if it is complete; other jobs fail with tasks.ErrConflict.
	Batch     string
	Priority  tasks.Priority
	MaxStates int           // the search budget of each job
	Retention time.Duration // how long the batch is kept after it ends
	NoKeys    bool          // stores the results only packed, with no Redis key for each job

	// CountPaths sets the field of that name in every job. So it is part of the input, and a resume must repeat it.
	CountPaths bool

	// DefaultRetention, if set, replaces the constant of that name. A resumed batch may differ from it unremarked.
	DefaultRetention time.Duration

	// Warn is told of trouble that the submit carries on through, and Stored of how many of its jobs the batch
	// has so far. Their calls come one at a time, but may come from another goroutine while the jobs are read.
	Warn   func(string)
	Stored func(jobs int)

	// AbandonInput lets Submit fail at once while its jobs are blocked, as on a pipe that stays open. They
	// are then read on a goroutine of their own, which may outlast Submit until the next job or the end.
	AbandonInput bool

	// DiscardBroken deletes the batch if this submit created it and then fails. Set it
	// when nobody would resume the batch. The batch stays all the same if the context
	// has ended or Redis cannot be reached.
	DiscardBroken bool

	// Receipt, if set, lets the submit be repeated after a failover has lost its input.
	Receipt *Receipt
}

type jobStream = iter.Seq2[tasks.Job, error]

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
// all are stored. Workers start on each job within moments, while the rest are being read. A
// malformed job becomes an invalid result, not an error. The iterator may reuse a
// board's cells once it has yielded them.
//
// If Submit fails after it stored some jobs, the batch stays, and can be resumed by its
// name, unless opts.DiscardBroken is set. The returned ID is set even after an error.
func (c *Client) Submit(
	ctx context.Context, jobs iter.Seq2[tasks.Job, error], opts SubmitOptions,
) (tasks.Batch, error) {
	opts = opts.withDefaults()
	status, err := c.submit(ctx, jobs, opts)
	if err != nil {
		return tasks.Batch{ID: opts.Batch}, err
	}
	return status, nil
}

func (o SubmitOptions) withDefaults() SubmitOptions {
	if o.Receipt.hasBatch() {
		o.Batch = o.Receipt.origin.ID
	}
	if o.Batch == "" {
		o.Batch = tasks.NewBatchID()
	}
	if o.Warn == nil {
		o.Warn = ignoreWarning
	}
	return o
}

func ignoreWarning(string) {}

func (o SubmitOptions) check() error {
	if err := tasks.CheckBatchID(o.Batch); err != nil {
		return err
	}
	settings := o.settings()
	if err := settings.Priority.Check(); err != nil {
		return err
	}
	if settings.MaxStates < 0 || settings.Retention < 0 {
		return fmt.Errorf("%w options: MaxStates and Retention cannot be negative", tasks.ErrInvalid)
	}
	return nil
}

func (c *Client) submit(ctx context.Context, jobs jobStream, opts SubmitOptions) (tasks.Batch, error) {
	if err := opts.check(); err != nil {
		return tasks.Batch{}, err
	}
	if opts.CountPaths {
		jobs = chunk.WithCountPaths(jobs)
	}
	begin := c.begin
	if opts.Receipt.hasBatch() {
		begin = c.beginAgain
	}
	submission, err := begin(ctx, opts)
	if err != nil {
		return tasks.Batch{}, err
	}

	sealed, err := c.appendAndSeal(ctx, submission, jobs, opts)
	if opts.Receipt.MayRestore(err) {
		return tasks.Batch{}, err // To clear up would be to delete the batch, which could then not be restored.
	}
	if err != nil {
		isBroken := ctx.Err() == nil && !errors.Is(err, tasks.ErrUnavailable)
		c.clearUp(ctx, submission, isBroken && opts.DiscardBroken)
		return tasks.Batch{}, err
	}
	record, err := repeatInBriefOutage(ctx, opts.Warn, func() (store.Record, error) { return c.withStall(ctx, sealed) })
	return record.Batch, err
}

// begin creates the batch or opens it, and fills in the Receipt.
func (c *Client) begin(ctx context.Context, opts SubmitOptions) (*store.Submission, error) {
	if err := c.conn.CheckWritable(ctx); err != nil {
		return nil, err
	}
	memory, err := c.conn.CheckMemory(ctx)
	if err != nil {
		return nil, err
	}
	params := store.BeginParams{
		ID:         opts.Batch,
		Settings:   opts.settings(),
		Restorable: opts.Receipt != nil,
		Memory:     memory,
	}
	submission, err := repeatInBriefOutage(ctx, opts.Warn, func() (*store.Submission, error) {
		return c.store.Begin(ctx, params)
	})
	if err != nil {
		return nil, err
	}
	opts.warnOfKeptSettings(submission.Settings)
	if opts.Receipt != nil {
		*opts.Receipt = Receipt{origin: submission.Origin, settings: submission.Settings, created: submission.Created}
	}
	return submission, nil
}

func (c *Client) appendAndSeal(
	ctx context.Context, submission *store.Submission, jobs jobStream, opts SubmitOptions,
) (store.Record, error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	stopTouching := keepTouching(ctx, submission, fail)
	defer stopTouching()

	total, err := c.appendAll(ctx, submission, jobs, opts)
	if err != nil {
		return store.Record{}, err
	}
	var sealed store.Record
	var safe bool
	err = repeat.OnError(ctx, isBriefOutage(opts.Warn), func() (err error) {
		sealed, safe, err = submission.Seal(ctx, total)
		return err
	})
	if err == nil && !safe {
		opts.Warn("no replica confirmed batch " + submission.ID +
			"; if a failover loses it, submit the same input again under that name")
	}
	return sealed, err
}

// keepTouching shows that the submitter is alive, however slow its input, until stop is called.
// It calls fail if the batch is gone.
func keepTouching(ctx context.Context, submission *store.Submission, fail func(error)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	touch := func() {
		// The next append meets any other trouble too, and waits it out or reports it.
		if err := submission.Touch(ctx); errors.Is(err, tasks.ErrNotFound) {
			fail(err)
		}
	}
	var touching sync.WaitGroup
	touching.Go(func() { repeat.Every(ctx, store.HeartbeatInterval, touch) })
	return func() {
		cancel()
		touching.Wait()
	}
}

// repeatInBriefOutage repeats an action through a brief outage of Redis.
func repeatInBriefOutage[T any](ctx context.Context, warn func(string), action func() (T, error)) (T, error) {
	var result T
	err := repeat.OnError(ctx, isBriefOutage(warn), func() (err error) {
		result, err = action()
		return err
	})
	return result, err
}

// isBriefOutage returns a test for the errors of one action. It accepts those of
// an outage until outageTimeout has passed since the first, and warns of that first one.
func isBriefOutage(warn func(string)) func(error) bool {
	var deadline time.Time
	return func(err error) bool {
		if !errors.Is(err, tasks.ErrUnavailable) {
			return false
		}
		if deadline.IsZero() {
			deadline = time.Now().Add(outageTimeout)
			warn(fmt.Sprintf("%v; trying again for %s", err, outageTimeout))
		}
		return time.Now().Before(deadline)
	}
}

// clearUp follows a submit that failed. It deletes a batch which that submit created, if the batch has
// no jobs or discard is set. Should the deletion fail, the batch expires like any abandoned one.
func (c *Client) clearUp(ctx context.Context, submission *store.Submission, discard bool) {
	if !submission.Created {
		return
	}
	if discard {
		_ = c.delete(ctx, submission.Ref)
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), discardEmptyTimeout)
	defer cancel()
	record, err := c.store.Record(ctx, submission.Ref)
	if err == nil && record.Total == 0 {
		_ = c.delete(ctx, submission.Ref)
	}
}
