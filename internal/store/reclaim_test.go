package store_test

import (
	"slices"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

// allTasksQueued describes queues whose heads are older than any task of the test.
func allTasksQueued() store.ReclaimParams {
	longAgo := time.Now().Add(-time.Hour)
	return store.ReclaimParams{Cutoffs: map[store.Queue]time.Time{
		store.FrontQueue:               longAgo,
		store.StartQueue(tasks.Normal): longAgo,
		store.MainQueue(tasks.Normal):  longAgo,
	}}
}

// The one chunk of a bed is the first of its batch, so its ticket is for the start queue.

func TestReclaimLeavesQueuedAndLeasedChunksAlone(t *testing.T) {
	b := newBed(t)
	params := allTasksQueued()
	params.Cutoffs[store.MainQueue(tasks.Normal)] = time.Now().Add(time.Hour)
	if got := b.reclaim(params); got.Jobs != 0 || len(got.Tickets) > 0 {
		t.Errorf("got %+v for a chunk whose task is in the queue", got)
	}
	b.solve()
	params.Cutoffs[store.StartQueue(tasks.Normal)] = time.Now().Add(time.Hour)
	if got := b.reclaim(params); got.Jobs != 0 || len(got.Tickets) > 0 {
		t.Errorf("got %+v for a chunk under a live lease", got)
	}
}

func TestALostTaskIsNotHiddenByTheBacklogOfAnotherQueue(t *testing.T) {
	b := newBed(t)
	params := allTasksQueued()
	params.Cutoffs[store.StartQueue(tasks.Normal)] = time.Now().Add(time.Minute)
	got := b.reclaim(params)
	if got.Jobs != len(b.jobs) || len(got.Tickets) != 1 || got.Tickets[0].Queue != store.FrontQueue {
		t.Errorf("got %+v, want all the jobs, and one ticket for the front queue", got)
	}
}

func TestADequeuedTicketIsReplacedAtTheSecondCall(t *testing.T) {
	b := newBed(t)
	tickets, err := b.solve().Release(t.Context(), true)
	testbed.Must(t, err)
	params := allTasksQueued()
	params.Dequeued = map[string][]tasks.Delivery{"b": {tickets[0].Delivery}}
	first := b.reclaim(params).Jobs
	second := b.reclaim(params).Jobs
	if first != 0 || second != len(b.jobs) {
		t.Errorf("reclaimed %d jobs and then %d, want 0 and %d", first, second, len(b.jobs))
	}
}

func TestOutdatedTasksCauseNoReclaim(t *testing.T) {
	b := newBed(t)
	params := allTasksQueued()
	// They are more than Lua can take as the arguments of one call.
	outdated := slices.Repeat([]tasks.Delivery{{First: 1, At: 1}, {Ticket: 1, At: 1}}, 5000)
	params.Dequeued = map[string][]tasks.Delivery{"b": outdated}
	for range 2 {
		if jobs := b.reclaim(params).Jobs; jobs != 0 {
			t.Errorf("reclaimed %d jobs", jobs)
		}
	}
}
