package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

// A report prints results, and keeps what the exit code depends on.
type report struct {
	*output.Writer
	app        *app
	format     output.Format
	filter     tasks.Filter
	written    int
	unfinished int // pending jobs, also those that the filter hid
	counts     map[tasks.Status]int
	stalled    string // the last reason told
}

func (a *app) newReport(f *puzzleFlags) *report {
	opts := a.outputOptions(f)
	return &report{Writer: output.NewWriter(a.stdout, opts), app: a, format: opts.Format, filter: f.filter, counts: map[tasks.Status]int{}}
}

// maxCauses is how many errors of each status are told, where the format has no room for them.
const maxCauses = 10

func (r *report) add(result *tasks.Result) error {
	if result.Status == tasks.Pending {
		r.unfinished++
	}
	if !r.filter.Match(&result.Outcome) {
		return nil
	}
	r.written++
	if r.counts[result.Status]++; r.format == output.Judge && result.Error != "" && r.counts[result.Status] <= maxCauses {
		r.app.note(fmt.Sprintf("job %s is %s: %s", result.ID, result.Status, result.Error))
	}
	return r.Write(result)
}

// waiting shows all there is so far, and why there is no more.
func (r *report) waiting(batch tasks.Batch) error {
	err := r.Flush()
	r.app.showWaiting(batch, &r.stalled)
	return err
}

// showWaiting draws the progress of a batch, and tells of each stall once.
func (a *app) showWaiting(batch tasks.Batch, told *string) {
	if batch.Stalled != "" && batch.Stalled != *told {
		a.note("nothing is moving: " + batch.Stalled)
	}
	*told = batch.Stalled
	a.bar.show("solving", batch.Finished, batch.Total)
}

// end flushes the report, and returns err or else what the results call for.
func (r *report) end(err error) error {
	if r.written > 0 || err == nil {
		err = cmp.Or(err, r.Flush())
	}
	if err != nil {
		return err
	}
	if r.format == output.Text && r.written > 1 {
		r.app.bar.clear()
		fmt.Fprintf(r.app.stderr, "\n%s jobs: %s\n", grouped(r.written), countsText(r.counts))
	}
	if hidden := r.unfinished - r.counts[tasks.Pending]; hidden > 0 {
		r.app.note("unfinished jobs that might yet pass the filter: " + grouped(hidden) + "; --wait waits for them")
	}
	switch {
	case r.counts[tasks.Pending] > 0:
		return exitUnfinished
	case r.counts[tasks.Invalid]+r.counts[tasks.Failed]+r.counts[tasks.Canceled] > 0:
		return exitFlawed
	}
	return nil
}

func countsText(counts map[tasks.Status]int) string {
	var parts []string
	for _, status := range tasks.Statuses() {
		if counts[status] > 0 {
			parts = append(parts, grouped(counts[status])+" "+string(status))
		}
	}
	return strings.Join(parts, ", ")
}

// showEvery is how many jobs pass between looks at the progress bar.
const showEvery = 1024

// export prints the results of a batch.
func (r *report) export(ctx context.Context, client *producer.Client, batch tasks.Batch, q producer.Query) error {
	if q.Waiting == nil {
		q.Waiting = r.waiting
	}
	var row tasks.Result
	for result, err := range client.Results(ctx, batch.ID, q) {
		if row = result; err == nil {
			err = r.add(&row)
		}
		if err != nil {
			return r.end(err)
		}
		if row.ID.Number%showEvery == 0 && !r.app.terminal {
			r.app.bar.show("solving", row.ID.Number, batch.Total)
		}
	}
	if q.Wait && r.unfinished > 0 {
		return r.end(timedOut(batch.ID, r.unfinished))
	}
	return r.end(nil)
}

func timedOut(batch string, unfinished int) error {
	return fmt.Errorf("%w; jobs of batch %s still unfinished: %s", errTimeout, batch, grouped(unfinished))
}
