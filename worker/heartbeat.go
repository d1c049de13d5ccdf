package worker

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

// heartbeat reports the worker until the context ends, and passes on its turns to sweep.
func (w *Worker) heartbeat(ctx context.Context, turns chan<- struct{}) {
	defer close(turns)
	store.Every(ctx, store.Heartbeat, func() {
		if w.beat(ctx) {
			nudge(turns)
		}
	})
}

func (w *Worker) beat(ctx context.Context) (sweep bool) {
	if w.unsent == nil { // or else that one again: it may have arrived, and must not count twice
		w.unsent = &store.Report{Worker: w.identity, Full: w.health.full()}
		w.unsent.Busy = cap(w.solvers) - len(w.solvers)
		w.ledger.fill(w.unsent)
	}
	sweep, err := w.store.Beat(ctx, *w.unsent)
	if err == nil {
		w.unsent = nil
	}
	if ctx.Err() == nil {
		w.health.beaten(err)
	}
	return sweep
}

// leave reports the last of the work done, and takes the worker off the list.
func (w *Worker) leave(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaveFor)
	defer cancel()
	w.beat(ctx)
	_ = w.store.Leave(ctx, w.identity.ID) // or it drops off in a few seconds
}

// rateWindow is how many heartbeats a worker's rate looks back.
const rateWindow = 5

// A ledger counts the work that a worker has done.
type ledger struct {
	mu   sync.Mutex
	done tasks.Totals
	jobs int

	// These belong to whoever is sending a heartbeat.
	beats    int
	reported tasks.Totals
	samples  []sample
}

type sample struct {
	at   time.Time
	jobs int
}

func (l *ledger) add(results []*tasks.Result, took map[string]time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.done.Results == nil {
		l.done.Results, l.done.SolveTime = map[tasks.KindStatus]int{}, map[string]time.Duration{}
	}
	for _, result := range results {
		l.done.Results[tasks.KindStatus{Kind: kindName(result.Puzzle.Kind), Status: result.Status}]++
	}
	for kind, spent := range took {
		l.done.SolveTime[kind] += spent
	}
	l.jobs += len(results)
}

func (l *ledger) recovered(jobs int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.done.Recoveries += jobs
}

func (l *ledger) finished() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.jobs
}

func (l *ledger) totals() tasks.Totals {
	l.mu.Lock()
	defer l.mu.Unlock()
	return tasks.Totals{Results: maps.Clone(l.done.Results), SolveTime: maps.Clone(l.done.SolveTime), Recoveries: l.done.Recoveries}
}

// fill completes the next report.
func (l *ledger) fill(report *store.Report) {
	totals, now := l.totals(), sample{time.Now(), l.finished()}
	l.beats++
	report.Beat, report.Jobs = l.beats, now.jobs
	report.Done = tasks.Totals{
		Results:    growth(totals.Results, l.reported.Results),
		SolveTime:  growth(totals.SolveTime, l.reported.SolveTime),
		Recoveries: totals.Recoveries - l.reported.Recoveries,
	}
	if len(l.samples) > 0 {
		report.JobsPerSecond = float64(now.jobs-l.samples[0].jobs) / max(now.at.Sub(l.samples[0].at), time.Millisecond).Seconds()
	}
	if report.Busy == 0 && len(l.samples) > 0 && l.samples[len(l.samples)-1].jobs == now.jobs {
		l.samples = nil // idle time says nothing of how fast the next batch will go
	}
	l.samples = append(l.samples[max(0, len(l.samples)+1-rateWindow):], now)
	l.reported = totals
}

func growth[Key comparable, Count int | time.Duration](now, before map[Key]Count) map[Key]Count {
	grown := map[Key]Count{}
	for key, count := range now {
		if count != before[key] {
			grown[key] = count - before[key]
		}
	}
	return grown
}
