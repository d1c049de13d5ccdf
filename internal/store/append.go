package store

import (
	"context"
	"crypto/rand"
	"strconv"
	"sync"

	"github.com/puzzleq/puzzleq/internal/codec"
	"github.com/puzzleq/puzzleq/tasks"
)

var appendStep = loadStep("append")

// maxComparisons is how many submits may compare their jobs with stored ones at once.
// Those may be the largest boards, however small a submit's own are.
const maxComparisons = 2

// spareEncoders are shared, so that a submit holds none while it waits for input.
var spareEncoders = sync.Pool{New: func() any { return new(codec.Encoder) }}

// A NewChunk is a chunk that is encoded for Append.
type NewChunk struct {
	Jobs tasks.Range // their numbers

	input, digest string
	malformed     int
	resultBytes   int // as expected
}

// Encode prepares a chunk, and keeps nothing of the jobs. It may be called at the same time as Append.
func (b *Submission) Encode(jobs []tasks.Result) NewChunk {
	encoder := spareEncoders.Get().(*codec.Encoder)
	defer spareEncoders.Put(encoder)
	chunk := NewChunk{
		Jobs:        tasks.Range{Min: jobs[0].ID.Number, Max: jobs[len(jobs)-1].ID.Number},
		resultBytes: resultBytes(jobs, b.Settings.NoKeys),
	}
	chunk.input, chunk.digest = encoder.Input(jobs)
	for i := range jobs {
		if jobs[i].Fault != nil {
			chunk.malformed++
		}
	}
	return chunk
}

// Append stores the next chunks, in one round trip if it can. Jobs that the batch already has are
// compared with the stored ones, wherever those were cut. It returns tickets even with an error.
func (b *Submission) Append(ctx context.Context, chunks []NewChunk) ([]Ticket, error) {
	var tickets []Ticket
	for len(chunks) > 0 {
		count, err := b.admit(ctx, chunks)
		if err != nil {
			return tickets, err
		}
		more, err := b.appendTogether(ctx, chunks[:count])
		tickets = append(tickets, more...)
		if err != nil {
			return tickets, err
		}
		chunks = chunks[count:]
	}
	return tickets, nil
}

func (b *Submission) appendTogether(ctx context.Context, chunks []NewChunk) ([]Ticket, error) {
	calls := make([]call, len(chunks))
	group := rand.Text()
	for i, chunk := range chunks {
		calls[i] = b.appendCall(chunk, group, i == 0)
	}

	var tickets []Ticket
	for i, cmd := range b.store.runAll(ctx, calls) {
		reply, err := fieldsIn(cmd)
		tickets = append(tickets, ticketsOf(b.ID, reply)...)
		if reply.has("now") {
			b.latest = recordOf(b.ID, reply)
		}
		if reply.has("stored") {
			continue
		}
		// A later chunk may have been refused only because an earlier one was not yet stored.
		if err != nil && i == 0 {
			return tickets, err
		}
		more, err := b.appendAlone(ctx, chunks[i])
		if err != nil {
			return tickets, err
		}
		tickets = append(tickets, more...)
	}
	return tickets, nil
}

// appendAlone stores a chunk whose earlier jobs are known to be stored, and some of whose own may be.
func (b *Submission) appendAlone(ctx context.Context, chunk NewChunk) ([]Ticket, error) {
	for {
		reply, err := b.store.runForFields(ctx, b.appendCall(chunk, "", true))
		if err != nil || reply.has("stored") {
			return ticketsOf(b.ID, reply), err
		}
		rest, err := b.unstoredJobs(ctx, chunk)
		if err != nil || len(rest) == 0 {
			return nil, err
		}
		chunk = b.Encode(rest)
	}
}

// unstoredJobs returns the jobs of a chunk that come after those that the batch
// has. It fails with tasks.ErrConflict if the others are not the stored ones.
func (b *Submission) unstoredJobs(ctx context.Context, chunk NewChunk) ([]tasks.Result, error) {
	select {
	case b.store.comparing <- struct{}{}:
		defer func() { <-b.store.comparing }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	jobs, err := codec.Decode(nil, tasks.JobID{Batch: b.ID, Number: chunk.Jobs.Min}, chunk.input)
	if err != nil {
		return nil, err
	}
	var encoder codec.Encoder
	err = b.store.visitRange(ctx, b.Ref, chunk.Jobs, true, func(stored []tasks.Result) error {
		if stored[0].CountPaths != jobs[0].CountPaths {
			return otherCountingError(b.ID, stored[0].CountPaths)
		}
		if !encoder.SameJobs(stored, jobs[:len(stored)]) {
			return otherInputError(b.ID)
		}
		jobs = jobs[len(stored):]
		return nil
	})
	return jobs, err
}

func (b *Submission) appendCall(chunk NewChunk, group string, leads bool) call {
	return batchCall(appendStep, b.Ref, named{
		"first":     strconv.Itoa(chunk.Jobs.Min),
		"jobs":      strconv.Itoa(chunk.Jobs.Max - chunk.Jobs.Min + 1),
		"input":     chunk.input,
		"digest":    chunk.digest,
		"group":     group,
		"leads":     strconv.FormatBool(leads),
		"malformed": strconv.Itoa(chunk.malformed),
		"reserve":   strconv.Itoa(chunk.resultBytes),
	})
}
