package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/puzzleq/puzzleq/tasks"
)

var reclaimStep = loadStep("reclaim")

// reclaimLimit is the most leased chunks that one Reclaim takes from a batch.
const reclaimLimit = 256

// ReclaimParams tell Reclaim what has become of the tasks.
type ReclaimParams struct {
	// A ticket that was issued before the cutoff of its queue no longer has a task there.
	// A queue has no cutoff if the order of its tasks says nothing about their times.
	Cutoffs map[Queue]time.Time

	// Dequeued are the tasks that workers have taken and not finished, by batch.
	Dequeued map[string][]tasks.Delivery
}

// Reclaimed is what Reclaim did for one batch.
type Reclaimed struct {
	ID      string
	Err     error // if it is set, the fields below are not
	Record  Record
	Tickets []Ticket
	Jobs    int // those that had no task or no worker any more
}

// Reclaim replaces the lost tickets of some batches, and makes their lost chunks
// wait again, in one round trip. lua/reclaim.lua has the rules.
func (s *Store) Reclaim(ctx context.Context, batches []string, params ReclaimParams) []Reclaimed {
	cutoffMillis := map[Queue]int64{}
	for queue, cutoff := range params.Cutoffs {
		cutoffMillis[queue] = cutoff.UnixMilli()
	}
	cutoffs, _ := json.Marshal(cutoffMillis) // Numbers always marshal.

	calls := make([]call, len(batches))
	for i, id := range batches {
		args := named{"cutoffs": string(cutoffs), "dequeued": jsonList(params.Dequeued[id])}
		calls[i] = batchCall(reclaimStep, Ref{ID: id}, args)
	}
	all := make([]Reclaimed, len(batches))
	for i, reply := range s.runAll(ctx, calls) {
		id := batches[i]
		f, err := fieldsIn(reply)
		if err != nil {
			all[i] = Reclaimed{ID: id, Err: err}
			continue
		}
		all[i] = Reclaimed{ID: id, Record: recordOf(id, f), Tickets: ticketsOf(id, f), Jobs: f.int("recovered")}
	}
	return all
}
