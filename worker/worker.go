// Package worker solves the chunks of the batches that asynq names, and shares
// in recovering lost ones and expiring old batches.
package worker

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/dispatch"
	"github.com/puzzleq/puzzleq/internal/redisconn"
	"github.com/puzzleq/puzzleq/internal/repeat"
	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// A worker stops in three stages. Together they are inside the ten seconds that Docker allows.
const (
	finishTimeout  = 4 * time.Second // to finish the chunks that it holds
	releaseTimeout = 2 * time.Second // to release those that it could not finish
	leaveTimeout   = time.Second     // to send a last heartbeat, and take itself off the list
	stopTimeout    = finishTimeout + releaseTimeout + leaveTimeout
)

// Options configure a worker. The zero value of each is its default.
type Options struct {
	Redis       tasks.Redis
	Concurrency int // jobs solved at once; by default, one per usable core
	Logger      *slog.Logger
}

// A Worker is one process's share of the solving.
type Worker struct {
	conn     *redisconn.Conn
	store    *store.Store
	queues   *dispatch.Queues
	log      *slog.Logger
	identity tasks.Worker
	kinds    []string // the names of those that it can solve
	solve    solveFunc

	solvers     *solverPool
	buffers     *bufferPool
	ends        *endAnnouncer
	liveWorkers atomic.Int64 // as of the last heartbeat

	// A chunk that must run alone holds this for writing, and any other holds it for reading.
	solving sync.RWMutex

	overruns overruns
	health   health
	work     workCounter
	reporter reporter
}

// New connects to Redis, or fails within seconds. Run must follow.
func New(ctx context.Context, opts Options) (*Worker, error) {
	if opts.Concurrency < 0 {
		return nil, fmt.Errorf("%w concurrency %d: it cannot be negative", tasks.ErrInvalid, opts.Concurrency)
	}
	conn, err := redisconn.Open(ctx, opts.Redis)
	if err != nil {
		return nil, err
	}
	if err := conn.CheckWorkable(ctx); err != nil {
		_ = conn.Close()
		return nil, err
	}
	if _, err := conn.CheckMemory(ctx); err != nil {
		_ = conn.Close()
		return nil, err
	}

	concurrency := cmp.Or(opts.Concurrency, runtime.GOMAXPROCS(0))
	log := cmp.Or(opts.Logger, slog.Default())
	sharedStore := store.New(conn)
	w := &Worker{
		conn:     conn,
		store:    sharedStore,
		queues:   dispatch.New(conn),
		log:      log,
		identity: newIdentity(concurrency),
		kinds:    solver.KindNames(),
		solve:    chunk.Solve,
		solvers:  newSolverPool(),
		buffers:  newBufferPool(chunksPerSlot * concurrency),
		ends:     newEndAnnouncer(sharedStore),
		health:   health{log: log},
	}
	w.sendHeartbeat(ctx) // The worker counts as alive from the moment that New returns.
	return w, nil
}

func newIdentity(concurrency int) tasks.Worker {
	const idLength = 10
	host, _ := os.Hostname() // It is only a label.
	return tasks.Worker{
		ID:          strings.ToLower(rand.Text()[:idLength]),
		Host:        host,
		PID:         os.Getpid(),
		StartedAt:   time.Now().UTC().Truncate(time.Millisecond),
		Concurrency: concurrency,
	}
}

// Run solves chunks until the context ends, and waits out any trouble with
// Redis. Then it finishes the chunks in hand or hands them back, and returns
// within seven seconds, even if Redis does not answer. A worker runs only once.
func (w *Worker) Run(ctx context.Context) error {
	// The end of ctx stops the taking of tasks. The work in hand goes on under this context.
	workCtx, stopWorking := repeat.WithGracePeriod(ctx, finishTimeout)
	defer stopWorking()

	receiver, err := w.queues.StartReceiver(ctx, dispatch.ReceiverParams{
		Handle:      func(ticket store.Ticket, freeSlot func()) bool { return w.takeTurn(workCtx, ticket, freeSlot) },
		Slots:       w.identity.Concurrency,
		MaxHandlers: chunksPerSlot * w.identity.Concurrency,
		StopTimeout: finishTimeout + releaseTimeout,
		OnError:     w.health.noteError,
		Logger:      w.log,
	})
	if err != nil {
		return err
	}
	var background sync.WaitGroup
	sweepRequests := make(chan struct{}, 1)
	background.Go(func() { w.runHeartbeats(workCtx, sweepRequests) })
	background.Go(func() { w.runSweeps(workCtx, sweepRequests) })
	background.Go(func() { w.ends.run(workCtx) })
	background.Go(func() { w.solvers.runTrims(workCtx) })
	w.log.Info("worker started", "id", w.identity.ID, "concurrency", w.identity.Concurrency)

	<-ctx.Done()
	w.log.Info("worker stopping")
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		receiver.Stop()
		stopWorking()
		background.Wait()
		w.leave(ctx)
		_ = w.conn.Close()
	}()
	select {
	case <-stopped:
	case <-time.After(stopTimeout):
	}
	w.log.Info("worker stopped", "jobs", w.work.finishedJobs())
	return nil
}

// Healthy returns the trouble that keeps the worker from Redis, if there is any.
func (w *Worker) Healthy() error { return w.health.lastHeartbeatError() }

// Totals returns the work that this worker has done.
func (w *Worker) Totals() tasks.Totals { return w.work.totals() }
