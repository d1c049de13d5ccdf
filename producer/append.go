package producer

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/repeat"
	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

const (
	// maxChunksAhead is how many chunks a submit may have ready while it waits for Redis.
	// They then go in one round trip, so a distant Redis slows it little.
	maxChunksAhead = 16
	// maxSendsAtOnce is how many of those round trips may have their tasks still on the way.
	maxSendsAtOnce = 4
)

// appendAll stores the jobs in chunks while it reads the next ones, and returns their number.
func (c *Client) appendAll(
	ctx context.Context, submission *store.Submission, jobs jobStream, opts SubmitOptions,
) (total int, err error) {
	ready := make(chan store.NewChunk, maxChunksAhead)
	storing, storingCtx := errgroup.WithContext(ctx)
	storing.Go(func() error { return c.storeChunks(ctx, submission, ready, opts) })

	inputErr := chunk.Cut(submission.ID, jobs, func(jobs []tasks.Result) error {
		total += len(jobs)
		select {
		case ready <- submission.Encode(jobs):
		case <-storingCtx.Done():
		}
		return context.Cause(storingCtx)
	})
	close(ready)
	if err := storing.Wait(); err != nil {
		return 0, err
	}
	return total, inputErr
}

// storeChunks appends chunks until the channel is closed, and sends the tasks for them.
func (c *Client) storeChunks(
	ctx context.Context, submission *store.Submission, ready <-chan store.NewChunk, opts SubmitOptions,
) (err error) {
	// A busy Redis is slow to answer, so the next chunks do not wait for the tasks to be sent.
	var sends errgroup.Group
	sends.SetLimit(maxSendsAtOnce)
	defer func() {
		sendErr := sends.Wait()
		if err == nil {
			err = sendErr
		}
	}()
	sendInBackground := func(tickets []store.Ticket) {
		send := func() error { return c.queues.Send(ctx, tickets) }
		// The appends warn of any outage.
		sends.Go(func() error { return repeat.OnError(ctx, isBriefOutage(ignoreWarning), send) })
	}

	for first := range ready {
		chunks := []store.NewChunk{first}
		for range len(ready) {
			chunks = append(chunks, <-ready)
		}
		err := repeat.OnError(ctx, isBriefOutage(opts.Warn), func() error {
			tickets, err := submission.Append(ctx, chunks)
			if len(tickets) > 0 {
				sendInBackground(tickets)
			}
			return err
		})
		if err != nil {
			return err
		}
		if opts.Stored != nil {
			opts.Stored(chunks[len(chunks)-1].Jobs.Max)
		}
	}
	return nil
}
