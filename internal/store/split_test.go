package store_test

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

func (b bed) chunks(set string) []string {
	return b.redis.Client.ZRange(b.t.Context(), "puzzleq:batch:{b}:"+set, 0, -1).Val()
}

func (b bed) wantChunks(set string, want ...string) {
	b.t.Helper()
	if got := b.chunks(set); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		b.t.Errorf("the %s are %v, want %v", set, got, want)
	}
}

func (b bed) split(lease *store.Lease, done, pieceJobs int) *store.Lease {
	finished, _, err := lease.Split(b.t.Context(), store.SplitParams{Done: done, PieceJobs: pieceJobs, Slots: slots})
	testbed.Must(b.t, err)
	return finished
}

func TestASplitFreesTheNeighboursOfAJob(t *testing.T) {
	b := newBed(t)
	lease, err := b.claim("b")
	testbed.Must(t, err)
	b.solveJobs(lease, lease.Assigned[:10])
	done := b.split(lease, 10, 12)
	b.wantChunks("leases", "1", "11")
	b.wantChunks("waiting", "12", "24", "36")

	b.commit(done)
	b.finish()
	if finished := b.record("b").Finished; finished != len(b.jobs)-1 {
		t.Errorf("%d jobs are finished, want all but one", finished)
	}
	testbed.Must(t, lease.Renew(t.Context()))
	b.solveJobs(lease, lease.Assigned)
	b.commit(lease)
	b.whole()

	b.submit() // The same input is still known.
	testbed.Must(t, b.client.Delete(t.Context(), "b"))
	if left := b.redis.Client.Keys(t.Context(), "puzzleq:*[{:]b[}:]*").Val(); len(left) > 0 {
		t.Errorf("a delete left %v", left)
	}
}

func TestASplitCanBeRepeated(t *testing.T) {
	b := newBed(t)
	lease := b.solve()
	unaware := *lease // It never saw the reply.
	b.split(lease, 5, 100)
	b.commit(b.solve())

	done := b.split(&unaware, 5, 100)
	b.wantChunks("waiting")
	b.commit(done)
	b.commit(&unaware)
	b.whole()
}

func TestAReleaseCoversBothPiecesOfASplit(t *testing.T) {
	b := newBed(t)
	lease := b.solve()
	b.split(lease, 5, 100)
	_, err := lease.Release(t.Context(), true)
	testbed.Must(t, err)
	b.wantChunks("waiting", "1", "6", "7")
	for range 3 {
		next := b.solve()
		if len(next.Deaths) > 0 {
			t.Errorf("got the deaths %v, want none", next.Deaths)
		}
		b.commit(next)
	}
	b.whole()
}

func TestALateSplitChangesNothing(t *testing.T) {
	for name, overtake := range overtakers {
		t.Run(name, func(t *testing.T) {
			b := newBed(t)
			late := b.solve()
			overtake(b)
			_, _, err := late.Split(t.Context(), store.SplitParams{Done: 5, PieceJobs: 5})
			if !errors.Is(err, store.ErrLeaseLost) {
				t.Errorf("got %v, want ErrLeaseLost", err)
			}
			b.wantChunks("chunks", "1")
		})
	}
}

// TestAnySplitsGiveTheSameBatch also splits chunks that were reopened, where only some jobs are to be solved.
func TestAnySplitsGiveTheSameBatch(t *testing.T) {
	b := newBed(t)
	random := rand.New(rand.NewPCG(1, 2))
	solveInPieces := func() {
		for len(b.chunks("waiting")) > 0 {
			lease := b.solve()
			if jobs := len(lease.Assigned); jobs > 1 && random.IntN(3) > 0 {
				if done := b.split(lease, random.IntN(jobs), 1+random.IntN(jobs)); done != nil {
					b.commit(done)
				}
			}
			b.commit(lease)
		}
	}
	for range 20 {
		testbed.Must(t, b.client.Delete(t.Context(), "b"))
		params := store.BeginParams{ID: "b", Settings: store.Settings{MaxStates: 6}}
		submission, _, err := b.appendChunks(params, len(b.jobs))
		testbed.Must(t, err)
		b.seal(submission)
		solveInPieces()
		if counts := b.record("b").Counts; counts.Failed == 0 || counts.Failed == len(b.jobs) {
			t.Fatalf("got %+v, want only some jobs to fail", counts)
		}
		_, err = b.client.Retry(t.Context(), "b", 1000)
		testbed.Must(t, err)
		solveInPieces()
		b.whole()
	}
}

