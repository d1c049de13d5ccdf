package worker

import (
	"cmp"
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
	// firstPage is how many due batches a sweep takes, beside those that workers are solving.
	firstPage = 200
	// laterPage is how many more it takes, again and again, while most of them turn out to have expired.
	laterPage = 1000
	// purgeTimeout bounds the deleting in one sweep, so that it never holds up the next one's recovery.
	purgeTimeout = 700 * time.Millisecond
	// removeTasksTime is how much of that may go on taking tasks out of the queues.
	removeTasksTime = 100 * time.Millisecond
)

// runSweeps sweeps once for each request, until the channel is closed.
func (w *Worker) runSweeps(ctx context.Context, requests <-chan struct{}) {
	for range requests {
		err := w.sweep(ctx)
		if err != nil && ctx.Err() == nil {
			w.health.noteError(err)
		}
	}
}

// sweep recovers lost work, expires old batches, and carries on with deletes that were interrupted.
// Trouble with one batch does not stop it. Two sweeps at once would do no harm.
func (w *Worker) sweep(ctx context.Context) error {
	due, err := w.store.DueForSweep(ctx, firstPage)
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
	toPurge, err := w.sweepBatches(ctx, batches, survey)

	purging, cancel := context.WithTimeout(ctx, purgeTimeout)
	defer cancel()
	purgeErr := w.purgeAndGoOn(purging, toPurge, survey)
	if purging.Err() != nil {
		return err // The next sweep does the rest.
	}
	return errors.Join(err, purgeErr)
}

// purgeAndGoOn removes batches. If they were many, more may have expired, and it goes on with those.
func (w *Worker) purgeAndGoOn(ctx context.Context, toPurge []string, survey dispatch.Survey) error {
	survey.Dequeued = nil // The same survey must not count as two sightings of a task.
	removeTask := w.queues.TaskRemover(removeTasksTime)
	for page := firstPage; ; page = laterPage {
		if err := w.store.Purge(ctx, toPurge, removeTask); err != nil || len(toPurge) < page/2 {
			return err
		}
		due, err := w.store.DueForSweep(ctx, laterPage)
		if err != nil {
			return err
		}
		toPurge, err = w.sweepBatches(ctx, due, survey)
		if err != nil {
			return err
		}
	}
}

// sweepBatches expires each batch or recovers its lost work, in a few round trips however many they are.
// It returns those that are being deleted or are gone.
func (w *Worker) sweepBatches(ctx context.Context, batches []string, survey dispatch.Survey) ([]string, error) {
	var toPurge []string
	var expired, live []store.Record
	var tickets []store.Ticket
	var firstErr error
	for _, batch := range w.store.Reclaim(ctx, batches, survey.ReclaimParams) {
		switch {
		case errors.Is(batch.Err, tasks.ErrNotFound):
			toPurge = append(toPurge, batch.ID)
		case errors.Is(batch.Err, tasks.ErrUnreadable):
			// Its entry in the index cannot be updated, so it would stay first in line and crowd out the others.
			firstErr = cmp.Or(firstErr, w.store.ScheduleSweep(ctx, batch.ID, survey.At), batch.Err)
		case batch.Err != nil:
			firstErr = cmp.Or(firstErr, batch.Err)
		case batch.Record.Expired():
			w.log.Info("a batch has expired", "batch", batch.ID)
			expired = append(expired, batch.Record)
			toPurge = append(toPurge, batch.ID)
		default:
			live = append(live, batch.Record)
			tickets = append(tickets, batch.Tickets...)
			w.noteRecovery(batch.ID, batch.Jobs)
		}
	}
	sendErr := w.queues.Send(ctx, tickets) // If this fails, a later sweep finds the tickets lost again.
	indexErr := w.store.UpdateIndex(ctx, live...)
	expireErr := w.store.Expire(ctx, expired)
	return toPurge, cmp.Or(firstErr, sendErr, indexErr, expireErr)
}

func (w *Worker) noteRecovery(batch string, jobs int) {
	if jobs > 0 {
		w.work.addRecoveries(jobs)
		w.log.Info("recovered lost work", "batch", batch, "jobs", jobs)
	}
}
