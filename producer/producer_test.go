package producer_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"go.uber.org/goleak"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A bed is a Redis with no worker yet.
type bed struct {
	*producer.Client
	t      *testing.T
	config tasks.Redis
	raw    *redis.Client
}

func newBed(t *testing.T) bed {
	t.Parallel()
	config := testbed.AnyRedis(t)
	raw := redis.NewClient(&redis.Options{Addr: strings.TrimPrefix(config.URL, "redis://"), Password: config.Password})
	t.Cleanup(func() { _ = raw.Close() })
	return bed{testbed.Connect(t, config), t, config, raw}
}

func (b bed) submit(jobs []tasks.Job, opts producer.SubmitOptions) tasks.Batch {
	b.t.Helper()
	batch, err := b.Submit(b.t.Context(), producer.Jobs(jobs...), opts)
	testbed.Must(b.t, err)
	return batch
}

func (b bed) wait(batch string) tasks.Batch {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.t.Context(), testbed.Patience)
	defer cancel()
	status, err := b.Wait(ctx, batch)
	testbed.Must(b.t, err)
	return status
}

func (b bed) whole(batch string, jobs []tasks.Job) {
	b.t.Helper()
	testbed.Whole(b.t, b.Client, b.raw, batch, testbed.Undisturbed(b.t, batch, jobs))
}

func (b bed) keys(pattern string) []string { return b.raw.Keys(b.t.Context(), pattern).Val() }

// threeChunks is enough small jobs for two full chunks and a part.
func threeChunks(t *testing.T) []tasks.Job { return testbed.Jobs(t, "marble", 6, 2*chunk.MaxJobs+50) }

var errBroken = errors.New("the input broke off")

func breakingAfter(jobs []tasks.Job) iter.Seq2[tasks.Job, error] {
	return func(yield func(tasks.Job, error) bool) {
		producer.Jobs(jobs...)(yield)
		yield(tasks.Job{}, errBroken)
	}
}

func TestMixedBatch(t *testing.T) {
	b := newBed(t)
	jobs := slices.Concat(threeChunks(t), testbed.Jobs(t, "pacman", 9, 20), testbed.Jobs(t, "rectangle", 30, 20), []tasks.Job{
		{Name: "no puzzle"},
		{File: "other.txt", Line: 4, Fault: &tasks.Fault{Line: 6, Cause: "a short row"}},
	})
	jobs[3].Name, jobs[3].Meta, jobs[4].Meta = "이름", json.RawMessage("{\n\"a\": [1]}"), json.RawMessage("{")
	if batch := b.submit(jobs, producer.SubmitOptions{Batch: "mixed"}); batch.Malformed != 3 || !strings.Contains(batch.Stalled, "no worker") {
		t.Errorf("got %+v, want 3 malformed jobs and no worker", batch)
	}
	testbed.StartWorker(t, b.config)
	b.whole("mixed", jobs)

	for _, number := range []int{1, chunk.MaxJobs, chunk.MaxJobs + 1, len(jobs) - 2} {
		got, err := b.Get(t.Context(), tasks.JobID{Batch: "mixed", Number: number}, producer.Query{Puzzles: true})
		if want := jobs[number-1].Puzzle; err != nil || got.ID.Number != number || fmt.Sprint(got.Puzzle.Board) != fmt.Sprint(want.Board) {
			t.Errorf("job %d: got %+v, %v", number, got, err)
		}
	}
	got, err := testbed.Lines(b.Results(t.Context(), "mixed", producer.Query{After: 5, Filter: tasks.Filter{Statuses: []tasks.Status{tasks.Invalid}}}))
	testbed.Must(t, err)
	testbed.SameLines(t, got, `{"id":"mixed:4187","name":"no puzzle","status":"invalid","error":"the puzzle has no kind"}
{"id":"mixed:4188","status":"invalid","error":"other.txt:6: a short row","source":"other.txt:4"}
`)
	for _, id := range []tasks.JobID{{Batch: "mixed", Number: len(jobs) + 1}, {Batch: "mixed"}, {Batch: "absent", Number: 1}} {
		if _, err := b.Get(t.Context(), id, producer.Query{Wait: true}); !errors.Is(err, tasks.ErrNotFound) {
			t.Errorf("job %s: got %v, want ErrNotFound", id, err)
		}
	}
}

