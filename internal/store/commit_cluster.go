package store

import (
	"context"
	"errors"

	"github.com/puzzleq/puzzleq/tasks"
)

// commitInCluster writes the result keys and then runs the commit step. The keys are spread over the
// masters, so no transaction can cover both. They go first so that a finished job always has its key.
// If the lease is lost in between, the keys may be wrong, and this worker repairs them.
// Nobody does if it dies first. docs/guarantees.md lists what a reader of the keys can then see.
func (l *Lease) commitInCluster(ctx context.Context, commit call) (fields, error) {
	reply, err := l.writeKeysThenCommit(ctx, commit)
	lost := errors.Is(lostIfGone(err), ErrLeaseLost)
	if lost && l.keysWrittenAhead {
		if err := l.repairResultKeys(ctx); err != nil {
			return nil, err
		}
	}
	return reply, err
}

func (l *Lease) writeKeysThenCommit(ctx context.Context, commit call) (fields, error) {
	if err := l.Renew(ctx); err != nil {
		return nil, err
	}
	pipe := l.store.conn.Client.Pipeline()
	for i := range l.buffers.mset.entries {
		entry := &l.buffers.mset.entries[i]
		pipe.Set(ctx, string(entry.key), &entry.value, 0)
	}
	l.keysWrittenAhead = true
	if _, err := pipe.Exec(ctx); err != nil {
		return nil, l.store.conn.Explain(ctx, err)
	}
	return l.store.runForFields(ctx, commit)
}

// repairResultKeys makes the keys that the lease wrote agree with the store. By now the
// store may hold newer results, another batch of the same name, or nothing.
func (l *Lease) repairResultKeys(ctx context.Context) error {
	last := l.Assigned[len(l.Assigned)-1].ID.Number
	stored, err := l.store.currentResults(ctx, l.ref.ID, tasks.Range{Min: l.first, Max: last})
	if err != nil {
		return err
	}
	pipe := l.store.conn.Client.Pipeline()
	for _, job := range l.Assigned {
		result, exists := stored[job.ID.Number]
		switch {
		case !exists || result.Status == tasks.Canceled:
			pipe.Unlink(ctx, resultKey(job.ID))
		case result.Status == tasks.Pending:
			// The worker that will finish the job may be writing its key just now.
		default:
			pipe.Set(ctx, resultKey(job.ID), result.AppendJSON(nil, false), 0)
		}
	}
	_, err = pipe.Exec(ctx)
	return l.store.conn.Explain(ctx, err)
}

// currentResults returns, by number, those of the jobs that whichever batch has the name now holds.
func (s *Store) currentResults(ctx context.Context, batch string, jobs tasks.Range) (map[int]*tasks.Result, error) {
	ref := Ref{ID: batch}
	first, err := s.ChunkOf(ctx, ref, jobs.Min)
	if err != nil {
		return nil, err
	}
	results := map[int]*tasks.Result{}
	for first <= jobs.Max {
		chunk, err := s.Read(ctx, ReadParams{Ref: ref, First: first})
		if errors.Is(err, tasks.ErrNotFound) {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		if chunk.PastEnd {
			break
		}
		for i := range chunk.Results {
			results[first+i] = &chunk.Results[i]
		}
		first += len(chunk.Results)
	}
	return results, nil
}

// unlinkInCluster removes keys that may be on different masters.
func (s *Store) unlinkInCluster(ctx context.Context, keys []string) error {
	pipe := s.conn.Client.Pipeline()
	for _, key := range keys {
		pipe.Unlink(ctx, key)
	}
	_, err := pipe.Exec(ctx)
	return s.conn.Explain(ctx, err)
}
