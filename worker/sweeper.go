package worker

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

const (
	sweepBatches = 200                    // due batches a turn, beside those being worked on
	purgeFor     = 300 * time.Millisecond // a turn, so that deleting never holds up recovery
)

func (w *Worker) sweepAtTurns(ctx context.Context, turns <-chan struct{}) {
	for range turns {
		if err := w.sweep(ctx); err != nil && ctx.Err() == nil && !w.health.passing(err) {
			w.health.complain(err)
		}
	}
}

// sweep is one turn at all upkeep. Two at once would do no harm.
func (w *Worker) sweep(ctx context.Context) error {
	due, err := w.store.Due(ctx, sweepBatches)
	if err != nil || len(due) == 0 {
		return err
	}
	survey, err := w.store.Survey(ctx)
	if err != nil {
		return err
	}
	batches := slices.AppendSeq(due, maps.Keys(survey.Active))
	slices.Sort(batches)
	var buried []string
	var faults []error
	for _, id := range slices.Compact(batches) {
		err := w.tend(ctx, id, survey)
		switch {
		case errors.Is(err, tasks.ErrNotFound):
			buried, err = append(buried, id), nil
		case errors.Is(err, tasks.ErrUnavailable):
			return err
		case errors.Is(err, tasks.ErrUnreadable):
			err = errors.Join(err, w.store.LookAt(ctx, id, survey.Now)) // after all the others
		}
		faults = append(faults, err)
	}
	purging, cancel := context.WithTimeout(ctx, purgeFor)
	defer cancel()
	for _, id := range buried {
		if err := w.store.Purge(purging, id); purging.Err() == nil {
			faults = append(faults, err)
		}
	}
	return errors.Join(faults...)
}

// tend recovers a batch's lost chunks, or expires it. It fails with
// tasks.ErrNotFound if the batch is buried or gone.
func (w *Worker) tend(ctx context.Context, id string, survey store.Survey) error {
	r, err := w.store.Record(ctx, store.Ref{ID: id})
	if err != nil {
		return err
	}
	if r.Expired() {
		w.log.Info("a batch has expired", "batch", id)
		if err := w.store.Expire(ctx, r); err != nil {
			return err
		}
		return tasks.ErrNotFound
	}
	jobs, err := w.store.Reclaim(ctx, r, survey)
	if jobs > 0 {
		w.ledger.recovered(jobs)
		w.log.Info("recovered lost work", "batch", id, "jobs", jobs)
	}
	return errors.Join(err, w.store.Refresh(ctx, id))
}
