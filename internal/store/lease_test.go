package store_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

func TestAChunkCountsOnce(t *testing.T) {
	b := newBed(t)
	lease := b.solve()
	if _, err := b.claim("b"); !errors.Is(err, store.ErrLeaseLost) {
		t.Errorf("a second delivery of a leased chunk: got %v", err)
	}
	b.commit(lease)
	if _, err := lease.Commit(t.Context()); !errors.Is(err, store.ErrLeaseLost) {
		t.Errorf("a repeated commit: got %v", err)
	}
	if _, err := b.claim("b"); !errors.Is(err, store.ErrLeaseLost) {
		t.Errorf("a second delivery of a finished chunk: got %v", err)
	}
	b.whole()
}

func TestAClaimCanBeRepeated(t *testing.T) {
	b := newBed(t)
	lease, err := b.claim("b")
	testbed.Must(t, err)
	_, err = lease.Claim(t.Context(), slots)
	testbed.Must(t, err)
	testbed.Must(t, lease.Load(t.Context()))
	if len(lease.Assigned) != len(b.jobs) || len(lease.Deaths) > 0 {
		t.Errorf("got %d jobs and the deaths %v, want %d and none", len(lease.Assigned), lease.Deaths, len(b.jobs))
	}
}

// overtakers are the ways in which a lease ends behind its worker's back.
var overtakers = map[string]func(bed){
	"reclaim": bed.expireLease,
	"cancel":  func(b bed) { testbed.Must(b.t, b.Cancel(b.t.Context(), "b")) },
	"delete, and the name reused": func(b bed) {
		testbed.Must(b.t, b.client.Delete(b.t.Context(), "b"))
		b.submit()
	},
}

// wantRefusedCommit checks that a commit writes nothing, and that the batch can still be finished.
func (b bed) wantRefusedCommit(late *store.Lease) {
	ctx := b.t.Context()
	_, err := late.Commit(ctx)
	if !errors.Is(err, store.ErrLeaseLost) || b.resultKeys() > 0 {
		b.t.Fatalf("got %v and %d result keys", err, b.resultKeys())
	}
	_, err = late.Release(ctx, true)
	testbed.Must(b.t, err)
	_, err = b.client.Retry(ctx, "b", 0)
	testbed.Must(b.t, err)
	b.commit(b.solve())
	b.whole()
}

func TestALateCommitChangesNothing(t *testing.T) {
	for name, overtake := range overtakers {
		for _, jobs := range []int{fewJobs, manyJobs} {
			t.Run(fmt.Sprint(name, ", ", jobs, " jobs"), func(t *testing.T) {
				b := newBedOf(t, jobs)
				late := b.solve()
				overtake(b)
				b.wantRefusedCommit(late)
			})
		}
	}
}

func TestACommitOvertakenAfterItsCheckChangesNothing(t *testing.T) {
	for name, overtake := range overtakers {
		t.Run(name, func(t *testing.T) {
			b := newBedOf(t, manyJobs)
			late := b.solve()
			b.conn.Client.AddHook(beforeTransactions(sync.OnceFunc(func() { overtake(b) })))
			b.wantRefusedCommit(late)
		})
	}
}

// beforeTransactions is a hook that is called just before each MULTI is sent.
type beforeTransactions func()

func (before beforeTransactions) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		if cmds[0].Name() == "multi" {
			before()
		}
		return next(ctx, cmds)
	}
}

func (beforeTransactions) ProcessHook(next redis.ProcessHook) redis.ProcessHook { return next }

func (beforeTransactions) DialHook(next redis.DialHook) redis.DialHook { return next }

func TestAReleasedChunkGoesToTheFront(t *testing.T) {
	b := newBed(t)
	lease := b.solve()
	tickets, err := lease.Release(t.Context(), true)
	if err != nil || len(tickets) != 1 {
		t.Fatalf("got %+v, %v; want one ticket", tickets, err)
	}
	if ticket := tickets[0]; ticket.Queue != store.FrontQueue || ticket.First != 1 {
		t.Errorf("got %+v, want the first chunk, for the front queue", ticket)
	}
	if again, err := lease.Release(t.Context(), true); err != nil || len(again) > 0 {
		t.Errorf("a repeated release: got %+v, %v", again, err)
	}
}

