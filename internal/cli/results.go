package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/internal/options"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

func (a *app) resultsCommand() *cobra.Command {
	var req options.Request
	cmd := &cobra.Command{
		Use:   "results BATCH",
		Short: "Print a batch's results in input order",
		Example: `  puzzleq results nightly --wait --format csv > results.csv
  puzzleq results nightly --moves 8..14 --with-puzzles > hard.jsonl`,
		Args:              takes(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		PreRunE:           a.checkFormat(&req),
		RunE: a.withClient(func(ctx context.Context, client *producer.Client, args []string) error {
			batch, err := client.Status(ctx, args[0])
			if err != nil {
				return err
			}
			report := a.newReport(&req)
			report.stored = true
			err = report.addBatch(ctx, client, export{batch: batch, query: req.Query(), limit: req.Limit})
			if req.Partial && errors.Is(err, tasks.ErrIncomplete) {
				err = nil
			}
			return report.end(err)
		}),
	}
	addFlags(cmd, req.ForResults()...)
	addFlags(cmd, waitOption(&req, "print each result as it finishes, until the batch ends"), timeoutOption(&req))
	return cmd
}

// An export says which results of a batch to print.
type export struct {
	batch tasks.Batch
	query producer.Query
	limit int // 0 for none
}

const (
	// showEvery is how many jobs pass between two updates of the progress bar.
	showEvery = 1024
	// keepingUpFor is how long after a wait the printing still counts as keeping up with the workers.
	// A wait itself can last a second.
	keepingUpFor = 2 * time.Second
)

// addBatch adds the stored results of a batch. It fails if a wait for them timed out.
func (r *report) addBatch(ctx context.Context, client *producer.Client, e export) error {
	query := e.query
	query.Filter = tasks.Filter{} // The report filters, so that it can count the pending jobs that it hides.
	query.Waiting = r.waiting
	var row tasks.Result // Sharing it saves an allocation for each result.
	for result, err := range client.Results(ctx, e.batch.ID, query) {
		if err != nil {
			return err
		}
		row = result
		if err := r.add(&row); err != nil {
			return err
		}
		if e.limit > 0 && r.written == e.limit {
			break
		}
		if row.ID.Number%showEvery == 0 && !r.app.terminal {
			r.showPrinting(e, row.ID.Number)
		}
	}
	if query.Wait && r.unfinished > 0 {
		return timedOut(e.batch.ID, r.unfinished)
	}
	return nil
}

// showPrinting shows how far the printing has come, unless it is the workers who set the pace. It is a stage
// of its own, because the results that it goes through may have been finished long ago.
func (r *report) showPrinting(e export, job int) {
	if time.Since(r.lastWait) < keepingUpFor {
		return
	}
	mayWait := e.query.Wait && !e.batch.State.Ended()
	r.app.bar.showStep(stage{label: "printing"}, step{done: job, total: e.batch.Total, openEnded: mayWait})
}
