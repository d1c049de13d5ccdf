package store

import (
	"context"
	"errors"
	"strconv"

	"github.com/puzzleq/puzzleq/tasks"
)

var (
	markDeletingStep = loadStep("mark_deleting")
	purgeStep        = loadStep("purge")
)

// purgeLimit is the most chunks that one step of a purge removes.
const purgeLimit = 64

// MarkDeleting starts to delete a batch. From now on it is not found, and no commit can
// add to it. Purge removes its keys; if the caller does not get to that, a sweep does.
func (s *Store) MarkDeleting(ctx context.Context, ref Ref) error {
	always := named{"if_ended_at": "", "if_unsealed": "false"}
	reply, err := s.runForFields(ctx, batchCall(markDeletingStep, ref, always))
	if err != nil {
		return err
	}
	return s.writeEntries(ctx, []indexEntry{entryOfDeleted(ref.ID, reply)})
}

// Expire starts to delete batches that are due for a sweep, and whose retention is over.
// It leaves out any that has been retried or fully submitted since it was read.
func (s *Store) Expire(ctx context.Context, records []Record) error {
	calls := make([]call, len(records))
	for i, r := range records {
		condition := named{"if_ended_at": "", "if_unsealed": "true"}
		if r.State.Ended() {
			condition = named{"if_ended_at": millis(r.EndedAt), "if_unsealed": "false"}
		}
		calls[i] = batchCall(markDeletingStep, r.Ref, condition)
	}
	for _, reply := range s.runAll(ctx, calls) {
		if err := reply.Err(); err != nil && !errors.Is(err, tasks.ErrNotFound) {
			return err
		}
	}
	return nil
}

// A purge is how far the removal of one batch has come.
type purge struct {
	ref   Ref
	first int // the first job to remove next, or 0 at the start
}

// Purge removes the keys of batches that are marked as deleting, and then frees their names. It takes a few chunks of
// each at a time, so that Redis is never held for long, and calls removeTask for each of their tickets. It does
// nothing to any other batch. Trouble with one does not stop it. It may be interrupted, and several may run at once.
func (s *Store) Purge(ctx context.Context, batches []string, removeTask func(Ticket)) error {
	purges := make([]purge, len(batches))
	for i, id := range batches {
		purges[i].ref = Ref{ID: id}
	}
	var firstErr error
	for len(purges) > 0 {
		var err error
		purges, err = s.purgeOnce(ctx, purges, removeTask)
		if firstErr == nil {
			firstErr = err
		}
	}
	return firstErr
}

// purgeOnce takes each purge one step further. It returns those that are neither finished nor failed.
func (s *Store) purgeOnce(ctx context.Context, purges []purge, removeTask func(Ticket)) (left []purge, failure error) {
	calls := make([]call, len(purges))
	for i, p := range purges {
		args := named{"first": strconv.Itoa(p.first), "result_prefix": resultPrefix(p.ref.ID)}
		if s.conn.IsCluster() {
			args["result_prefix"] = ""
		}
		calls[i] = batchCall(purgeStep, p.ref, args)
	}

	var gone []indexEntry
	var resultKeys []string
	for i, cmd := range s.runAll(ctx, calls) {
		id := purges[i].ref.ID
		reply, err := fieldsIn(cmd)
		switch {
		case err != nil:
			failure = err
		case reply.has("now"):
			gone = append(gone, entryOfDeleted(id, reply))
		case reply.has("first"):
			left = append(left, purge{ref: Ref{ID: id, Epoch: reply["epoch"]}, first: reply.int("first")})
			for _, ticket := range ticketsOf(id, reply) {
				removeTask(ticket)
			}
			if s.conn.IsCluster() && !reply.has("no_keys") {
				resultKeys = appendResultKeys(resultKeys, id, reply.int("first"), reply.int("last"))
			}
		}
	}
	if err := s.writeEntries(ctx, gone); err != nil {
		return nil, err
	}
	if err := s.unlinkInCluster(ctx, resultKeys); err != nil {
		return nil, err
	}
	return left, failure
}

func appendResultKeys(keys []string, batch string, first, last int) []string {
	for job := first; job <= last; job++ {
		keys = append(keys, resultKey(tasks.JobID{Batch: batch, Number: job}))
	}
	return keys
}