func TestDeadlineLeavesJobsPending(t *testing.T) {
	b := newBed(t)
	batch := b.submit(testbed.Jobs(t, "marble", 6, 3), producer.SubmitOptions{})
	stalled := ""
	got, err := testbed.Lines(b.Results(t.Context(), batch.ID, producer.Query{Wait: true, Deadline: time.Now(), Waiting: func(status tasks.Batch) error {
		stalled = status.Stalled
		return nil
	}}))
	if err != nil || strings.Count(got, `"pending"`) != 3 || !strings.Contains(stalled, "no worker") {
		t.Errorf("got %s, %v, stalled by %q", got, err, stalled)
	}
	if _, err := b.Get(t.Context(), tasks.JobID{Batch: batch.ID, Number: 4}, producer.Query{Wait: true}); !errors.Is(err, tasks.ErrNotFound) {
		t.Errorf("waiting for a job past the end: got %v, want ErrNotFound", err)
	}
}

func TestResume(t *testing.T) {
	b, opts := newBed(t), producer.SubmitOptions{Batch: "again"}
	jobs := threeChunks(t)
	testbed.StartWorker(t, b.config)
	if _, err := b.Submit(t.Context(), breakingAfter(nil), opts); !errors.Is(err, errBroken) || len(b.keys("*again*")) > 0 {
		t.Fatalf("a submit that stored nothing: got %v, and it left %v", err, b.keys("*again*"))
	}
	if _, err := b.Submit(t.Context(), breakingAfter(jobs[:chunk.MaxJobs+9]), opts); !errors.Is(err, errBroken) {
		t.Fatal(err)
	}
	if got, err := testbed.Lines(b.Results(t.Context(), "again", producer.Query{})); !errors.Is(err, tasks.ErrIncomplete) || strings.Count(got, "\n") != chunk.MaxJobs {
		t.Errorf("half a batch: got %d results and %v, want one chunk and ErrIncomplete", strings.Count(got, "\n"), err)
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
		"changed": changed, "shorter": jobs[:chunk.MaxJobs], "longer": append(slices.Clone(jobs), jobs[0]), "empty": nil,
	} {
		if _, err := b.Submit(t.Context(), producer.Jobs(other...), opts); !errors.Is(err, tasks.ErrConflict) {
			t.Errorf("%s input: got %v, want ErrConflict", name, err)
		}
	}
	b.whole("again", jobs)
}

func TestCancelSticksUntilRetry(t *testing.T) {
	b := newBed(t)
	jobs := threeChunks(t)
	b.submit(jobs, producer.SubmitOptions{Batch: "stop"})
	_, err := b.Cancel(t.Context(), "stop")
	testbed.Must(t, err)
	testbed.StartWorker(t, b.config)
	b.submit(jobs, producer.SubmitOptions{Batch: "stop"})
	b.wait(b.submit(jobs, producer.SubmitOptions{}).ID) // queued behind all of the canceled batch's tasks

	got, err := testbed.Lines(b.Results(t.Context(), "stop", producer.Query{Wait: true}))
	if status := b.wait("stop"); err != nil || status.State != tasks.StateCanceled || status.Counts.Canceled != len(jobs) ||
		strings.Count(got, `"canceled"`) != len(jobs) || len(b.keys("puzzleq:result:stop:*")) > 0 {
		t.Fatalf("got %+v, %v; want every job canceled, with no result key", status, err)
	}
	for range 2 {
		_, err = b.Retry(t.Context(), "stop", 0)
		testbed.Must(t, err)
		b.whole("stop", jobs)
	}
	if status, err := b.Cancel(t.Context(), "stop"); err != nil || status.State != tasks.StateDone {
		t.Errorf("canceling a finished batch: got %+v, %v", status, err)
	}
}

