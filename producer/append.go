package producer

import (
	"context"
	"sync"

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
	// The cause of this context is the first failure to store.
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	ready := make(chan readyChunk, maxChunksAhead)
	var inputErr error
	read := func() {
		defer close(ready)
		inputErr = chunk.Cut(submission.ID, jobs, func(jobs []tasks.Result) error {
			encoded, err := c.encode(ctx, submission, jobs)
			if err != nil {
				return err
			}
			select {
			case ready <- encoded:
			case <-ctx.Done():
			}
			return context.Cause(ctx)
		})
	}
	var storeErr error
	storeAll := func() {
		total, storeErr = c.storeChunks(ctx, submission, ready, opts)
		if storeErr != nil {
			fail(storeErr)
		}
	}

	if opts.AbandonInput {
		go read()
		storeAll()
	} else {
		var storing sync.WaitGroup
		storing.Go(storeAll)
		read()
		storing.Wait()
	}
	if storeErr != nil {
		return 0, storeErr
	}
	return total, inputErr
}

// storeChunks appends chunks until the channel is closed, and sends the tasks for them. It returns their jobs.
func (c *Client) storeChunks(
	ctx context.Context, submission *store.Submission, ready <-chan readyChunk, opts SubmitOptions,
) (total int, err error) {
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

	for {
		received, err := receiveAll(ctx, ready)
		if err != nil || len(received) == 0 {
			return total, err
		}
		var chunks []store.NewChunk
		for _, next := range received {
			chunks = append(chunks, next.NewChunk)
		}
		err = repeat.OnError(ctx, isBriefOutage(opts.Warn), func() error {
			tickets, err := submission.Append(ctx, chunks)
			if len(tickets) > 0 {
				sendInBackground(tickets)
			}
			return err
		})
		if err != nil {
			return total, err
		}
		for _, stored := range received {
			stored.release()
		}
		total = chunks[len(chunks)-1].Jobs.Max
		if opts.Stored != nil {
			opts.Stored(total)
		}
	}
}

// receiveAll waits for a chunk, and returns all that are ready. It returns none once the channel is closed.
func receiveAll(ctx context.Context, ready <-chan readyChunk) ([]readyChunk, error) {
	select {
	case first, open := <-ready:
		if !open {
			return nil, context.Cause(ctx)
		}
		chunks := []readyChunk{first}
		for range len(ready) {
			chunks = append(chunks, <-ready)
		}
		return chunks, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
