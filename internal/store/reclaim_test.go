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
	return store.ReclaimParams{FrontQueueCutoff: longAgo, PriorityQueueCutoff: longAgo, ToFront: true}
}

// The one chunk of a bed holds a batch's first jobs, so its task is in the front queue.

func TestReclaimLeavesQueuedAndLeasedChunksAlone(t *testing.T) {
	b := newBed(t)
	params := allTasksQueued()
	params.PriorityQueueCutoff = time.Now().Add(time.Hour)
	if jobs := b.reclaim(params); jobs != 0 {
		t.Errorf("reclaimed %d jobs whose task is in the queue", jobs)
	}
	b.solve()
	params.FrontQueueCutoff = time.Now().Add(time.Hour)
	if jobs := b.reclaim(params); jobs != 0 {
		t.Errorf("reclaimed %d jobs under a live lease", jobs)
	}
}

func TestALostFrontTaskIsNotHiddenByTheBacklog(t *testing.T) {
	b := newBed(t)
	params := allTasksQueued()
	params.FrontQueueCutoff = time.Now().Add(time.Minute)
	if jobs := b.reclaim(params); jobs != len(b.jobs) {
		t.Errorf("reclaimed %d jobs, want %d", jobs, len(b.jobs))
	}
}

func TestADequeuedChunkIsReclaimedAtTheSecondCall(t *testing.T) {
	b := newBed(t)
	waiting, err := b.solve().Release(t.Context())
	testbed.Must(t, err)
	params := allTasksQueued()
	params.Dequeued = []tasks.Delivery{waiting[0].Delivery}
	first := b.reclaim(params)
	second := b.reclaim(params)
	if first != 0 || second != len(b.jobs) {
		t.Errorf("reclaimed %d jobs and then %d, want 0 and %d", first, second, len(b.jobs))
	}
}

func TestOutdatedTasksCauseNoReclaim(t *testing.T) {
	b := newBed(t)
	params := allTasksQueued()
	// They are more than Lua can take as the arguments of one call.
	params.Dequeued = slices.Repeat([]tasks.Delivery{{First: 1, At: 1}}, 10_000)
	for range 2 {
		if jobs := b.reclaim(params); jobs != 0 {
			t.Errorf("reclaimed %d jobs", jobs)
		}
	}
}
