package store

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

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
		if err := l.store.repairResultKeys(ctx, l.assignedIDs()); err != nil {
			return nil, err
		}
	}
	return reply, err
}

func (l *Lease) writeKeysThenCommit(ctx context.Context, commit call) (fields, error) {
	if err := l.store.run(ctx, l.checkCall()).Err(); err != nil {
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
	if err := l.awaitReplicasOfKeys(ctx); err != nil {
		return nil, err
	}
	return l.store.runForFields(ctx, commit)
}

// awaitReplicasOfKeys keeps a failover from losing keys whose commit, on another master, survives.
// A replica that does not answer in time only holds the commit up.
func (l *Lease) awaitReplicasOfKeys(ctx context.Context) error {
	var waits errgroup.Group
	masters := map[*redis.Client]bool{}
	for i := range l.buffers.mset.entries {
		entry := &l.buffers.mset.entries[i]
		key := string(entry.key)
		master, err := l.store.conn.MasterOf(ctx, key)
		if err != nil {
			return errors.Join(l.store.conn.Explain(ctx, err), waits.Wait())
		}
		if masters[master] {
			continue
		}
		masters[master] = true
		setAgain := func(pipe redis.Pipeliner) { pipe.Set(ctx, key, &entry.value, 0) }
		waits.Go(func() error {
			_, err := l.store.conn.AwaitReplica(ctx, key, setAgain)
			return err
		})
	}
	return waits.Wait()
}

// repairResultKeys makes the keys of some jobs of one chunk agree with the store. By now the
// store may hold newer results, another batch of the same name, or nothing.
func (s *Store) repairResultKeys(ctx context.Context, jobs []tasks.JobID) error {
	numbers := tasks.Range{Min: jobs[0].Number, Max: jobs[len(jobs)-1].Number}
	stored, err := s.keyedResults(ctx, jobs[0].Batch, numbers)
	if err != nil && !errors.Is(err, tasks.ErrNotFound) {
		return err
	}
	pipe := s.conn.Client.Pipeline()
	for _, job := range jobs {
		at := job.Number - numbers.Min
		switch {
		case at >= len(stored) || stored[at].Status == tasks.Canceled:
			pipe.Unlink(ctx, resultKey(job))
		case stored[at].Status == tasks.Pending:
			// The worker that will finish the job may be writing its key just now.
		default:
			pipe.Set(ctx, resultKey(job), stored[at].AppendJSON(nil, false), 0)
		}
	}
	_, err = pipe.Exec(ctx)
	return s.conn.Explain(ctx, err)
}

// keyedResults returns those of the jobs that whichever batch has the name now holds, unless it has no result keys.
func (s *Store) keyedResults(ctx context.Context, batch string, jobs tasks.Range) ([]tasks.Result, error) {
	record, err := s.Record(ctx, Ref{ID: batch})
	if err != nil || record.NoKeys {
		return nil, err
	}
	return s.readRange(ctx, record.Ref, jobs)
}

func (l *Lease) assignedIDs() []tasks.JobID {
	ids := make([]tasks.JobID, len(l.Assigned))
	for i, job := range l.Assigned {
		ids[i] = job.ID
	}
	return ids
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
