package worker

import (
	"context"
	"time"

	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// The search for one job can kill its worker, for example by exhausting its memory.
// These rules find that job and fail it alone.
const (
	// Once this many workers have died on a chunk, it runs alone, and each job is noted before it is solved.
	deathsToRunAlone = 2
	// Once this many have died at one noted job, that job fails without another try.
	deathsToFailJob = 3
)

const keepsCrashing = "workers keep crashing on this job; check their logs and memory limits"

// A solveFunc gives a job its outcome, as chunk.Solve does.
type solveFunc func(context.Context, *solver.Solver, *tasks.Result) error

func mustRunAlone(lease *store.Lease) bool { return len(lease.Deaths) >= deathsToRunAlone }

// solveChunk gives each of the lease's jobs its outcome, and returns the time spent on each kind.
func (w *Worker) solveChunk(ctx context.Context, lease *store.Lease) (map[string]time.Duration, error) {
	s := <-w.idleSolvers
	defer func() { w.idleSolvers <- s }()
	s.MaxStates = lease.MaxStates

	solve := w.solve
	if mustRunAlone(lease) {
		solve = w.solveWithNotes(lease)
	}
	jobs := lease.Assigned
	solveTimes := map[string]time.Duration{}
	began := time.Now()
	for i, job := range jobs {
		if err := solve(ctx, s, job); err != nil {
			return nil, err
		}
		// The clock is read only where the kind changes, since a small job takes not much longer than that.
		endsRunOfKind := i+1 == len(jobs) || jobs[i+1].Puzzle.Kind != job.Puzzle.Kind
		if endsRunOfKind {
			now := time.Now()
			solveTimes[job.KindName()] += now.Sub(began)
			began = now
		}
	}
	return solveTimes, nil
}

// solveWithNotes returns the solveFunc for a chunk on which workers keep dying.
func (w *Worker) solveWithNotes(lease *store.Lease) solveFunc {
	deathsAt := map[int]int{}
	for _, death := range lease.Deaths {
		deathsAt[death.NotedJob]++
	}
	return func(ctx context.Context, s *solver.Solver, job *tasks.Result) error {
		if deathsAt[job.ID.Number] >= deathsToFailJob {
			w.log.Warn("a job keeps killing workers, and has failed", "job", job.ID.String())
			job.Outcome = tasks.Outcome{Status: tasks.Failed, Error: keepsCrashing}
			return nil
		}
		err := w.repeatUntilRedisRecovers(ctx, func() error { return lease.NoteJob(ctx, job.ID.Number) })
		if err != nil {
			return err
		}
		return w.solve(ctx, s, job)
	}
}