// A failover can undo a split after a reader has had the first piece.
func TestAReaderGetsNoJobTwiceIfASplitIsUndone(t *testing.T) {
	b := newBed(t)
	const chunk = "puzzleq:batch:{b}:chunk:1"
	whole := b.redis.Client.HGetAll(t.Context(), chunk).Val()
	lease := b.solve()
	b.commit(b.split(lease, 10, 100))

	failOver := func(tasks.Batch) error {
		b.redis.Client.Del(t.Context(), chunk, "puzzleq:batch:{b}:leases", "puzzleq:batch:{b}:waiting")
		b.redis.Client.HSet(t.Context(), chunk, whole)
		b.redis.Client.HSet(t.Context(), "puzzleq:batch:{b}:counts", "finished", 0)
		b.redis.Client.ZRemRangeByRank(t.Context(), "puzzleq:batch:{b}:chunks", 1, -1)
		b.redis.Client.Do(t.Context(), "ZADD", "puzzleq:batch:{b}:waiting", 1, 1)
		b.commit(b.solve())
		return nil
	}
	got, err := testbed.Lines(b.client.Results(t.Context(), "b", producer.Query{Wait: true, Waiting: failOver}))
	testbed.Must(t, err)
	testbed.SameLines(t, got, testbed.Undisturbed(t, "b", b.jobs))
}

func TestAPieceCannotBeCommittedIfItsSplitIsUndone(t *testing.T) {
	for name, done := range map[string]int{"the running job": 0, "the jobs that are done": 10} {
		t.Run(name, func(t *testing.T) {
			b := newBed(t)
			const chunk = "puzzleq:batch:{b}:chunk:1"
			lease := b.solve()
			claimed := b.redis.Client.HGetAll(t.Context(), chunk).Val()
			piece := cmp.Or(b.split(lease, done, 100), lease)

			b.redis.Client.Del(t.Context(), chunk, "puzzleq:batch:{b}:waiting")
			b.redis.Client.HSet(t.Context(), chunk, claimed)
			for _, first := range b.chunks("chunks")[1:] {
				b.redis.Client.Del(t.Context(), "puzzleq:batch:{b}:chunk:"+first)
				b.redis.Client.ZRem(t.Context(), "puzzleq:batch:{b}:chunks", first)
				b.redis.Client.ZRem(t.Context(), "puzzleq:batch:{b}:leases", first)
			}
			if _, err := piece.Commit(t.Context()); !errors.Is(err, store.ErrLeaseLost) {
				t.Fatalf("got %v, want ErrLeaseLost", err)
			}
			_, err := lease.Release(t.Context(), true)
			testbed.Must(t, err)
			b.commit(b.solve())
			b.whole()
		})
	}
}

func TestEveryPieceInheritsTheDeaths(t *testing.T) {
	b := newBed(t)
	testbed.Must(t, b.solve().NoteJob(t.Context(), 30))
	b.expireLease()
	lease := b.solve()
	testbed.Must(t, lease.NoteJob(t.Context(), 6))
	b.commit(b.split(lease, 5, 100))
	if deaths := b.solve().Deaths; !slices.Equal(deaths, []store.Death{{NotedJob: 30}}) {
		t.Errorf("the waiting piece has the deaths %v, want one, at job 30", deaths)
	}

	testbed.Must(t, b.redis.Client.Do(t.Context(), "ZADD", "puzzleq:batch:{b}:leases", "XX", 0, 6).Err())
	b.reclaim(allTasksQueued())
	if deaths := b.solve().Deaths; len(deaths) != 2 || !slices.Contains(deaths, store.Death{NotedJob: 6}) {
		t.Errorf("the piece that was kept has the deaths %v, want a second one, at job 6", deaths)
	}
}

func TestAWorkerThatComesBackIsNoDeathOnAnyPiece(t *testing.T) {
	b := newBed(t)
	cutOff := b.solve()
	b.expireLease()
	b.commit(b.split(b.solve(), 5, 100))
	_, err := cutOff.Release(t.Context(), true)
	testbed.Must(t, err)
	if deaths := b.solve().Deaths; len(deaths) > 0 {
		t.Errorf("the waiting piece has the deaths %v", deaths)
	}
}
