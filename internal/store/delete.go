package store

import (
	"context"
	"maps"

	"github.com/puzzleq/puzzleq/tasks"
)

var (
	markDeletingStep = loadStep("mark_deleting")
	purgeStep        = loadStep("purge")
)

// MarkDeleting starts to delete a batch. From now on it is not found, and no commit can
// add to it. Purge removes its keys; if the caller does not get to that, a sweep does.
func (s *Store) MarkDeleting(ctx context.Context, ref Ref) error {
	return s.markDeleting(ctx, ref, nil)
}

// Expire is MarkDeleting for a batch whose retention is over. It does nothing
// if the batch has been retried or fully submitted since it was read.
func (s *Store) Expire(ctx context.Context, r *Record) error {
	if r.State.Ended() {
		return s.markDeleting(ctx, r.Ref, named{"if_ended_at": millis(r.EndedAt)})
	}
	return s.markDeleting(ctx, r.Ref, named{"if_unsealed": "true"})
}

func (s *Store) markDeleting(ctx context.Context, ref Ref, condition named) error {
	args := named{"if_ended_at": "", "if_unsealed": "false"}
	maps.Copy(args, condition)
	if err := s.run(ctx, batchCall(markDeletingStep, ref, noChunk, args)).Err(); err != nil {
		return err
	}
	return s.UpdateIndex(ctx, ref.ID)
}

// Purge removes the keys of a batch that is marked as deleting, and then frees its name. It goes a chunk
// at a time, so that Redis is never held for long, and calls removeTask for each chunk that has a task.
// It does nothing to any other batch. It may be interrupted, and several may run at once.
func (s *Store) Purge(ctx context.Context, id string, removeTask func(WaitingChunk)) error {
	args := named{"result_prefix": resultPrefix(id)}
	if s.conn.IsCluster() {
		args["result_prefix"] = ""
	}
	ref := Ref{ID: id}
	first := noChunk
	for {
		// The step describes the next jobs as it would a waiting chunk, though they may be finished.
		left, err := s.runForChunks(ctx, batchCall(purgeStep, ref, first, args))
		if err != nil {
			return err
		}
		if len(left) == 0 {
			return s.UpdateIndex(ctx, id)
		}
		next := left[0]
		ref.Epoch = next.Delivery.Epoch
		first = next.Delivery.First

		hasTask := next.Delivery.At != 0
		if hasTask {
			removeTask(next)
		}
		if s.conn.IsCluster() {
			if err := s.unlinkInCluster(ctx, resultKeysOf(next)); err != nil {
				return err
			}
		}
	}
}

func resultKeysOf(chunk WaitingChunk) []string {
	var keys []string
	for i := range chunk.Jobs {
		keys = append(keys, resultKey(tasks.JobID{Batch: chunk.Delivery.Batch, Number: chunk.Delivery.First + i}))
	}
	return keys
}
