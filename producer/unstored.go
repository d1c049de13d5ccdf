package producer

import (
	"context"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

// maxUnstoredBytes bounds the chunks that all the submits of a client have ready for Redis. It is enough for one
// submit of ordinary boards to go at full speed.
const maxUnstoredBytes = 64 << 20

// A readyChunk is an encoded chunk that counts toward maxUnstoredBytes until it is released.
type readyChunk struct {
	store.NewChunk
	release func()
}

// encode waits for room, which needs only Redis to go on and never any submit's input.
// The end of the context releases the chunk too.
func (c *Client) encode(ctx context.Context, submission *store.Submission, jobs []tasks.Result) (readyChunk, error) {
	var size int64
	for i := range jobs {
		size += int64(chunk.JobBytes(&jobs[i].Job))
	}
	size = min(size, maxUnstoredBytes)
	if err := c.unstored.Acquire(ctx, size); err != nil {
		return readyChunk{}, context.Cause(ctx)
	}
	held, release := context.WithCancel(ctx)
	context.AfterFunc(held, func() { c.unstored.Release(size) })
	return readyChunk{NewChunk: submission.Encode(jobs), release: release}, nil
}
