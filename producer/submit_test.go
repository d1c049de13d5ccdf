package producer_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

func TestResume(t *testing.T) { onEachRedis(t, testResume) }

func testResume(t *testing.T, b bed) {
	opts := producer.SubmitOptions{Batch: "again"}
	jobs := threeChunks(t)
	testbed.StartWorker(t, b.config)
	b.submitBroken(nil, opts)
	b.wantNoKeys("*again*", "a submit that stored nothing")

	b.submitBroken(jobs[:chunk.MaxJobs+9], opts)
	got, err := b.lines("again", producer.Query{})
	if count := strings.Count(got, "\n"); !errors.Is(err, tasks.ErrIncomplete) || count != chunk.MaxJobs {
		t.Errorf("half a batch: got %d results and %v, want one chunk and ErrIncomplete", count, err)
	}
	b.submit(jobs, opts)
	b.whole("again", jobs)

	moved := slices.Clone(jobs)
	for i := range moved {
		moved[i].File = "elsewhere/boards.txt"
	}
	if batch := b.submit(moved, opts); batch.State != tasks.StateDone {
		t.Errorf("the same input from another folder: got %+v, want it done", batch)
	}

	changed := slices.Clone(jobs)
	changed[len(jobs)-1].MaxMoves = 3
	for name, other := range map[string][]tasks.Job{
		"changed": changed,
		"shorter": jobs[:chunk.MaxJobs],
		"longer":  slices.Concat(jobs, jobs[:1]),
		"empty":   nil,
	} {
		if _, err := b.Submit(t.Context(), producer.Jobs(other...), opts); !errors.Is(err, tasks.ErrConflict) {
			t.Errorf("%s input: got %v, want ErrConflict", name, err)
		}
	}
	b.whole("again", jobs)
}

func TestInputLostDuringASubmit(t *testing.T) { onEachRedis(t, testInputLostDuringASubmit) }

func testInputLostDuringASubmit(t *testing.T, b bed) {
	jobs := threeChunks(t)
	opts := producer.SubmitOptions{Batch: "lossy"}
	withFailover := func(yield func(tasks.Job, error) bool) {
		producer.Jobs(jobs...)(yield)
		// The new master has only the first of the two chunks that are stored by now.
		b.raw.HSet(t.Context(), "puzzleq:batch:{lossy}:counts", "total", chunk.MaxJobs)
	}
	_, err := b.Submit(t.Context(), withFailover, opts)
	if !errors.Is(err, tasks.ErrInputLost) || !errors.Is(err, tasks.ErrUnreadable) {
		t.Fatalf("got %v, want ErrInputLost and ErrUnreadable", err)
	}
	b.submit(jobs, opts)
	testbed.StartWorker(t, b.config)
	b.whole("lossy", jobs)
}

func TestDiscardBroken(t *testing.T) { onEachRedis(t, testDiscardBroken) }

func testDiscardBroken(t *testing.T, b bed) {
	jobs := threeChunks(t)
	b.submitBroken(jobs, producer.SubmitOptions{Batch: "broken", DiscardBroken: true})
	b.wantNoKeys("*broken*", "a broken submit")

	wantKept := func(batch string) {
		t.Helper()
		if status, err := b.Status(t.Context(), batch); err != nil || status.Total != 2*chunk.MaxJobs {
			t.Errorf("batch %s: got %+v, %v; want its two chunks", batch, status, err)
		}
	}
	b.submitBroken(jobs, producer.SubmitOptions{Batch: "older"})
	b.submitBroken(jobs, producer.SubmitOptions{Batch: "older", DiscardBroken: true})
	wantKept("older")

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	interrupted := func(yield func(tasks.Job, error) bool) {
		producer.Jobs(jobs...)(yield)
		interrupt()
	}
	_, err := b.Submit(ctx, interrupted, producer.SubmitOptions{Batch: "interrupted", DiscardBroken: true})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want the context's error", err)
	}
	wantKept("interrupted")
}

func TestManySubmitters(t *testing.T) { onEachRedis(t, testManySubmitters) }

func testManySubmitters(t *testing.T, b bed) {
	const batches = 10
	testbed.StartWorker(t, b.config)
	jobs := testbed.Jobs(t, "marble", 6, 30)
	var submitters sync.WaitGroup
	for i := range 2 * batches {
		opts := producer.SubmitOptions{Batch: fmt.Sprint("b", i/2)} // Two of them share each name.
		submitters.Go(func() {
			if _, err := b.Submit(t.Context(), producer.Jobs(jobs...), opts); err != nil {
				t.Error(err)
			}
		})
	}
	submitters.Wait()

	listAfter := func(after string) (ids []string) {
		for batch, err := range b.Batches(t.Context(), after) {
			testbed.Must(t, err)
			ids = append(ids, batch.ID)
		}
		return ids
	}
	ids := listAfter("")
	if len(ids) != batches {
		t.Fatalf("got the batches %v, want %d", ids, batches)
	}
	for _, id := range ids {
		b.whole(id, jobs)
	}
	if rest := listAfter(ids[7]); !slices.Equal(rest, ids[8:]) {
		t.Errorf("after the eighth of %v: got %v", ids, rest)
	}
	testbed.Eventually(t, "the overview counts every job once", func() bool {
		overview, err := b.Overview(t.Context())
		testbed.Must(t, err)
		total := 0
		for _, count := range overview.Totals.Results {
			total += count
		}
		return total == batches*len(jobs) && overview.Backlog.Jobs == 0 && len(overview.Workers) == 1
	})
}
