package store_test

import (
	"testing"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/redisconn"
	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// A bed is a real Redis that holds the batch "b", of one chunk. Its tests play the workers.
type bed struct {
	*store.Store
	t      *testing.T
	conn   *redisconn.Conn
	redis  *testbed.Redis
	client *producer.Client
	jobs   []tasks.Job
}

func newBed(t *testing.T) bed {
	t.Parallel()
	redis := testbed.StartRedis(t)
	conn, err := redisconn.Open(t.Context(), redis.Config())
	testbed.Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	b := bed{
		Store:  store.New(conn),
		t:      t,
		conn:   conn,
		redis:  redis,
		client: testbed.Connect(t, redis.Config()),
		jobs:   testbed.Jobs(t, "marble", 7, 40),
	}
	b.submit()
	return b
}

func (b bed) submit() {
	_, err := b.client.Submit(b.t.Context(), producer.Jobs(b.jobs...), producer.SubmitOptions{Batch: "b"})
	testbed.Must(b.t, err)
}

func (b bed) record(batch string) store.Record {
	r, err := b.Record(b.t.Context(), store.Ref{ID: batch})
	testbed.Must(b.t, err)
	return r
}

// claim tries for a chunk as a worker that has just got a task for it.
func (b bed) claim(batch string, first int) (*store.Lease, error) {
	delivery := tasks.Delivery{Batch: batch, Epoch: b.record(batch).Ref.Epoch, First: first}
	lease := b.NewLease(delivery, new(store.Buffers))
	return lease, lease.Claim(b.t.Context())
}

// solveChunk claims a chunk and solves it, short of the commit.
func (b bed) solveChunk(batch string, first int) *store.Lease {
	lease, err := b.claim(batch, first)
	testbed.Must(b.t, err)
	for _, job := range lease.Assigned {
		testbed.Must(b.t, chunk.Solve(b.t.Context(), &solver.Solver{MaxStates: lease.MaxStates}, job))
	}
	return lease
}

func (b bed) solve() *store.Lease { return b.solveChunk("b", 1) }

// reclaim returns the number of jobs that were lost.
func (b bed) reclaim(params store.ReclaimParams) int {
	lost, err := b.Reclaim(b.t.Context(), b.record("b").Ref, params)
	testbed.Must(b.t, err)
	jobs := 0
	for _, chunk := range lost {
		jobs += chunk.Jobs
	}
	return jobs
}

// expireLease does what a sweep does once the chunk's lease has run out.
func (b bed) expireLease() {
	testbed.Must(b.t, b.redis.Client.Do(b.t.Context(), "ZADD", "puzzleq:batch:{b}:leases", "XX", 0, 1).Err())
	if jobs := b.reclaim(allTasksQueued()); jobs != len(b.jobs) {
		b.t.Fatalf("reclaimed %d jobs, want %d", jobs, len(b.jobs))
	}
}

func (b bed) resultKeys() int {
	return len(b.redis.Client.Keys(b.t.Context(), "puzzleq:result:*").Val())
}

func (b bed) whole() {
	testbed.Whole(b.t, b.client, b.redis.Client, "b", testbed.Undisturbed(b.t, "b", b.jobs))
}
