package store

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/puzzleq/puzzleq/internal/codec"
	"github.com/puzzleq/puzzleq/tasks"
)

var (
	claimStep       = loadStep("claim")
	renewStep       = loadStep("renew")
	releaseStep     = loadStep("release")
	markDamagedStep = loadStep("mark_damaged")
)

// leaseDuration is how long a lease lasts unless it is renewed.
const leaseDuration = 5 * time.Second

// A Lease is one worker's hold on one chunk. The worker calls Claim, gives each Assigned job
// its outcome while it calls Renew, and then calls Commit. If it gives up, it calls Release.
//
// Claim, Renew and Commit fail with ErrLeaseLost once the chunk is another's, or its batch is
// canceled or deleted. After any other error, the same method may be called again.
type Lease struct {
	// Claim sets these.
	Assigned  []*tasks.Result // the jobs to solve in place: all the chunk's, or those that were reopened
	MaxStates int             // the search budget of each
	Deaths    []Death

	store   *Store
	ref     Ref
	first   int
	token   string // tells this lease from every other on the chunk, even of the same worker
	buffers *Buffers

	keysWrittenAhead bool // some result keys may be written, though the commit has not succeeded
}

// A Death is a worker that claimed the chunk and has neither committed nor released it.
// A worker that was only cut off counts too, until it is back.
type Death struct {
	NotedJob int // the number that it last gave to NoteJob, or 0
}

// Buffers are the memory that a lease works in. One lease after another may use the same.
// The zero value is ready.
type Buffers struct {
	results  []tasks.Result // all the chunk's jobs
	assigned []*tasks.Result
	encoder  codec.Encoder
	mset     msetCommand
}

// NewLease returns a lease, not yet claimed, for the chunk that a delivery names.
func (s *Store) NewLease(d tasks.Delivery, buffers *Buffers) *Lease {
	const tokenLength = 12
	return &Lease{
		store:   s,
		ref:     Ref{ID: d.Batch, Epoch: d.Epoch},
		first:   d.First,
		token:   rand.Text()[:tokenLength],
		buffers: buffers,
	}
}

// call prepares a step about the lease's chunk. Beside args, the step can use the argument token.
func (l *Lease) call(step step, args named) call {
	all := named{"token": l.token}
	maps.Copy(all, args)
	return batchCall(step, l.ref, l.first, all)
}

// lostIfGone makes the end of a batch the end of its leases.
func lostIfGone(err error) error {
	if errors.Is(err, tasks.ErrNotFound) {
		return ErrLeaseLost
	}
	return err
}

// Claim takes the chunk if it is waiting, and reads its jobs. If they cannot be
// decoded, it marks the batch as damaged and fails with tasks.ErrUnreadable.
func (l *Lease) Claim(ctx context.Context) error {
	reply, err := l.store.runForFields(ctx, l.call(claimStep, nil))
	if err != nil {
		return lostIfGone(err)
	}
	l.MaxStates = reply.int("max_states")
	l.Deaths = nil
	for digits := range strings.FieldsSeq(reply["deaths"]) {
		number, _ := strconv.Atoi(digits)
		l.Deaths = append(l.Deaths, Death{NotedJob: number})
	}

	// The step does not return the input, because Lua would take longer to copy it than to do all the rest.
	stored, err := l.store.conn.Client.HGetAll(ctx, l.ref.chunkKey(l.first)).Result()
	if err != nil {
		return l.store.conn.Explain(ctx, err)
	}
	if err := l.decode(stored); err != nil {
		return l.markDamaged(ctx, err)
	}
	return nil
}

// decode fills the buffers from a stored chunk, and sets Assigned.
func (l *Lease) decode(stored fields) error {
	b := l.buffers
	first := tasks.JobID{Batch: l.ref.ID, Number: l.first}
	results, err := codec.DecodeWithBoards(b.results, first, stored["input"], stored["outcomes"])
	if err != nil {
		return err
	}
	b.results = results
	b.assigned = b.assigned[:0]
	for i := range results {
		if results[i].Status == tasks.Pending {
			b.assigned = append(b.assigned, &results[i])
		}
	}
	if len(b.assigned) == 0 {
		return codec.ErrDamaged // A chunk waits only while it has work to do.
	}
	l.Assigned = b.assigned
	return nil
}

// markDamaged always returns an error: that the chunk is unreadable, or why it could not be marked so.
func (l *Lease) markDamaged(ctx context.Context, cause error) error {
	damage := chunkDamage(l.first, cause)
	if err := l.store.run(ctx, l.call(markDamagedStep, named{"damage": damage})).Err(); err != nil {
		return lostIfGone(err)
	}
	return unreadableError(l.ref.ID, damage)
}

// Renew extends the lease. It alone may be called at the same time as another method.
func (l *Lease) Renew(ctx context.Context) error {
	err := l.store.run(ctx, l.call(renewStep, named{"job": ""})).Err()
	return lostIfGone(err)
}

// NoteJob records the job that is about to be solved. If the worker dies, later claims find it in Deaths.
func (l *Lease) NoteJob(ctx context.Context, number int) error {
	err := l.store.run(ctx, l.call(renewStep, named{"job": strconv.Itoa(number)})).Err()
	return lostIfGone(err)
}

// Release ends a claimed lease that will not be committed. Call it even if the lease has been lost
// since, so that the worker does not count as dead. It returns the chunk if that needs a task.
func (l *Lease) Release(ctx context.Context) ([]WaitingChunk, error) {
	waiting, err := l.store.runForChunks(ctx, l.call(releaseStep, nil))
	if errors.Is(err, tasks.ErrNotFound) {
		return nil, nil
	}
	return waiting, err
}
