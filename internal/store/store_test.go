package store_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// A bed holds the batch "b", of one chunk. Its tests play the workers.
type bed struct {
	*store.Store
	t      *testing.T
	redis  *testbed.Redis
	client *producer.Client
	jobs   []tasks.Job
}

func newBed(t *testing.T) bed {
	t.Parallel()
	redis := testbed.StartRedis(t)
	s, err := store.Open(t.Context(), redis.Config())
	testbed.Must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	b := bed{s, t, redis, testbed.Connect(t, redis.Config()), testbed.Jobs(t, "marble", 7, 40)}
	b.submit()
	return b
}

func (b bed) submit() {
	_, err := b.client.Submit(b.t.Context(), producer.Jobs(b.jobs...), producer.SubmitOptions{Batch: "b"})
	testbed.Must(b.t, err)
}

func (b bed) record() store.Record {
	r, err := b.Record(b.t.Context(), store.Ref{ID: "b"})
	testbed.Must(b.t, err)
	return r
}

// solved claims the chunk and solves it, short of the commit.
func (b bed) solved() (*store.Lease, error) {
	lease := b.NewLease()
	lease.Aim(tasks.Delivery{Batch: "b", Epoch: b.record().Ref.Epoch, First: 1})
	err := lease.Claim(b.t.Context())
	for _, job := range lease.Unsolved {
		testbed.Must(b.t, chunk.Solve(b.t.Context(), new(solver.Solver), job))
	}
	return lease, err
}

func (b bed) mustSolve() *store.Lease {
	lease, err := b.solved()
	testbed.Must(b.t, err)
	return lease
}

func (b bed) reclaim(survey store.Survey) int {
	jobs, err := b.Reclaim(b.t.Context(), b.record(), survey)
	testbed.Must(b.t, err)
	return jobs
}

func (b bed) survey() store.Survey {
	survey, err := b.Survey(b.t.Context())
	testbed.Must(b.t, err)
	return survey
}

func (b bed) expireLease() {
	b.redis.Client.Do(b.t.Context(), "ZADD", "puzzleq:batch:{b}:leases", "XX", 0, 1)
	if jobs := b.reclaim(b.survey()); jobs != len(b.jobs) {
		b.t.Fatalf("reclaimed %d jobs, want %d", jobs, len(b.jobs))
	}
}

func (b bed) whole() {
	testbed.Whole(b.t, b.client, b.redis.Client, "b", testbed.Undisturbed(b.t, "b", b.jobs))
}

func TestAChunkCountsOnce(t *testing.T) {
	b := newBed(t)
	lease := b.mustSolve()
	if _, err := b.solved(); !errors.Is(err, store.ErrLeaseLost) {
		t.Errorf("a second delivery of a leased chunk: got %v", err)
	}
	testbed.Must(t, lease.Commit(t.Context()))
	if err := lease.Commit(t.Context()); !errors.Is(err, store.ErrLeaseLost) {
		t.Errorf("a repeated commit: got %v", err)
	}
	if _, err := b.solved(); !errors.Is(err, store.ErrLeaseLost) {
		t.Errorf("a second delivery of a finished chunk: got %v", err)
	}
	b.whole()
}

func TestALateCommitChangesNothing(t *testing.T) {
	for name, overtake := range map[string]func(bed){
		"reclaim": bed.expireLease,
		"cancel":  func(b bed) { testbed.Must(b.t, b.Cancel(b.t.Context(), "b")) },
		"delete, and the name reused": func(b bed) {
			testbed.Must(b.t, b.client.Delete(b.t.Context(), "b"))
			b.submit()
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBed(t)
			late := b.mustSolve()
			overtake(b)
			err := late.Commit(t.Context())
			if keys := b.redis.Client.Keys(t.Context(), "puzzleq:result:*").Val(); !errors.Is(err, store.ErrLeaseLost) || len(keys) > 0 {
				t.Fatalf("got %v and %d result keys", err, len(keys))
			}
			testbed.Must(t, late.Release(t.Context()))
			testbed.Must(t, b.Retry(t.Context(), "b", 0))
			testbed.Must(t, b.mustSolve().Commit(t.Context()))
			b.whole()
		})
	}
}

func TestOnlyWorkersThatNeverReturnCountAsDeaths(t *testing.T) {
	b := newBed(t)
	cutOff := b.mustSolve()
	b.expireLease()
	testbed.Must(t, b.mustSolve().Note(t.Context(), 7))
	b.expireLease()
	testbed.Must(t, cutOff.Release(t.Context()))
	if deaths := b.mustSolve().Deaths; !slices.Equal(deaths, []int64{7}) {
		t.Errorf("got deaths at %v, want one, at job 7", deaths)
	}
}

