package producer_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

func TestMixedBatch(t *testing.T) { onEachRedis(t, testMixedBatch) }

func testMixedBatch(t *testing.T, b bed) {
	jobs := slices.Concat(
		threeChunks(t),
		testbed.Jobs(t, "pacman", 9, 20),
		testbed.Jobs(t, "rectangle", 30, 20),
		[]tasks.Job{
			{Name: "no puzzle"},
			{File: "other.txt", Line: 4, Fault: &tasks.Fault{Line: 6, Cause: "a short row"}},
		},
	)
	jobs[3].Name = "이름"
	jobs[3].Meta = json.RawMessage("{\n\"a\": [1]}")
	jobs[4].Meta = json.RawMessage("{")
	batch := b.submit(jobs, producer.SubmitOptions{Batch: "mixed"})
	if batch.Malformed != 3 || batch.Stalled != tasks.StalledNoWorker {
		t.Errorf("got %+v, want 3 malformed jobs and no worker", batch)
	}
	testbed.StartWorker(t, b.config)
	b.whole("mixed", jobs)

	for _, number := range []int{1, chunk.MaxJobs, chunk.MaxJobs + 1, len(jobs) - 2} {
		got, err := b.Get(t.Context(), tasks.JobID{Batch: "mixed", Number: number}, producer.Query{Puzzles: true})
		sameBoard := fmt.Sprint(got.Puzzle.Board) == fmt.Sprint(jobs[number-1].Puzzle.Board)
		if err != nil || got.ID.Number != number || !sameBoard {
			t.Errorf("job %d: got %+v, %v", number, got, err)
		}
	}

	invalid := tasks.Filter{Statuses: []tasks.Status{tasks.Invalid}}
	got, err := b.lines("mixed", producer.Query{After: 5, Filter: invalid})
	testbed.Must(t, err)
	const want = `{"id":"mixed:4187","name":"no puzzle","status":"invalid","error":"the puzzle has no kind"}
{"id":"mixed:4188","status":"invalid","error":"other.txt:6: a short row","source":"other.txt:4"}
`
	testbed.SameLines(t, got, want)

	for _, id := range []tasks.JobID{
		{Batch: "mixed", Number: len(jobs) + 1},
		{Batch: "mixed", Number: 0},
		{Batch: "absent", Number: 1},
	} {
		if _, err := b.Get(t.Context(), id, producer.Query{Wait: true}); !errors.Is(err, tasks.ErrNotFound) {
			t.Errorf("job %s: got %v, want ErrNotFound", id, err)
		}
	}
}

func TestDeadlineLeavesJobsPending(t *testing.T) { onEachRedis(t, testDeadlineLeavesJobsPending) }

func testDeadlineLeavesJobsPending(t *testing.T, b bed) {
	batch := b.submit(testbed.Jobs(t, "marble", 6, 3), producer.SubmitOptions{})
	stalled := ""
	noteStall := func(status tasks.Batch) error {
		stalled = status.Stalled
		return nil
	}
	got, err := b.lines(batch.ID, producer.Query{Wait: true, Deadline: time.Now(), Waiting: noteStall})
	if err != nil || strings.Count(got, `"pending"`) != 3 || stalled != tasks.StalledNoWorker {
		t.Errorf("got %s, %v, stalled by %q", got, err, stalled)
	}
	pastTheEnd := tasks.JobID{Batch: batch.ID, Number: 4}
	if _, err := b.Get(t.Context(), pastTheEnd, producer.Query{Wait: true}); !errors.Is(err, tasks.ErrNotFound) {
		t.Errorf("waiting for a job past the end: got %v, want ErrNotFound", err)
	}
}

func TestOnlyTheSubmitterKnowsOfLostInput(t *testing.T) {
	onEachRedis(t, testOnlyTheSubmitterKnowsOfLostInput)
}

func testOnlyTheSubmitterKnowsOfLostInput(t *testing.T, b bed) {
	// This is what a replica has if it missed the end of a submit.
	jobs := threeChunks(t)
	opts := producer.SubmitOptions{Batch: "lossy"}
	b.submitBroken(jobs[:chunk.MaxJobs+9], opts)
	testbed.StartWorker(t, b.config)

	if _, err := b.WaitSubmitted(b.patient(), "lossy"); !errors.Is(err, tasks.ErrInputLost) {
		t.Errorf("WaitSubmitted: got %v, want ErrInputLost", err)
	}
	if _, err := b.lines("lossy", producer.Query{Wait: true, Submitted: true}); !errors.Is(err, tasks.ErrInputLost) {
		t.Errorf("Results: got %v, want ErrInputLost", err)
	}

	// Any other reader waits for the rest of the input.
	submitRest := func(status tasks.Batch) error {
		if status.State == tasks.StateSubmitting {
			b.submit(jobs, opts)
		}
		return nil
	}
	got, err := b.lines("lossy", producer.Query{Wait: true, Waiting: submitRest})
	testbed.Must(t, err)
	testbed.SameLines(t, got, testbed.Undisturbed(t, "lossy", jobs))
	if status, err := b.WaitSubmitted(b.patient(), "lossy"); err != nil || status.State != tasks.StateDone {
		t.Errorf("WaitSubmitted for the whole batch: got %+v, %v", status, err)
	}
}