func TestOnlyWorkersThatNeverReturnCountAsDeaths(t *testing.T) {
	b := newBed(t)
	cutOff := b.solve()
	b.expireLease()
	dying := b.solve()
	testbed.Must(t, dying.NoteJob(t.Context(), 7))
	b.expireLease()
	_, err := cutOff.Release(t.Context(), true)
	testbed.Must(t, err)
	if deaths := b.solve().Deaths; !slices.Equal(deaths, []store.Death{{NotedJob: 7}}) {
		t.Errorf("got deaths at %v, want one, at job 7", deaths)
	}
}

func TestAClaimThatWasOvertakenIsNoDeath(t *testing.T) {
	b := newBed(t)
	cutOff, err := b.claim("b") // Its worker never saw this reply, and so will claim again.
	testbed.Must(t, err)
	b.expireLease()
	other := b.solve()
	if _, err := cutOff.Claim(t.Context(), slots); !errors.Is(err, store.ErrLeaseLost) {
		t.Fatalf("got %v, want ErrLeaseLost", err)
	}
	_, err = other.Release(t.Context(), true)
	testbed.Must(t, err)
	if deaths := b.solve().Deaths; len(deaths) > 0 {
		t.Errorf("got the deaths %v, want none", deaths)
	}
}

func TestAFullRedisRefusesOnlyNewWork(t *testing.T) {
	t.Run("few jobs", func(t *testing.T) { testAFullRedis(t, newBed(t)) })
	t.Run("many jobs", func(t *testing.T) { testAFullRedis(t, newBedOf(t, manyJobs)) })
}

func testAFullRedis(t *testing.T, b bed) {
	lease := b.solve()
	testbed.Must(t, b.redis.Client.ConfigSet(t.Context(), "maxmemory", "1").Err())

	testbed.Must(t, lease.Renew(t.Context()))
	if _, err := lease.Commit(t.Context()); !errors.Is(err, tasks.ErrFull) {
		t.Errorf("a commit: got %v, want ErrFull", err)
	}
	if tickets, err := lease.Release(t.Context(), true); err != nil || len(tickets) != 1 {
		t.Errorf("a release: got %+v, %v", tickets, err)
	}
	if _, err := b.claim("b"); !errors.Is(err, tasks.ErrFull) {
		t.Errorf("a claim: got %v, want ErrFull", err)
	}

	b.redis.Client.Del(t.Context(), "puzzleq:batch:{b}:waiting")
	b.reclaim(allTasksQueued())
	if b.record("b").Damage == nil {
		t.Error("a reclaim did not mark the batch as damaged")
	}
	testbed.Must(t, b.Cancel(t.Context(), "b"))
}

func TestALateWorkerCannotMarkABatchDamaged(t *testing.T) {
	b := newBed(t)
	late := b.solve()
	b.expireLease()
	err := late.MarkDamaged(t.Context())
	if damage := b.record("b").Damage; !errors.Is(err, store.ErrLeaseLost) || damage != nil {
		t.Errorf("got %v, and the damage %v", err, damage)
	}
}

func TestKeysWrittenTooLateAreRepaired(t *testing.T) {
	b := newBed(t)
	late := b.solve()
	writeAndRepair := func(after string, wantKeys int) {
		for _, job := range late.Assigned {
			b.redis.Client.Set(t.Context(), "puzzleq:result:"+job.ID.String(), "stale", 0)
		}
		testbed.Must(t, late.RepairResultKeys(t.Context()))
		if keys := b.resultKeys(); keys != wantKeys {
			t.Errorf("after %s: %d keys are left, want %d", after, keys, wantKeys)
		}
	}
	testbed.Must(t, b.Cancel(t.Context(), "b"))
	writeAndRepair("a cancel", 0)

	testbed.Must(t, b.client.Delete(t.Context(), "b"))
	writeAndRepair("a delete", 0)

	b.jobs = b.jobs[30:]
	b.submit()
	b.commit(b.solve())
	writeAndRepair("a batch of 10 took the name", 10)
	b.whole()
}
