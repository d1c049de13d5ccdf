package producer_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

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
	if count := strings.Count(got, "\n"); !errors.Is(err, tasks.ErrIncomplete) || count != chunk.MaxJobs+9 {
		t.Errorf("half a batch: got %d results and %v, want those stored and ErrIncomplete", count, err)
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

func TestNoKeys(t *testing.T) { onEachRedis(t, testNoKeys) }

func testNoKeys(t *testing.T, b bed) {
	jobs := threeChunks(t)
	testbed.StartWorker(t, b.config)
	b.submitBroken(jobs[:100], producer.SubmitOptions{Batch: "packed", NoKeys: true, MaxStates: 6})
	if batch := b.submit(jobs, producer.SubmitOptions{Batch: "packed"}); !batch.NoKeys {
		t.Errorf("got %+v, want a resumed batch to keep its setting", batch)
	}
	if counts := b.wait("packed").Counts; counts.Failed == 0 {
		t.Fatalf("got %+v, want some jobs to fail", counts)
	}
	_, err := b.Retry(t.Context(), "packed", 1000)
	testbed.Must(t, err)
	b.whole("packed", jobs)
	b.wantNoKeys("puzzleq:result:*", "the batch")

	result, err := b.Get(t.Context(), tasks.JobID{Batch: "packed", Number: 3000}, producer.Query{})
	testbed.Must(t, err)
	want := strings.Split(testbed.Undisturbed(t, "packed", jobs), "\n")[2999]
	testbed.SameLines(t, string(result.AppendJSON(nil, false)), want)
	testbed.Must(t, b.Delete(t.Context(), "packed"))
	b.wantNoKeys("puzzleq:*packed*", "a delete")
}

func TestInputLostDuringASubmit(t *testing.T) { onEachRedis(t, testInputLostDuringASubmit) }

func testInputLostDuringASubmit(t *testing.T, b bed) {
	jobs := threeChunks(t)
	opts := producer.SubmitOptions{Batch: "lossy"}
	err := b.submitAnd(t.Context(), jobs, opts, func() error {
		// This is a failover to a master that has only the first chunk.
		const batch = "puzzleq:batch:{lossy}"
		first := b.raw.HGet(t.Context(), batch+":chunk:1", "jobs").Val()
		b.raw.ZRemRangeByRank(t.Context(), batch+":chunks", 1, -1)
		b.raw.ZRemRangeByRank(t.Context(), batch+":waiting", 1, -1)
		return b.raw.HSet(t.Context(), batch+":counts", "total", first).Err()
	})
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
		if status, err := b.Status(t.Context(), batch); err != nil || status.Total != len(jobs) {
			t.Errorf("batch %s: got %+v, %v; want all its jobs", batch, status, err)
		}
	}
	b.submitBroken(jobs, producer.SubmitOptions{Batch: "older"})
	b.submitBroken(jobs, producer.SubmitOptions{Batch: "older", DiscardBroken: true})
	wantKept("older")

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	err := b.submitAnd(ctx, jobs, producer.SubmitOptions{Batch: "interrupted", DiscardBroken: true}, func() error {
		interrupt()
		return nil
	})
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

func TestAResumeTellsOfSettingsThatItIgnores(t *testing.T) {
	onEachRedis(t, testAResumeTellsOfSettingsThatItIgnores)
}

func testAResumeTellsOfSettingsThatItIgnores(t *testing.T, b bed) {
	jobs := testbed.Jobs(t, "marble", 6, 3)
	first := producer.SubmitOptions{Priority: tasks.Low, MaxStates: 500, Retention: time.Hour + time.Microsecond}
	const kept = "batch b exists already, and keeps its settings: "
	for _, test := range []struct {
		opts producer.SubmitOptions
		want string
	}{
		{opts: first},
		{opts: first},
		{opts: producer.SubmitOptions{DefaultRetention: time.Minute}},
		{opts: producer.SubmitOptions{Priority: tasks.Normal}, want: kept + "its priority is low, not normal"},
		{opts: producer.SubmitOptions{Retention: time.Minute}, want: kept + "its retention is 1h0m0s, not 1m0s"},
		{
			opts: producer.SubmitOptions{MaxStates: 900, NoKeys: true},
			want: kept + "its search budget is 500 states, not 900; its jobs get result keys",
		},
	} {
		var got string
		test.opts.Batch = "b"
		test.opts.Warn = func(warning string) { got += warning }
		b.submit(jobs, test.opts)
		if got != test.want {
			t.Errorf("%+v: got the warning %q, want %q", test.opts, got, test.want)
		}
	}
}

func TestAReceiptRestoresOnlyWhatWasLost(t *testing.T) {
	onEachRedis(t, testAReceiptRestoresOnlyWhatWasLost)
}

func testAReceiptRestoresOnlyWhatWasLost(t *testing.T, b bed) {
	jobs := testbed.Jobs(t, "marble", 6, 30)
	lose := func(string) error { return b.raw.FlushAll(t.Context()).Err() }
	remove := func(batch string) error { return b.Delete(t.Context(), batch) }
	for batch, test := range map[string]struct {
		isOlder bool // a submit with no Receipt has created the batch
		befall  func(batch string) error
		want    error
	}{
		"lost":          {befall: lose},
		"deleted":       {befall: remove, want: tasks.ErrNotFound},
		"older-deleted": {isOlder: true, befall: remove, want: tasks.ErrNotFound},
		"canceled": {want: tasks.ErrConflict, befall: func(batch string) error {
			_, err := b.Cancel(t.Context(), batch)
			return err
		}},
		"replaced": {want: tasks.ErrNotFound, befall: func(batch string) error {
			err := remove(batch)
			b.submit(jobs, producer.SubmitOptions{Batch: batch})
			return err
		}},
	} {
		if test.isOlder {
			b.submit(jobs, producer.SubmitOptions{Batch: batch})
		}
		opts := producer.SubmitOptions{Batch: batch, Priority: tasks.Low, Receipt: new(producer.Receipt)}
		b.submit(jobs, opts)
		testbed.Must(t, test.befall(batch))
		got, err := b.Submit(t.Context(), producer.Jobs(jobs...), opts)
		if !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", batch, err, test.want)
		}
		if err != nil {
			continue
		}
		if got.Total != len(jobs) || got.Priority != tasks.Low {
			t.Errorf("%s: got %+v, want it as it was submitted", batch, got)
		}
		testbed.Must(t, remove(batch))
		if _, err := b.Submit(t.Context(), producer.Jobs(jobs...), opts); !errors.Is(err, tasks.ErrNotFound) {
			t.Errorf("%s, restored and then deleted: got %v, want ErrNotFound", batch, err)
		}
	}
}
