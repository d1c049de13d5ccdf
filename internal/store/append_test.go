package store_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

func TestASubmitResumesWhereverItCuts(t *testing.T) {
	b := newBed(t)
	testbed.Must(t, b.client.Delete(t.Context(), "b"))
	var submission *store.Submission
	for _, sizes := range [][]int{{3, 4}, {1, 1, 8, 2}, {12}, {2, 20, 3}, {3, 4, 33}, {39, 1}} {
		var err error
		submission, _, err = b.appendChunks(store.BeginParams{ID: "b"}, sizes...)
		testbed.Must(t, err)
		b.finish()
	}
	b.wantChunks("chunks", "1", "4", "8", "11", "13", "23", "26")
	b.seal(submission)
	b.whole()
}

func TestNoChunkFollowsOneThatDiffers(t *testing.T) {
	for name, sizes := range map[string][]int{"same cuts": {5, 5, 5}, "other cuts": {4, 6, 5}, "across the end": {15}} {
		t.Run(name, func(t *testing.T) {
			b := newBed(t)
			_, _, err := b.appendChunks(store.BeginParams{ID: "other"}, 5, 5)
			testbed.Must(t, err)
			b.jobs[4].Name = "changed"
			_, _, err = b.appendChunks(store.BeginParams{ID: "other"}, sizes...)
			if total := b.record("other").Total; !errors.Is(err, tasks.ErrConflict) || total != 10 {
				t.Errorf("got %v and %d jobs, want ErrConflict and 10", err, total)
			}
		})
	}
}

func TestTicketsStayFew(t *testing.T) {
	b := newBed(t)
	_, queue, err := b.appendChunks(store.BeginParams{ID: "many"}, slices.Repeat([]int{1}, len(b.jobs))...)
	testbed.Must(t, err)
	start := store.StartQueue(tasks.Normal)
	if len(queue) != 2 || queue[0].Queue != start || queue[1].Queue != store.MainQueue(tasks.Normal) {
		t.Fatalf("got %+v, want a ticket for the start queue and one for the main queue", queue)
	}

	// Each ticket leads to one claim, and so to the next tickets.
	most := 0
	for job := 1; job <= len(b.jobs); job++ {
		lease := b.NewLease(queue[0].Delivery, allKinds, new(store.Buffers))
		tickets, err := lease.Claim(t.Context(), slots)
		testbed.Must(t, err)
		testbed.Must(t, lease.Load(t.Context()))
		if got := lease.Assigned[0].ID.Number; got != job {
			t.Fatalf("claimed job %d, want %d", got, job)
		}
		queue = append(queue[1:], tickets...)
		most = max(most, len(queue))
	}
	if most != slots || len(queue) > 0 {
		t.Errorf("there were up to %d tickets, and %d are left; want %d and none", most, len(queue), slots)
	}
}
