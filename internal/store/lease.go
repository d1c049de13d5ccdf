package store

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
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

const (
	// leaseDuration is how long a lease lasts unless it is renewed.
	leaseDuration = 5 * time.Second
	// smallInputBytes is the largest input that comes with the reply to a claim.
	smallInputBytes = 16 << 10
)

// A Lease is one worker's hold on one chunk. The worker calls Claim and Load, gives each Assigned job
// its outcome while it calls Renew, and then calls Commit. If it gives up, it calls Release.
//
// Its methods fail with ErrLeaseLost once the chunk is another's, or its batch is
// canceled or deleted. After any other error, the same method may be called again.
type Lease struct {
	// Claim sets these.
	MaxStates    int // the search budget of each job
	Deaths       []Death
	StillWaiting int // the batch's other chunks that were waiting

	// Assigned are the jobs to solve in place: the chunk's pending ones, less those of kinds that the worker
	// does not know. Load sets it. It may be empty, and the lease must be committed all the same.
	Assigned []*tasks.Result

	// Ended is set by a Commit that ends the batch. The caller then gives it to AnnounceEnds.
	Ended *Record
	// DeferEnd makes such a Commit leave it to AnnounceEnds to wake the clients.
	DeferEnd bool

	store   *Store
	ref     Ref
	ticket  int
	kinds   []string
	token   string // tells this lease from every other, even of the same worker
	buffers *Buffers

	first           int
	noKeys          bool
	input, outcomes string         // as they were stored
	results         []tasks.Result // all the chunk's jobs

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
	results  []tasks.Result
	assigned []*tasks.Result
	encoder  codec.Encoder
	mset     msetCommand
}

// NewLease returns a lease, not yet claimed, for some chunk of the batch that a delivery names.
// Kinds are the names of those that the worker can solve.
func (s *Store) NewLease(d tasks.Delivery, kinds []string, buffers *Buffers) *Lease {
	const tokenLength = 12
	return &Lease{
		store:   s,
		ref:     Ref{ID: d.Batch, Epoch: d.Epoch},
		ticket:  d.Ticket,
		kinds:   kinds,
		token:   rand.Text()[:tokenLength],
		buffers: buffers,
	}
}

// call prepares a step about the lease. Beside args, the step can use the argument token.
func (l *Lease) call(step step, args named) call {
	c := batchCall(step, l.ref, named{"token": l.token})
	maps.Copy(c.args, args)
	return c
}

// chunkCall is call for a step that also takes the argument first.
func (l *Lease) chunkCall(step step, args named) call {
	c := l.call(step, args)
	c.args["first"] = strconv.Itoa(l.first)
	return c
}

// lostIfGone makes the end of a batch the end of its leases.
func lostIfGone(err error) error {
	if errors.Is(err, tasks.ErrNotFound) {
		return ErrLeaseLost
	}
	return err
}

// Claim redeems the delivery's ticket and takes the batch's next waiting chunk. It fails with ErrLeaseLost
// if there is none, and with ErrOtherKinds if they all need other workers; its tickets must then be sent all the
// same. Slots is how many chunks all the workers together can solve at once.
func (l *Lease) Claim(ctx context.Context, slots int) ([]Ticket, error) {
	args := named{"ticket": strconv.Itoa(l.ticket), "max_tickets": ticketsFor(slots), "kinds": jsonList(l.kinds)}
	reply, err := l.store.runForFields(ctx, l.call(claimStep, args))
	if err != nil {
		return nil, lostIfGone(err)
	}
	if !reply.has("first") {
		return ticketsOf(l.ref.ID, reply), ErrOtherKinds
	}
	l.MaxStates = reply.int("max_states")
	l.StillWaiting = reply.int("waiting")
	l.Deaths = nil
	for digits := range strings.FieldsSeq(reply["deaths"]) {
		number, _ := strconv.Atoi(digits)
		l.Deaths = append(l.Deaths, Death{NotedJob: number})
	}
	l.first = reply.int("first")
	l.noKeys = reply.has("no_keys")
	l.input = reply["input"]
	l.outcomes = reply["outcomes"]
	return ticketsOf(l.ref.ID, reply), nil
}

// Load reads the chunk's jobs. If they cannot be decoded, it marks the
// batch as damaged and fails with tasks.ErrUnreadable.
func (l *Lease) Load(ctx context.Context) error {
	if l.input == "" {
		stored, err := l.store.conn.Client.HGetAll(ctx, l.ref.chunkKey(l.first)).Result()
		if err != nil {
			return l.store.conn.Explain(ctx, err)
		}
		l.input = stored["input"]
		l.outcomes = stored["outcomes"]
	}
	if err := l.decode(); err != nil {
		return l.markDamaged(ctx, err)
	}
	return nil
}

// decodeStored returns the chunk's jobs as they were stored, in the memory of reuse.
func (l *Lease) decodeStored(reuse []tasks.Result) ([]tasks.Result, error) {
	first := tasks.JobID{Batch: l.ref.ID, Number: l.first}
	return codec.DecodeWithBoards(reuse, first, l.input, l.outcomes)
}

// decode fills the buffers, and sets Assigned.
func (l *Lease) decode() error {
	b := l.buffers
	results, err := l.decodeStored(b.results)
	if err != nil {
		return err
	}
	if firstPending(results) == len(results) {
		return codec.ErrDamaged // A chunk waits only while it has work to do.
	}
	b.results = results
	b.assigned = b.assigned[:0]
	for i := range results {
		if results[i].Status == tasks.Pending && l.canSolve(&results[i].Job) {
			b.assigned = append(b.assigned, &results[i])
		}
	}
	l.results = results
	l.Assigned = b.assigned
	return nil
}

// canSolve is true for any malformed job, since that needs no rules.
func (l *Lease) canSolve(job *tasks.Job) bool {
	return job.Fault != nil || slices.Contains(l.kinds, job.KindName())
}

// markDamaged always returns an error: that the chunk is unreadable, or why it could not be marked so.
func (l *Lease) markDamaged(ctx context.Context, cause error) error {
	damage := chunkDamage(l.first, cause)
	if err := l.store.run(ctx, l.chunkCall(markDamagedStep, named{"damage": damage})).Err(); err != nil {
		return lostIfGone(err)
	}
	return unreadableError(l.ref.ID, damage)
}

// Renew extends the lease. It may be called at the same time as another method.
func (l *Lease) Renew(ctx context.Context) error {
	err := l.store.run(ctx, l.call(renewStep, named{"job": ""})).Err()
	return lostIfGone(err)
}

// NoteJob records the job that is about to be solved. If the worker dies, later claims find it in Deaths.
func (l *Lease) NoteJob(ctx context.Context, number int) error {
	err := l.store.run(ctx, l.call(renewStep, named{"job": strconv.Itoa(number)})).Err()
	return lostIfGone(err)
}

// Release ends a lease that may have been claimed, and will not be committed. Call it even if the lease has been
// lost since, so that the worker does not count as dead. With toFront, the chunk passes all other work.
func (l *Lease) Release(ctx context.Context, toFront bool) ([]Ticket, error) {
	reply, err := l.store.runForFields(ctx, l.call(releaseStep, named{"to_front": strconv.FormatBool(toFront)}))
	if errors.Is(err, tasks.ErrNotFound) {
		return nil, nil
	}
	return ticketsOf(l.ref.ID, reply), err
}
