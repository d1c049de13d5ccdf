package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

// A barBed is a report whose bar draws to a file, on a clock that only the test moves.
type barBed struct {
	*report
	t   *testing.T
	bar *bar
}

func onBar(t *testing.T, test func(barBed)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		file, err := os.Create(filepath.Join(t.TempDir(), "terminal"))
		testbed.Must(t, err)
		defer file.Close()
		a := &app{bar: &bar{terminal: file}, stderr: t.Output()}
		test(barBed{report: &report{app: a, stalls: stallNotes{app: a}}, t: t, bar: a.bar})
	})
}

// shows checks the bar's line, without its gauge and with single spaces.
func (b barBed) shows(want string) {
	b.t.Helper()
	drawn, err := os.ReadFile(b.bar.terminal.Name())
	testbed.Must(b.t, err)
	line := string(drawn[strings.LastIndexByte(string(drawn), '\r')+1:])
	line = strings.NewReplacer("█", "", "░", "", eraseToLineEnd, "").Replace(line)
	testbed.SameLines(b.t, strings.Join(strings.Fields(line), " "), want)
}

// waitsAfter lets seconds pass, and has the report wait with the batch's status.
func (b barBed) waitsAfter(seconds int, batch tasks.Batch) {
	time.Sleep(time.Duration(seconds) * time.Second)
	testbed.Must(b.t, b.waiting(batch))
}

func running(finished int) tasks.Batch {
	return tasks.Batch{ID: "b", State: tasks.StateRunning, Total: 100_000, Finished: finished}
}

func TestBarKeepsPrintingApartFromSolving(t *testing.T) {
	onBar(t, func(b barBed) {
		e := export{batch: running(15_000)}
		e.query.Wait = true
		b.showPrinting(e, 1000)
		time.Sleep(time.Second)
		b.showPrinting(e, 15_000)
		b.shows("printing 15% 15,000 of 100,000 14,000/s")

		b.waitsAfter(0, running(15_000))
		b.shows("")
		time.Sleep(time.Second)
		b.showPrinting(e, 15_100)
		b.waitsAfter(0, running(15_200))
		b.shows("solving 15% 15,200 of 100,000 200/s 7m4s left")
	})
}

func TestBarMeasuresAnewAfterABreak(t *testing.T) {
	for name, between := range map[string]tasks.Batch{
		"stall":         {ID: "b", State: tasks.StateRunning, Total: 100_000, Stalled: tasks.StalledNoWorker},
		"unread status": {ID: "b"},
		"other batch":   {ID: "c", State: tasks.StateRunning, Total: 10},
		"retry":         running(90_000),
	} {
		t.Run(name, func(t *testing.T) {
			onBar(t, func(b barBed) {
				b.waitsAfter(0, running(0))
				b.waitsAfter(1, between)
				b.waitsAfter(1, running(50_000))
				b.waitsAfter(1, running(50_100))
				b.shows("solving 50% 50,100 of 100,000 100/s 8m19s left")
			})
		})
	}
}

func TestBarFollowsAChangeOfPace(t *testing.T) {
	onBar(t, func(b barBed) {
		b.waitsAfter(0, running(0))
		for second := range 11 {
			b.waitsAfter(1, running(50_000+100*second))
		}
		b.shows("solving 51% 51,000 of 100,000 100/s 8m10s left")
	})
}

func TestBarHasARateForJobsThatOutlastItsWindow(t *testing.T) {
	onBar(t, func(b barBed) {
		for second := range 86 {
			b.waitsAfter(1, running(second/20*100))
		}
		b.shows("solving 0% 400 of 100,000 4.0/s 6h55m0s left")
	})
}

func TestBarHasNoTimeLeftUntilTheInputIsWhole(t *testing.T) {
	onBar(t, func(b barBed) {
		for _, finished := range []int{0, 100} {
			b.waitsAfter(1, tasks.Batch{ID: "b", State: tasks.StateSubmitting, Total: 1000, Finished: finished})
		}
		b.shows("solving 10% 100 of 1,000 100/s")
	})
}

func TestBarKeepsComparingApartFromSubmitting(t *testing.T) {
	onBar(t, func(b barBed) {
		read := func(jobs int64) {
			time.Sleep(time.Second)
			var s source
			s.count.Store(jobs)
			s.bytesRead.Store(jobs)
			s.size.Store(10_000)
			b.bar.showSubmit(&s, 8000)
		}
		read(0)
		read(4000)
		b.shows("comparing 50% 4,000 of 8,000 4,000/s 1s left")
		read(8100)
		read(8200)
		b.shows("submitting 82% 8,200 of 10,000 100/s 18s left")
	})
}

func TestStatusShowsOnlyTheRateAndTimeThatAreKnown(t *testing.T) {
	t.Parallel()
	for want, b := range map[string]tasks.Batch{
		"0 of 10  5.0/s  2s left": {Total: 10, JobsPerSecond: 5, SecondsLeft: 2},
		"0 of 10  5.0/s":          {Total: 10, JobsPerSecond: 5},
		"0 of 10":                 {Total: 10, JobsPerSecond: 5, SecondsLeft: 2, Stalled: "cannot reach Redis"},
	} {
		if got := batchProgressText(b); !strings.HasSuffix(got, want) {
			t.Errorf("got %q, want it to end in %q", got, want)
		}
	}
}