func TestReclaimLeavesQueuedAndLeasedChunksAlone(t *testing.T) {
	b := newBed(t)
	survey := b.survey()
	for queue, sent := range survey.Oldest {
		if queue != tasks.FrontQueue {
			survey.Oldest[queue] = sent.Add(time.Hour) // as after an hour with no worker
		}
	}
	if jobs := b.reclaim(survey); jobs != 0 {
		t.Errorf("reclaimed %d jobs whose task is in the queue", jobs)
	}
	b.mustSolve()
	survey.Oldest[tasks.FrontQueue] = survey.Now.Add(time.Hour)
	if jobs := b.reclaim(survey); jobs != 0 {
		t.Errorf("reclaimed %d jobs under a live lease", jobs)
	}
}

func TestALostFrontTaskIsNotHiddenByTheBacklog(t *testing.T) {
	b := newBed(t)
	survey := b.survey()
	survey.Oldest[tasks.FrontQueue], survey.Oldest[tasks.Normal.Queue()] = survey.Now.Add(time.Minute), survey.Now.Add(-time.Hour)
	if jobs := b.reclaim(survey); jobs != len(b.jobs) {
		t.Errorf("reclaimed %d jobs, want %d", jobs, len(b.jobs))
	}
}

func TestReclaimCopesWithAnyNumberOfActiveTasks(t *testing.T) {
	b := newBed(t)
	survey := b.survey()
	survey.Active["b"] = slices.Repeat([]tasks.Delivery{{First: 9, At: 1}}, 10_000)
	if jobs := b.reclaim(survey); jobs != 0 {
		t.Errorf("reclaimed %d jobs", jobs)
	}
}

func TestListingOutlivesItsCursor(t *testing.T) {
	b := newBed(t)
	if ids, err := b.List(t.Context(), 5, []string{"b", "deleted"}); err != nil || len(ids) > 0 {
		t.Errorf("got %v, %v; want the empty page after b", ids, err)
	}
}

func TestADequeuedChunkIsReclaimedAtTheSecondLook(t *testing.T) {
	b := newBed(t)
	b.redis.Client.LMove(t.Context(), "asynq:{puzzleq-front}:pending", "asynq:{puzzleq-front}:active", "RIGHT", "LEFT")
	survey := b.survey()
	survey.Oldest[tasks.FrontQueue] = survey.Now.Add(-time.Hour) // a long backlog hides it from the other rule
	if first, second := b.reclaim(survey), b.reclaim(survey); first != 0 || second != len(b.jobs) {
		t.Errorf("reclaimed %d jobs and then %d, want 0 and %d", first, second, len(b.jobs))
	}
}

func TestWorkersShareOneSweep(t *testing.T) {
	b := newBed(t)
	report := store.Report{Done: tasks.Totals{Recoveries: 1}}
	turns, began := 0, time.Now()
	for i := range 100 { // fifty workers, each report sent twice
		report.ID = strings.Repeat("w", 1+i/2)
		sweep, err := b.Beat(t.Context(), report)
		if testbed.Must(t, err); sweep {
			turns++
		}
	}
	overview, err := b.Overview(t.Context())
	if most := 1 + int(2*time.Since(began)/store.Heartbeat); err != nil || turns < 1 || turns > most || overview.Totals.Recoveries != 50 {
		t.Errorf("got %d turns, %d recoveries, %v", turns, overview.Totals.Recoveries, err)
	}
}

func TestALateWorkerCannotMarkABatchDamaged(t *testing.T) {
	b := newBed(t)
	late := b.mustSolve()
	b.expireLease()
	if err := late.Blame(t.Context()); !errors.Is(err, store.ErrLeaseLost) || b.record().Fault != nil {
		t.Errorf("got %v, and the fault %v", err, b.record().Fault)
	}
}

func TestKeysWrittenTooLateAreAmended(t *testing.T) {
	b := newBed(t)
	late := b.mustSolve()
	scribbleAndAmend := func() (keys int) {
		for _, job := range late.Unsolved {
			b.redis.Client.Set(t.Context(), "puzzleq:result:"+job.ID.String(), "stale", 0)
		}
		testbed.Must(t, late.Amend(t.Context()))
		return len(b.redis.Client.Keys(t.Context(), "puzzleq:result:*").Val())
	}
	testbed.Must(t, b.Cancel(t.Context(), "b"))
	afterCancel := scribbleAndAmend()
	testbed.Must(t, b.client.Delete(t.Context(), "b"))
	afterDelete := scribbleAndAmend()
	b.jobs = b.jobs[30:]
	b.submit()
	testbed.Must(t, b.mustSolve().Commit(t.Context()))
	if afterReuse := scribbleAndAmend(); afterCancel != 0 || afterDelete != 0 || afterReuse != 10 {
		t.Errorf("keys left after cancel: %d, after delete: %d, after a batch of 10 took the name: %d", afterCancel, afterDelete, afterReuse)
	}
	b.whole()
}
