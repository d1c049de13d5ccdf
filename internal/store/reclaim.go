package store

import (
	"context"
	"strconv"
	"time"

	"github.com/puzzleq/puzzleq/tasks"
)

var reclaimStep = loadStep("reclaim")

// reclaimLimit is the most waiting chunks, and the most leased ones, that one Reclaim takes.
const reclaimLimit = 256

// ReclaimParams tell Reclaim what has become of a batch's tasks.
type ReclaimParams struct {
	// A chunk that began to wait before the cutoff of its queue no longer has a task there.
	FrontQueueCutoff    time.Time
	PriorityQueueCutoff time.Time // for the queue of the batch's priority

	// Dequeued are the batch's tasks that workers have taken and not finished.
	Dequeued []tasks.Delivery

	// ToFront sends the new tasks to the front queue, past the backlog.
	ToFront bool
}

// Reclaim makes a batch's lost chunks wait anew, and returns them, since each needs a task. A chunk is lost if
// its lease has run out, or if it waits for a task that will not come. lua/reclaim.lua has the rules.
func (s *Store) Reclaim(ctx context.Context, ref Ref, params ReclaimParams) ([]WaitingChunk, error) {
	return s.runForChunks(ctx, batchCall(reclaimStep, ref, noChunk, named{
		"front_cutoff":    millis(params.FrontQueueCutoff),
		"priority_cutoff": millis(params.PriorityQueueCutoff),
		"dequeued":        jsonList(params.Dequeued),
		"to_front":        strconv.FormatBool(params.ToFront),
	}))
}
