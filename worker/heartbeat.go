package worker

import (
	"context"
	"time"

	"github.com/puzzleq/puzzleq/internal/repeat"
	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

// runHeartbeats reports the worker until the context ends. It passes each request
// to sweep to another goroutine, so that a slow sweep delays no heartbeat.
func (w *Worker) runHeartbeats(ctx context.Context, sweepRequests chan<- struct{}) {
	defer close(sweepRequests)
	repeat.Every(ctx, store.HeartbeatInterval, func() {
		sweep := w.sendHeartbeat(ctx)
		if !sweep {
			return
		}
		select {
		case sweepRequests <- struct{}{}:
		default: // An earlier sweep has yet to begin.
		}
	})
}

// sendHeartbeat reports whether this worker is to sweep. Only one goroutine at a time may call it.
func (w *Worker) sendHeartbeat(ctx context.Context) (sweep bool) {
	// A report that failed is sent again as it is. It may have arrived, and then must not count twice.
	if w.reporter.unsent == nil {
		w.reporter.unsent = w.nextReport()
	}
	reply, err := w.store.Heartbeat(ctx, w.reporter.unsent)
	if err == nil {
		w.reporter.unsent = nil
		w.liveWorkers.Store(int64(reply.Workers))
	}
	if ctx.Err() == nil {
		w.health.noteHeartbeat(err)
	}
	return reply.Sweep
}

// fleetSlots estimates the slots of all the workers, taking each to be like this one.
// It allows for one more slot than this worker's, since another worker may have only just started.
func (w *Worker) fleetSlots() int {
	own := w.identity.Concurrency
	return max(own*int(w.liveWorkers.Load()), own+1)
}

// leave reports the last of the work done, and takes the worker off the list.
func (w *Worker) leave(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaveTimeout)
	defer cancel()
	w.ends.announce(ctx)
	if w.reporter.unsent != nil {
		w.sendHeartbeat(ctx) // That report has none of the work done since.
	}
	w.sendHeartbeat(ctx)
	_ = w.store.RemoveWorker(ctx, w.identity.ID) // If this fails, the worker drops off in a few seconds.
}

// A reporter is what a worker keeps from one heartbeat to the next.
type reporter struct {
	unsent   *store.Report // the last report, if it failed
	reports  int
	reported tasks.Totals // the sum of all reports
	samples  []sample     // one for each of the last few reports, oldest first
}

// A sample is the worker's count of finished jobs at one time.
type sample struct {
	at   time.Time
	jobs int
}

// maxSamples is how many heartbeats a worker's rate looks back.
const maxSamples = 5

func (w *Worker) nextReport() *store.Report {
	r := &w.reporter
	r.reports++
	report := &store.Report{Worker: w.identity, Kinds: w.kinds, Beat: r.reports, Full: w.health.redisIsFull()}
	report.Busy = w.solvers.busy()
	report.Jobs = w.work.finishedJobs()

	totals := w.work.totals()
	report.Done = tasks.Totals{
		Results:    increase(r.reported.Results, totals.Results),
		SolveTime:  increase(r.reported.SolveTime, totals.SolveTime),
		Recoveries: totals.Recoveries - r.reported.Recoveries,
	}
	r.reported = totals

	now := sample{at: time.Now(), jobs: report.Jobs}
	report.JobsPerSecond = r.jobsPerSecond(now)
	r.addSample(now, report.Busy > 0)
	return report
}

func (r *reporter) jobsPerSecond(now sample) float64 {
	if len(r.samples) == 0 {
		return 0
	}
	oldest := r.samples[0]
	elapsed := max(now.at.Sub(oldest.at), time.Millisecond)
	return float64(now.jobs-oldest.jobs) / elapsed.Seconds()
}

func (r *reporter) addSample(now sample, busy bool) {
	finishedNone := len(r.samples) > 0 && r.samples[len(r.samples)-1].jobs == now.jobs
	if finishedNone && !busy {
		r.samples = nil // Idle time says nothing about how fast the next batch will go.
	}
	r.samples = append(r.samples, now)
	if len(r.samples) > maxSamples {
		r.samples = r.samples[1:]
	}
}

// increase returns the counts that have risen, each with its rise.
func increase[Key comparable, Count int | time.Duration](before, after map[Key]Count) map[Key]Count {
	rises := map[Key]Count{}
	for key, count := range after {
		if count != before[key] {
			rises[key] = count - before[key]
		}
	}
	return rises
}
