package producer_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

func TestCancelSticksUntilRetry(t *testing.T) { onEachRedis(t, testCancelSticksUntilRetry) }

func testCancelSticksUntilRetry(t *testing.T, b bed) {
	jobs := threeChunks(t)
	b.submit(jobs, producer.SubmitOptions{Batch: "stop"})
	_, err := b.Cancel(t.Context(), "stop")
	testbed.Must(t, err)
	testbed.StartWorker(t, b.config)
	b.submit(jobs, producer.SubmitOptions{Batch: "stop"})
	later := b.submit(jobs, producer.SubmitOptions{}) // It queues behind all of the canceled batch's tasks.
	b.wait(later.ID)

	if status := b.wait("stop"); status.State != tasks.StateCanceled || status.Counts.Canceled != len(jobs) {
		t.Fatalf("got %+v, want every job canceled", status)
	}
	got, err := b.lines("stop", producer.Query{Wait: true})
	if count := strings.Count(got, `"canceled"`); err != nil || count != len(jobs) {
		t.Fatalf("got %d canceled results, %v; want %d", count, err, len(jobs))
	}
	b.wantNoKeys("puzzleq:result:stop:*", "a canceled batch")

	for range 2 {
		_, err = b.Retry(t.Context(), "stop", 0)
		testbed.Must(t, err)
		b.whole("stop", jobs)
	}
	if status, err := b.Cancel(t.Context(), "stop"); err != nil || status.State != tasks.StateDone {
		t.Errorf("canceling a finished batch: got %+v, %v", status, err)
	}
}

func TestRetryRunsOnlyFailedJobs(t *testing.T) { onEachRedis(t, testRetryRunsOnlyFailedJobs) }

func testRetryRunsOnlyFailedJobs(t *testing.T, b bed) {
	long, err := solver.NewPuzzle("rectangle", []string{strings.Repeat("0", 500)}, 1, 1, 1, 1, 1, 500)
	testbed.Must(t, err)
	jobs := threeChunks(t)
	for _, i := range []int{1, 9, len(jobs) - 1} {
		jobs[i].Puzzle = long
	}
	testbed.StartWorker(t, b.config)
	b.submit(jobs, producer.SubmitOptions{Batch: "tight", MaxStates: 300})
	failed, err := b.Get(b.patient(), tasks.JobID{Batch: "tight", Number: 2}, producer.Query{Wait: true})
	testbed.Must(t, err)
	if status := b.wait("tight"); status.Counts.Failed != 3 || !strings.Contains(failed.Error, "budget of 300 states") {
		t.Fatalf("got %+v and %q, want 3 jobs over budget", status.Counts, failed.Error)
	}

	swapFirstResult := func(value string) string {
		return b.raw.SetArgs(t.Context(), "puzzleq:result:tight:1", value, redis.SetArgs{Get: true}).Val()
	}
	result := swapFirstResult("untouched")
	_, err = b.Retry(t.Context(), "tight", 1_000_000)
	testbed.Must(t, err)
	b.wait("tight")
	if got := swapFirstResult(result); got != "untouched" {
		t.Errorf("a solved job was written again: %s", got)
	}
	b.whole("tight", jobs)
}

func TestDeleteLeavesNothing(t *testing.T) { onEachRedis(t, testDeleteLeavesNothing) }

func testDeleteLeavesNothing(t *testing.T, b bed) {
	opts := producer.SubmitOptions{Batch: "doomed"}
	jobs := threeChunks(t)
	b.submit(jobs, opts)
	testbed.Must(t, b.Delete(t.Context(), "doomed"))
	b.wantNoKeys("*doomed*", "a delete with no worker")

	testbed.StartWorker(t, b.config)
	for range 3 {
		b.submit(jobs, opts)
		testbed.Must(t, b.Delete(t.Context(), "doomed"))
		b.wantNoKeys("puzzleq:*doomed*", "a delete while the worker was writing")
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

func TestRetention(t *testing.T) { onEachRedis(t, testRetention) }

func testRetention(t *testing.T, b bed) {
	jobs := threeChunks(t)
	b.submitBroken(jobs, producer.SubmitOptions{Batch: "brief-abandoned", Retention: time.Millisecond})
	brief := b.submit(jobs, producer.SubmitOptions{Batch: "brief", Retention: time.Millisecond})
	if !brief.ExpiresAt.IsZero() {
		t.Errorf("an unfinished batch expires at %v", brief.ExpiresAt)
	}
	b.submit(jobs[:5], producer.SubmitOptions{Batch: "kept"})
	testbed.StartWorker(t, b.config)
	testbed.Eventually(t, "both brief batches are gone", func() bool {
		return len(b.keys("puzzleq:batch:{brief*")) == 0
	})
	b.wantNoKeys("*brief*", "expiry")
	b.whole("kept", jobs[:5])
}
