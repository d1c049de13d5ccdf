package cli

import (
	"fmt"
	"time"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/options"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/tasks"
)

// maxCauses is how many errors of each status are told, where the format has no room for them.
const maxCauses = 10

// A report prints the results that pass a filter, and keeps what the exit code depends on.
type report struct {
	app     *app
	out     *output.Writer
	format  output.Format
	filter  tasks.Filter
	stored  bool // the results are of batches that outlast this process
	noTotal bool // the text does not end with the count of each status

	lastJob     int // the number of the last job that was added, even if the filter hid it
	written     int
	counts      statusCounts // of those written
	unfinished  int          // pending jobs, also those that the filter hid
	spentBudget string       // the batch of a job that spent its search budget, if one did
	stalls      stallNotes
	lastWait    time.Time // when it last had to wait for a result
}

func (a *app) newReport(req *options.Request) *report {
	opts := a.outputOptions(req)
	return &report{
		app:    a,
		out:    output.NewWriter(a.stdout, opts),
		format: opts.Format,
		filter: req.Filter,
		counts: statusCounts{},
		stalls: stallNotes{app: a},
	}
}

func (r *report) add(result *tasks.Result) error {
	r.lastJob = result.ID.Number
	if result.Status == tasks.Pending {
		r.unfinished++
	}
	if !r.filter.Match(&result.Outcome) {
		return nil
	}
	r.written++
	r.counts[result.Status]++
	if result.Error != "" {
		r.addCause(result)
	}
	return r.out.Write(result)
}

func (r *report) addCause(result *tasks.Result) {
	if chunk.SpentBudget(&result.Outcome) {
		r.spentBudget = result.ID.Batch
	}
	if r.format == output.Judge && r.counts[result.Status] <= maxCauses {
		r.app.note(fmt.Sprintf("job %s is %s: %s", result.ID, result.Status, result.Error))
	}
}

// waiting shows all there is so far, and why there is no more.
func (r *report) waiting(batch tasks.Batch) error {
	err := r.flushAndTell(batch)
	r.app.bar.showBatch(batch)
	r.lastWait = time.Now()
	return err
}

func (r *report) flushAndTell(batch tasks.Batch) error {
	err := r.flush()
	r.stalls.tell(batch)
	return err
}

// flush writes the results so far. With none, it leaves out the CSV header too, since an error may yet follow.
func (r *report) flush() error {
	if r.written == 0 {
		return nil
	}
	return r.out.Flush()
}

// end flushes the report. It returns the error that ended the results, or else
// the exit code that they call for.
func (r *report) end(err error) error {
	defer r.noteSpentBudget()
	if err != nil {
		_ = r.flush() // The first error is the one to tell.
		return err
	}
	if err := r.out.Flush(); err != nil {
		return err
	}
	if r.format == output.Text && r.written > 1 && !r.noTotal {
		r.app.bar.clear()
		fmt.Fprintf(r.app.stderr, "\n%s jobs: %s\n", countText(r.written), r.counts.text())
	}
	if hidden := r.unfinished - r.counts[tasks.Pending]; hidden > 0 {
		r.app.note("unfinished jobs that might yet pass the filter: " + countText(hidden) + "; --wait waits for them")
	}
	switch {
	case r.counts[tasks.Pending] > 0:
		return exitUnfinished
	case r.counts[tasks.Invalid]+r.counts[tasks.Failed]+r.counts[tasks.Canceled] > 0:
		return exitFlawed
	}
	return nil
}

func (r *report) noteSpentBudget() {
	if r.spentBudget == "" {
		return
	}
	if r.stored {
		r.app.note(storedBudgetHint(r.spentBudget))
	} else {
		r.app.note(budgetHint)
	}
}

// stallNotes tell of each stall of a batch once.
type stallNotes struct {
	app  *app
	last string
}

func (n *stallNotes) tell(batch tasks.Batch) {
	if batch.Stalled != "" && batch.Stalled != n.last {
		n.app.note("nothing is moving: " + batchStallText(batch))
	}
	n.last = batch.Stalled
}
