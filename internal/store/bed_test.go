package store_test

import (
	"cmp"
	"testing"
	"time"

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

// The result keys of few jobs are written by the commit step, and those of many by a transaction.
const (
	fewJobs  = 40
	manyJobs = 400
)

func newBed(t *testing.T) bed { return newBedOf(t, fewJobs) }

func newBedOf(t *testing.T, jobs int) bed {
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
		jobs:   testbed.Jobs(t, "marble", 7, jobs),
	}
	b.submit()
	return b
}

// submit stores the batch "b" in one chunk.
func (b bed) submit() {
	submission, _, err := b.appendChunks(store.BeginParams{ID: "b"}, len(b.jobs))
	testbed.Must(b.t, err)
	b.seal(submission)
}

func (b bed) seal(submission *store.Submission) {
	_, _, err := submission.Seal(b.t.Context(), len(b.jobs))
	testbed.Must(b.t, err)
}

func (b bed) record(batch string) store.Record {
	r, err := b.Record(b.t.Context(), store.Ref{ID: batch})
	testbed.Must(b.t, err)
	return r
}

// slots is how many a bed's workers have in all.
const slots = 4

var allKinds = []string{"marble", "pacman", "rectangle"}

// newLease is that of a worker that has a turn at a batch, with no ticket to redeem.
func (b bed) newLease(batch string) *store.Lease {
	return b.NewLease(tasks.Delivery{Batch: batch, Epoch: b.record(batch).Ref.Epoch}, allKinds, new(store.Buffers))
}

// claim tries for a batch's next chunk, and loads it.
func (b bed) claim(batch string) (*store.Lease, error) {
	lease := b.newLease(batch)
	if _, err := lease.Claim(b.t.Context(), slots); err != nil {
		return nil, err
	}
	return lease, lease.Load(b.t.Context())
}

func (b bed) solveJobs(lease *store.Lease, jobs []*tasks.Result) {
	for _, job := range jobs {
		testbed.Must(b.t, chunk.Solve(b.t.Context(), &solver.Solver{MaxStates: lease.MaxStates}, job))
	}
}

// solveChunk claims a batch's next chunk and solves it, short of the commit.
func (b bed) solveChunk(batch string) *store.Lease {
	lease, err := b.claim(batch)
	testbed.Must(b.t, err)
	b.solveJobs(lease, lease.Assigned)
	return lease
}

func (b bed) solve() *store.Lease { return b.solveChunk("b") }

func (b bed) commit(lease *store.Lease) {
	b.t.Helper()
	_, err := lease.Commit(b.t.Context())
	testbed.Must(b.t, err)
}

// finish solves and commits every chunk that waits.
func (b bed) finish() {
	for b.redis.Client.Exists(b.t.Context(), "puzzleq:batch:{b}:waiting").Val() == 1 {
		b.commit(b.solve())
	}
}

func (b bed) reclaim(params store.ReclaimParams) store.Reclaimed {
	reclaimed := b.Reclaim(b.t.Context(), []string{"b"}, params)[0]
	testbed.Must(b.t, reclaimed.Err)
	return reclaimed
}

// expireLease does what a sweep does once the chunk's lease has run out.
func (b bed) expireLease() {
	testbed.Must(b.t, b.redis.Client.Do(b.t.Context(), "ZADD", "puzzleq:batch:{b}:leases", "XX", 0, 1).Err())
	if jobs := b.reclaim(allTasksQueued()).Jobs; jobs != len(b.jobs) {
		b.t.Fatalf("reclaimed %d jobs, want %d", jobs, len(b.jobs))
	}
}

// appendChunks stores the bed's jobs under a name, in chunks of the sizes, and leaves the batch unsealed.
func (b bed) appendChunks(params store.BeginParams, sizes ...int) (*store.Submission, []store.Ticket, error) {
	params.Priority = cmp.Or(params.Priority, tasks.Normal)
	params.MaxStates = cmp.Or(params.MaxStates, solver.DefaultMaxStates)
	params.Retention = cmp.Or(params.Retention, time.Hour)
	submission, err := b.Begin(b.t.Context(), params)
	testbed.Must(b.t, err)
	var chunks []store.NewChunk
	stored := 0
	for _, size := range sizes {
		results := make([]tasks.Result, size)
		for i := range results {
			results[i].ID = tasks.JobID{Batch: params.ID, Number: stored + i + 1}
			results[i].Job = b.jobs[stored+i]
			results[i].Status = tasks.Pending
		}
		chunks = append(chunks, submission.Encode(results))
		stored += size
	}
	tickets, err := submission.Append(b.t.Context(), chunks)
	return submission, tickets, err
}

func (b bed) resultKeys() int {
	return len(b.redis.Client.Keys(b.t.Context(), "puzzleq:result:*").Val())
}

func (b bed) whole() {
	testbed.Whole(b.t, b.client, b.redis.Client, "b", testbed.Undisturbed(b.t, "b", b.jobs))
}
