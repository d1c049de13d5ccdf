package store

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/puzzleq/puzzleq/tasks"
)

// commitSpread serves a Cluster, where no transaction spans the result keys.
// They go first, so that a job that counts as finished always has its key.
func (l *Lease) commitSpread(ctx context.Context, args []string) (ended bool, err error) {
	if err = l.Renew(ctx); err == nil {
		pipe := l.store.client.Pipeline()
		for pair := range slices.Chunk(l.keys.words, 2) {
			pipe.Set(ctx, string(pair[0]), &pair[1], 0)
		}
		l.spread = true
		if _, err := pipe.Exec(ctx); err != nil {
			return false, l.store.Explain(ctx, err)
		}
		ended, err = l.call(ctx, commitScript, args...).Bool()
	}
	if l.spread && errors.Is(err, ErrLeaseLost) {
		err = cmp.Or(l.amend(ctx), err)
	}
	return ended, err
}

// amend makes the keys of a commit that was overtaken agree with the store, which
// by now may hold a newer result, or another batch of that name. A pending job's
// key is left to the worker that will finish it, and may be writing it just now.
func (l *Lease) amend(ctx context.Context) error {
	s, ref, pipe := l.store, Ref{ID: l.ref.ID}, l.store.client.Pipeline()
	var truth []tasks.Result
	gone := false
	for _, job := range l.Unsolved {
		number := job.ID.Number
		if !gone && (len(truth) == 0 || truth[len(truth)-1].ID.Number < number) {
			first, err := s.Locate(ctx, ref, number)
			var page Page
			if err == nil {
				page, err = s.Read(ctx, ref, first, ReadOptions{}, nil)
			}
			if err != nil && !errors.Is(err, tasks.ErrNotFound) {
				return err
			}
			truth, gone = page.Results, first+len(page.Results) <= number
		}
		if key := resultKey(job.ID); gone || truth[number-truth[0].ID.Number].Status == tasks.Canceled {
			pipe.Unlink(ctx, key)
		} else if result := &truth[number-truth[0].ID.Number]; result.Status != tasks.Pending {
			pipe.Set(ctx, key, result.AppendJSON(nil, false), 0)
		}
	}
	_, err := pipe.Exec(ctx)
	return s.Explain(ctx, err)
}

func (s *Store) unlinkSpread(ctx context.Context, keys []string) error {
	pipe := s.client.Pipeline()
	for _, key := range keys {
		pipe.Unlink(ctx, key)
	}
	_, err := pipe.Exec(ctx)
	return s.Explain(ctx, err)
}
