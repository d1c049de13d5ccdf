package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/internal/options"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

// maxRestores is how many times a submit reads its files again after Redis has lost input.
const maxRestores = 5

func (a *app) submitCommand() *cobra.Command {
	s := submitter{app: a}
	cmd := &cobra.Command{
		Use:   "submit [FILE...]",
		Short: "Enqueue a batch, and print its ID or wait for its results",
		Long:  "Enqueue a batch, and print its ID or wait for its results.\n" + aboutFiles,
		Example: `  puzzleq submit --batch nightly levels/
  puzzleq submit --wait --format jsonl levels.txt > results.jsonl`,
		PreRunE: a.checkFormat(&s.req),
		RunE:    a.withClient(s.submit),
	}
	s.addFlags(cmd)
	addFlags(cmd, waitOption(&s.req, "print the results in place of the ID"))
	return cmd
}

// A submitter is what run and submit share.
type submitter struct {
	app      *app
	req      options.Request
	embedded bool    // Redis is the embedded one, so the batch ends with this process
	window   *window // nil unless the batch may be forgotten as it is printed
}

func (s *submitter) addFlags(cmd *cobra.Command) {
	addFlags(cmd, s.req.ForSubmit()...)
	addFlags(cmd, s.req.ForOutput()...)
	addFlags(cmd, timeoutOption(&s.req))
	bindSetting(cmd.Flags(), "retention", "retention")
}

func (s *submitter) submit(ctx context.Context, client *producer.Client, paths []string) error {
	a := s.app
	opts := s.req.SubmitOptions(a.settings.Retention)
	opts.Warn = a.note
	storedBefore := a.jobsStored(ctx, client, opts.Batch)
	if opts.Batch == "" {
		// The name is told first, so that even a killed submit can be resumed.
		opts.Batch = tasks.NewBatchID()
		a.note("submitting batch " + opts.Batch)
	}
	source := a.open(paths, s.req.InputOptions())
	source.onProgress = func() { a.bar.showSubmit(source, storedBefore) }

	if !s.embedded && source.prepareToReread() {
		opts.Receipt = new(producer.Receipt)
	} else {
		opts.AbandonInput = true
	}

	if s.req.Wait {
		return s.submitAndPrint(ctx, client, source, opts)
	}
	var batch tasks.Batch
	err := s.repeatAfterLoss(source, opts.Receipt, func() (err error) {
		batch, err = client.Submit(ctx, source.jobs, opts)
		return err
	})
	if err != nil {
		return s.submitError(ctx, opts.Batch, err)
	}
	s.noteRetry(batch)
	return s.printID(batch)
}

// repeatAfterLoss calls submit, and calls it again if Redis may have lost input that can be read once more.
func (s *submitter) repeatAfterLoss(source *source, receipt *producer.Receipt, submit func() error) error {
	for restores := 0; ; restores++ {
		err := submit()
		if !receipt.MayRestore(err) || restores == maxRestores {
			return err
		}
		if source.hasChanged() {
			s.app.note("the files have changed since they were read, so they are not submitted again")
			return err
		}
	}
}

// submitAndPrint prints results from the first job on, so that input that trickles gets its answers at once.
func (s *submitter) submitAndPrint(
	ctx context.Context, client *producer.Client, source *source, opts producer.SubmitOptions,
) error {
	report := s.app.newReport(&s.req)
	report.stored = !s.embedded
	follower := newFollower(report, s.window)
	opts.Stored = follower.stored.set

	var submitted bool     // the last Submit succeeded
	var deadline time.Time // the timeout starts when the first has
	err := s.repeatAfterLoss(source, opts.Receipt, func() error {
		stopFollowing := follower.start(ctx, client, opts.Batch, producer.Query{Wait: true, Puzzles: s.req.Puzzles})
		batch, err := client.Submit(ctx, s.window.pace(source.jobs), opts)
		query := s.req.Query()
		stopFollowing()
		submitted = err == nil
		if err != nil {
			return err
		}
		s.noteRetry(batch)

		deadline = cmp.Or(deadline, query.Deadline)
		query.Deadline = deadline
		query.Submitted = true
		query.MaxMoves = nil // The jobs were stored with their limit.
		return follower.finish(ctx, client, batch, query)
	})
	if !submitted {
		return report.end(s.submitError(ctx, opts.Batch, err))
	}
	err = report.end(withResumeHint(err, opts.Batch))
	if ctx.Err() != nil {
		s.noteIfStored("the batch goes on; for its results: puzzleq results --wait " + opts.Batch)
	}
	return err
}

func (s *submitter) submitError(ctx context.Context, batch string, err error) error {
	if ctx.Err() != nil {
		s.noteIfStored("interrupted; to resume, submit the same input again with --batch " + batch)
	}
	return withResumeHint(err, batch)
}

func (s *submitter) noteRetry(batch tasks.Batch) {
	if batch.Counts.Canceled+batch.Counts.Failed > 0 {
		s.noteIfStored("the batch has canceled or failed jobs; to run them again: puzzleq retry " + batch.ID)
	}
}

// noteIfStored gives advice that is of use only if the batch outlasts this process.
func (s *submitter) noteIfStored(text string) {
	if !s.embedded {
		s.app.note(text)
	}
}

func (s *submitter) printID(batch tasks.Batch) error {
	if err := printDocument(s.app, batch, batch.ID); err != nil {
		return err
	}
	if batch.Stalled != "" {
		s.app.note("nothing is moving yet: " + batchStallText(batch))
	}
	if batch.Malformed > 0 {
		s.app.note(fmt.Sprintf("%s of %s puzzles invalid; list them with: puzzleq results %s --wait --status invalid",
			countText(batch.Malformed), countText(batch.Total), batch.ID))
		return exitFlawed
	}
	return nil
}
