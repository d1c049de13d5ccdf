package cli

import (
	"context"

	"github.com/puzzleq/puzzleq/producer"
)

// jobsStored returns how many jobs a batch has before a submit resumes it. Only the bar needs that, so without one
// it is 0. It is 0 after an error too, which the submit will meet and tell.
func (a *app) jobsStored(ctx context.Context, client *producer.Client, batch string) int {
	if a.bar.terminal == nil || batch == "" {
		return 0
	}
	status, _ := client.Status(ctx, batch)
	return status.Total
}

// showSubmit shows how far a submit has read. Jobs that were stored before it are only compared, which is a
// stage of its own, since its rate says nothing of how long the rest will take.
func (b *bar) showSubmit(source *source, storedBefore int) {
	read := source.jobsRead()
	if storedBefore > 0 && read <= storedBefore {
		b.show("comparing", read, storedBefore)
		return
	}
	b.show("submitting", read, source.estimatedTotal())
}
