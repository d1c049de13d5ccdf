package worker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hibiken/asynq"

	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

const (
	renewEvery = 500 * time.Millisecond // also how soon a cancel frees the cores

	// Once this many workers have died on a chunk, it runs alone, noting each job first.
	suspectAfter = 2
	// Once this many have died at one noted job, that job fails.
	guiltyAfter = 3
)

// A slot is the memory for one chunk at a time.
type slot struct {
	lease  *store.Lease
	solver solver.Solver
}

// handle takes a chunk from claim to commit, or gives it back.
func (w *Worker) handle(ctx context.Context, task *asynq.Task) {
	var delivery tasks.Delivery
	if err := json.Unmarshal(task.Payload(), &delivery); err != nil || task.Type() != tasks.TypeChunk {
		w.health.complain(fmt.Errorf("dropped a task of type %.40q that is not a chunk", task.Type()))
		return
	}
	s := <-w.slots
	defer func() { w.slots <- s }()

	s.lease.Aim(delivery)
	err := w.persist(ctx, s.lease.Claim)
	if errors.Is(err, store.ErrLeaseLost) {
		return // a repeated delivery, or one of a batch that has been stopped
	}
	if errors.Is(err, tasks.ErrUnreadable) {
		w.health.complain(err)
		return
	}
	if err == nil {
		if err = w.work(ctx, s); err == nil {
			return
		}
	}
	if ctx.Err() == nil && !errors.Is(err, store.ErrLeaseLost) {
		w.health.complain(err)
		pause(ctx) // or a refusal that lasts would send the chunk round and round
	}
	// This goes on a little past a stop, so that the chunk need not wait for its lease to run out.
	releasing, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(handBackFor/2, cancel) })()
	_ = w.persist(releasing, s.lease.Release) // failing that, the sweeper reclaims it
}

func (w *Worker) work(ctx context.Context, s *slot) error {
	solving, stop := w.hold(ctx, s.lease)
	defer stop()
	took, err := w.solveAll(solving, s)
	if err != nil {
		return cmp.Or(context.Cause(solving), err)
	}
	if err := w.persist(ctx, s.lease.Commit); err != nil {
		return err
	}
	w.ledger.add(s.lease.Unsolved, took)
	return nil
}

// hold renews a lease until stop is called. The context ends if the lease is lost.
func (w *Worker) hold(ctx context.Context, lease *store.Lease) (held context.Context, stop func()) {
	held, cancel := context.WithCancelCause(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		every(held, renewEvery, func() {
			if err := lease.Renew(held); errors.Is(err, store.ErrLeaseLost) {
				cancel(err)
			}
		})
	}()
	return held, func() {
		cancel(nil)
		<-done
	}
}

// solveAll gives each unsolved job its outcome, and returns the time spent on each kind.
func (w *Worker) solveAll(ctx context.Context, s *slot) (map[string]time.Duration, error) {
	suspect, company := len(s.lease.Deaths) >= suspectAfter, w.company.RLocker()
	if suspect {
		company = &w.company
	}
	company.Lock()
	defer company.Unlock()

	s.solver.MaxStates = s.lease.MaxStates
	took, began, jobs := map[string]time.Duration{}, time.Now(), s.lease.Unsolved
	for i, job := range jobs {
		var err error
		if suspect {
			job.Outcome, err = w.solveSuspect(ctx, s, job)
		} else {
			job.Outcome, err = w.solve(ctx, &s.solver, &job.Job)
		}
		if err != nil {
			return nil, err
		}
		if kind := job.Puzzle.Kind; i+1 == len(jobs) || jobs[i+1].Puzzle.Kind != kind {
			now := time.Now()
			took[kindName(kind)] += now.Sub(began)
			began = now
		}
	}
	return took, nil
}

// solveSuspect solves a job of a chunk that keeps killing workers.
func (w *Worker) solveSuspect(ctx context.Context, s *slot, job *tasks.Result) (tasks.Outcome, error) {
	others := slices.DeleteFunc(slices.Clone(s.lease.Deaths), func(noted int) bool { return noted == job.ID.Number })
	if len(s.lease.Deaths)-len(others) >= guiltyAfter {
		w.log.Warn("a job keeps killing workers, and has failed", "job", job.ID.String())
		return tasks.Outcome{Status: tasks.Failed, Error: "workers keep crashing on this job; check their logs and memory limits"}, nil
	}
	if err := w.persist(ctx, func(ctx context.Context) error { return s.lease.Note(ctx, job.ID.Number) }); err != nil {
		return tasks.Outcome{}, err
	}
	return w.solve(ctx, &s.solver, &job.Job)
}

func kindName(kind *grid.Kind) string {
	if kind == nil {
		return ""
	}
	return kind.Name
}

// persist repeats a step for as long as Redis is away or full.
func (w *Worker) persist(ctx context.Context, step func(context.Context) error) error {
	return store.Persist(ctx, func() error { return step(ctx) }, w.health.passing)
}

func pause(ctx context.Context) {
	select {
	case <-time.After(store.Pause):
	case <-ctx.Done():
	}
}

// every calls step at each interval until the context ends.
func every(ctx context.Context, interval time.Duration, step func()) {
	for tick := time.Tick(interval); ; {
		select {
		case <-tick:
			step()
		case <-ctx.Done():
			return
		}
	}
}
