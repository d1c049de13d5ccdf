package worker

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/puzzleq/puzzleq/internal/dispatch"
	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

const (
	// batchesPerSweep is how many due batches a sweep takes, beside those that workers are solving.
	batchesPerSweep = 200
	// purgeTimeout bounds the deleting in one sweep, so that it never holds up recovery.
	purgeTimeout = 300 * time.Millisecond
)

// runSweeps sweeps once for each turn, until the channel is closed.
func (w *Worker) runSweeps(ctx context.Context, turns <-chan struct{}) {
	for range turns {
		err := w.sweep(ctx)
		if err != nil && ctx.Err() == nil {
			w.health.noteError(err)
		}
	}
}

// sweep recovers lost chunks, expires old batches, and carries on with deletes that were interrupted.
// Trouble with one batch does not stop it. Two sweeps at once would do no harm.
func (w *Worker) sweep(ctx context.Context) error {
	due, err := w.store.DueForSweep(ctx, batchesPerSweep)
	if err != nil || len(due) == 0 {
		return err
	}
	survey, err := w.queues.Survey(ctx)
	if err != nil {
		return err
	}
	batches := slices.AppendSeq(due, maps.Keys(survey.Dequeued))
	slices.Sort(batches)
	batches = slices.Compact(batches)

	var toPurge []string
	var errs []error
	for _, id := range batches {
		needsPurge, err := w.sweepBatch(ctx, id, survey)
		if errors.Is(err, tasks.ErrUnavailable) {
			return err
		}
		errs = append(errs, err)
		if errors.Is(err, tasks.ErrUnreadable) {
			// Its entry in the index cannot be updated, so it would stay first in line and crowd out the others.
			errs = append(errs, w.store.ScheduleSweep(ctx, id, survey.At))
		}
		if needsPurge {
			toPurge = append(toPurge, id)
		}
	}
	errs = append(errs, w.purge(ctx, toPurge))
	return errors.Join(errs...)
}

// sweepBatch expires a batch or recovers its lost chunks. It reports whether the batch is being deleted or is gone.
func (w *Worker) sweepBatch(ctx context.Context, id string, survey dispatch.Survey) (needsPurge bool, err error) {
	record, err := w.store.Record(ctx, store.Ref{ID: id})
	if errors.Is(err, tasks.ErrNotFound) {
		return true, nil
	}
	if err != nil {
		return false, err
	}

	if record.Expired() {
		w.log.Info("a batch has expired", "batch", id)
		return true, ignoreNotFound(w.store.Expire(ctx, &record))
	}
	recoverErr := w.recoverChunks(ctx, &record, survey)
	indexErr := w.store.UpdateIndex(ctx, id)
	return false, errors.Join(ignoreNotFound(recoverErr), indexErr)
}

// ignoreNotFound passes over a batch that someone deleted during its sweep.
func ignoreNotFound(err error) error {
	if errors.Is(err, tasks.ErrNotFound) {
		return nil
	}
	return err
}

// recoverChunks sends a new task for each of a batch's lost chunks.
// If the sending fails, those chunks wait with no task, and a later sweep finds them lost again.
func (w *Worker) recoverChunks(ctx context.Context, record *store.Record, survey dispatch.Survey) error {
	lost, err := w.store.Reclaim(ctx, record.Ref, survey.ReclaimParams(record.ID, record.Priority))
	if err != nil || len(lost) == 0 {
		return err
	}
	if err := w.queues.Send(ctx, lost); err != nil {
		return err
	}
	jobs := 0
	for _, chunk := range lost {
		jobs += chunk.Jobs
	}
	w.work.addRecoveries(jobs)
	w.log.Info("recovered lost work", "batch", record.ID, "jobs", jobs)
	return nil
}

// purge removes as much of the batches as it can in its time. The next sweep does the rest.
func (w *Worker) purge(ctx context.Context, batches []string) error {
	ctx, cancel := context.WithTimeout(ctx, purgeTimeout)
	defer cancel()
	var errs []error
	for _, id := range batches {
		err := w.store.Purge(ctx, id, w.queues.TaskRemover())
		if ctx.Err() != nil {
			break
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}
