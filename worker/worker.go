// Package worker solves the chunks that asynq delivers, and takes its turn at
// recovering lost ones and expiring old batches.
package worker

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/hibiken/asynq"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// A stop takes at most finishFor + handBackFor + leaveFor, which is inside the
// ten seconds that Docker allows.
const (
	finishFor   = 4 * time.Second
	handBackFor = 2 * time.Second
	leaveFor    = time.Second
)

// Options configure a worker. The zero value of each is its default.
type Options struct {
	Redis       tasks.Redis
	Concurrency int // chunks solved at once; by default, one per usable core
	Logger      *slog.Logger
}

// A Worker is one process's share of the solving.
type Worker struct {
	store    *store.Store
	log      *slog.Logger
	identity tasks.Worker
	solve    solveFunc

	gate    *gate
	solvers chan *solver.Solver // the idle ones
	leases  chan *store.Lease   // two for each solver: one being solved, and one being committed
	company sync.RWMutex        // held for writing by a chunk that must run alone
	health  health
	ledger  ledger
	unsent  *store.Report // the last heartbeat, if it failed
}

// New connects to Redis, or fails within seconds. Run must follow.
func New(ctx context.Context, opts Options) (*Worker, error) {
	if opts.Concurrency < 0 {
		return nil, fmt.Errorf("%w concurrency %d: it cannot be negative", tasks.ErrInvalid, opts.Concurrency)
	}
	s, err := store.Open(ctx, opts.Redis)
	if err != nil {
		return nil, err
	}
	if _, err := s.CheckMemory(ctx); err != nil {
		_ = s.Close()
		return nil, err
	}
	host, _ := os.Hostname() // only a label
	w := &Worker{store: s, log: cmp.Or(opts.Logger, slog.Default()), solve: chunk.Solve, identity: tasks.Worker{
		ID: tasks.NewBatchID(), Host: host, PID: os.Getpid(), StartedAt: time.Now().UTC().Truncate(time.Millisecond),
		Concurrency: cmp.Or(opts.Concurrency, runtime.GOMAXPROCS(0)),
	}}
	w.health.log = w.log
	w.solvers, w.leases = make(chan *solver.Solver, w.identity.Concurrency), make(chan *store.Lease, 2*w.identity.Concurrency)
	for range cap(w.solvers) {
		w.solvers <- new(solver.Solver)
	}
	for range cap(w.leases) {
		w.leases <- s.NewLease()
	}
	w.beat(ctx) // so that it counts as alive from the moment New returns
	return w, nil
}

// Run solves chunks until the context ends, and waits out any trouble with
// Redis. Then it finishes the chunks in hand or hands them back, and returns
// within seven seconds, even if Redis does not answer. A worker runs only once.
func (w *Worker) Run(ctx context.Context) error {
	working, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()

	client := w.store.NewClient()
	w.gate = newGate(ctx, w)
	client.AddHook(w.gate)
	server := asynq.NewServerFromRedisClient(client, asynq.Config{
		Concurrency:              cap(w.leases),
		Queues:                   store.Queues(),
		TaskCheckInterval:        2 * time.Millisecond, // the gate does the waiting
		DelayedTaskCheckInterval: time.Minute,
		JanitorInterval:          time.Hour,
		RetryDelayFunc:           func(int, error, *asynq.Task) time.Duration { return time.Second },
		ShutdownTimeout:          finishFor + handBackFor,
		Logger:                   asynqLogger{w.log},
		LogLevel:                 asynq.WarnLevel,
	})
	if err := server.Start(asynq.HandlerFunc(func(_ context.Context, task *asynq.Task) error {
		w.handle(working, task)
		return nil // whatever became of the chunk, the store knows, and asynq need not
	})); err != nil {
		return err
	}
	var upkeep sync.WaitGroup
	turns := make(chan struct{}, 1)
	upkeep.Go(func() { w.store.OnWork(working, w.gate.announce) })
	upkeep.Go(func() { store.Every(working, idlePoll, func() { w.gate.announce("") }) })
	upkeep.Go(func() { w.heartbeat(working, turns) })
	upkeep.Go(func() { w.sweepAtTurns(working, turns) })
	w.log.Info("worker started", "id", w.identity.ID, "concurrency", w.identity.Concurrency)

	<-ctx.Done()
	w.log.Info("worker stopping")
	defer time.AfterFunc(finishFor, abandon).Stop()
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		server.Shutdown()
		abandon()
		upkeep.Wait()
		w.leave(ctx)
		_, _ = client.Close(), w.store.Close() // only now: asynq panics if its client closes first
	}()
	select {
	case <-stopped:
	case <-time.After(finishFor + handBackFor + leaveFor):
	}
	w.log.Info("worker stopped", "jobs", w.ledger.finished())
	return nil
}

// Healthy returns the trouble that keeps the worker from Redis, if there is any.
func (w *Worker) Healthy() error { return w.health.unreachable() }

// Totals returns the work that this worker has done.
func (w *Worker) Totals() tasks.Totals { return w.ledger.totals() }
