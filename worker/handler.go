package worker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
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

// handle takes a chunk from claim to commit, or gives it back.
func (w *Worker) handle(ctx context.Context, task *asynq.Task) {
	var delivery tasks.Delivery
	if err := json.Unmarshal(task.Payload(), &delivery); err != nil || task.Type() != tasks.TypeChunk {
		w.health.complain(fmt.Errorf("dropped a task of type %.40q that is not a chunk", task.Type()))
		return
	}
	lease, core := <-w.leases, <-w.solvers
	w.gate.handlerBegun()
	freeCore := sync.OnceFunc(func() { w.solvers <- core })
	defer func() { w.leases <- lease }()
	defer freeCore()

	lease.Aim(delivery)
	err := w.persist(ctx, lease.Claim)
	if errors.Is(err, store.ErrLeaseLost) {
		return // a repeated delivery, or one of a batch that has been stopped
	}
	if errors.Is(err, tasks.ErrUnreadable) {
		w.health.complain(err)
		return
	}
	if err == nil {
		if err = w.work(ctx, lease, core, freeCore); err == nil {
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
	_ = w.persist(releasing, lease.Release) // failing that, the sweeper reclaims it
}

// work solves a claimed chunk and commits it. The core is freed in between, so
// that it starts on the next chunk while Redis stores this one.
func (w *Worker) work(ctx context.Context, lease *store.Lease, core *solver.Solver, freeCore func()) error {
	solving, stop := w.hold(ctx, lease)
	defer stop()
	solve, company := w.solve, w.company.RLocker()
	if len(lease.Deaths) >= suspectAfter {
		solve, company = w.suspiciously(lease), &w.company
	}
	company.Lock()
	defer company.Unlock()

	core.MaxStates = lease.MaxStates
	took, err := solveAll(solving, solve, core, lease.Unsolved)
	if freeCore(); err != nil {
		return cmp.Or(context.Cause(solving), err)
	}
	if err := w.persist(ctx, lease.Commit); err != nil {
		return err
	}
	w.ledger.add(lease.Unsolved, took)
	return nil
}

// hold renews a lease until stop is called. The context ends if the lease is lost.
func (w *Worker) hold(ctx context.Context, lease *store.Lease) (held context.Context, stop func()) {
	held, cancel := context.WithCancelCause(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		store.Every(held, renewEvery, func() {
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

// A solveFunc is chunk.Solve, or stands around it.
type solveFunc func(context.Context, *solver.Solver, *tasks.Result) error

// solveAll gives each job its outcome, and returns the time spent on each kind.
func solveAll(ctx context.Context, solve solveFunc, core *solver.Solver, jobs []*tasks.Result) (map[string]time.Duration, error) {
	took, began := map[string]time.Duration{}, time.Now()
	for i, job := range jobs {
		if err := solve(ctx, core, job); err != nil {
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

// suspiciously solves the jobs of a chunk that keeps killing workers.
func (w *Worker) suspiciously(lease *store.Lease) solveFunc {
	deathsAt := map[int]int{}
	for _, noted := range lease.Deaths {
		deathsAt[int(noted)]++
	}
	return func(ctx context.Context, core *solver.Solver, job *tasks.Result) error {
		if deathsAt[job.ID.Number] >= guiltyAfter {
			w.log.Warn("a job keeps killing workers, and has failed", "job", job.ID.String())
			job.Outcome = tasks.Outcome{Status: tasks.Failed, Error: "workers keep crashing on this job; check their logs and memory limits"}
			return nil
		}
		if err := w.persist(ctx, func(ctx context.Context) error { return lease.Note(ctx, job.ID.Number) }); err != nil {
			return err
		}
		return w.solve(ctx, core, job)
	}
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