func TestRetryRunsOnlyFailedJobs(t *testing.T) {
	b := newBed(t)
	long, err := solver.NewPuzzle("rectangle", []string{strings.Repeat("0", 500)}, 1, 1, 1, 1, 1, 500)
	testbed.Must(t, err)
	jobs := threeChunks(t)
	jobs[1].Puzzle, jobs[9].Puzzle, jobs[len(jobs)-1].Puzzle = long, long, long
	testbed.StartWorker(t, b.config)
	b.submit(jobs, producer.SubmitOptions{Batch: "tight", MaxStates: 300})
	failed, _ := b.Get(t.Context(), tasks.JobID{Batch: "tight", Number: 2}, producer.Query{Wait: true})
	if status := b.wait("tight"); status.Counts.Failed != 3 || !strings.Contains(failed.Error, "budget of 300 states") {
		t.Fatalf("got %+v and %q, want 3 jobs over budget", status.Counts, failed.Error)
	}
	const neighbour = "puzzleq:result:tight:1"
	result := b.raw.SetArgs(t.Context(), neighbour, "untouched", redis.SetArgs{Get: true}).Val()
	_, err = b.Retry(t.Context(), "tight", 1_000_000)
	testbed.Must(t, err)
	b.wait("tight")
	if got := b.raw.SetArgs(t.Context(), neighbour, result, redis.SetArgs{Get: true}).Val(); got != "untouched" {
		t.Errorf("a solved job was written again: %s", got)
	}
	b.whole("tight", jobs)
}

func TestDeleteLeavesNothing(t *testing.T) {
	b, opts := newBed(t), producer.SubmitOptions{Batch: "doomed"}
	jobs := threeChunks(t)
	b.submit(jobs, opts)
	testbed.Must(t, b.Delete(t.Context(), "doomed"))
	if left := b.keys("*doomed*"); len(left) > 0 {
		t.Errorf("with no worker, delete left %v", left)
	}
	testbed.StartWorker(t, b.config)
	for range 3 { // while the worker is writing
		b.submit(jobs, opts)
		testbed.Must(t, b.Delete(t.Context(), "doomed"))
		if left := b.keys("puzzleq:*doomed*"); len(left) > 0 {
			t.Fatalf("delete left %d keys, such as %s", len(left), left[0])
		}
	}
	if err := b.Delete(t.Context(), "doomed"); !errors.Is(err, tasks.ErrNotFound) {
		t.Errorf("deleting twice: got %v, want ErrNotFound", err)
	}
	b.submit(jobs[:10], opts)
	b.whole("doomed", jobs[:10])
	if got := len(b.keys("puzzleq:result:*")); got != 10 {
		t.Errorf("got %d result keys, want only the new batch's 10", got)
	}
}

func TestRetention(t *testing.T) {
	b := newBed(t)
	jobs := threeChunks(t)
	_, err := b.Submit(t.Context(), breakingAfter(jobs), producer.SubmitOptions{Batch: "brief-abandoned", Retention: time.Millisecond})
	if !errors.Is(err, errBroken) {
		t.Fatal(err)
	}
	if batch := b.submit(jobs, producer.SubmitOptions{Batch: "brief", Retention: time.Millisecond}); !batch.ExpiresAt.IsZero() {
		t.Errorf("an unfinished batch expires at %v", batch.ExpiresAt)
	}
	b.submit(jobs[:5], producer.SubmitOptions{Batch: "kept"})
	testbed.StartWorker(t, b.config)
	testbed.Eventually(t, "both brief batches are gone", func() bool { return len(b.keys("puzzleq:batch:{brief*")) == 0 })
	if left := b.keys("*brief*"); len(left) > 0 {
		t.Errorf("expiry left %d keys, such as %s", len(left), left[0])
	}
	b.whole("kept", jobs[:5])
}

func TestManySubmitters(t *testing.T) {
	b := newBed(t)
	testbed.StartWorker(t, b.config)
	jobs := testbed.Jobs(t, "marble", 6, 30)
	var submitters sync.WaitGroup
	for i := range 20 { // two of them for each name
		submitters.Go(func() {
			if _, err := b.Submit(t.Context(), producer.Jobs(jobs...), producer.SubmitOptions{Batch: fmt.Sprint("b", i/2)}); err != nil {
				t.Error(err)
			}
		})
	}
	submitters.Wait()
	var ids []string
	for batch, err := range b.Batches(t.Context(), "") {
		testbed.Must(t, err)
		b.whole(batch.ID, jobs)
		ids = append(ids, batch.ID)
	}
	for batch, err := range b.Batches(t.Context(), ids[len(ids)-2]) {
		if err != nil || batch.ID != ids[9] {
			t.Errorf("after the last but one of %v: got %s, %v", ids, batch.ID, err)
		}
	}
	testbed.Eventually(t, "the overview counts every job once", func() bool {
		overview, err := b.Overview(t.Context())
		total := 0
		for _, count := range overview.Totals.Results {
			total += count
		}
		return err == nil && total == 300 && overview.Backlog.Jobs == 0 && len(overview.Workers) == 1
	})
}
