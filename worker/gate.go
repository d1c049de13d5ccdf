package worker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/store"
)

// idlePoll is how often a worker looks in an empty queue for tasks that it was not told of.
const idlePoll = time.Second

// A gate is a hook on asynq's own Redis client, and cures four of its habits.
//
//   - It finds work only by polling every queue. The gate answers for those that are
//     known to be empty, and holds it while all are: so it is both prompt and idle.
//   - It takes a task whenever a handler is free. The gate holds it until a solver
//     is free too, so that no chunk waits here that another worker could take.
//   - It polls without a pause when Redis refuses, which takes most of a core.
//   - It repeats a failed acknowledgement under a context that has already ended.
type gate struct {
	ctx         context.Context
	worker      *Worker
	work, begun chan struct{}
	dequeued    bool // the last attempt gave a task; asynq dequeues from one goroutine

	mu       sync.Mutex
	promised map[string]bool // the queues that may have a task
}

func newGate(ctx context.Context, w *Worker) *gate {
	g := &gate{ctx: ctx, worker: w, work: make(chan struct{}, 1), begun: make(chan struct{}, 1), promised: map[string]bool{}}
	g.announce("")
	return g
}

// announce says that a queue may have a task, or with "" that any may.
func (g *gate) announce(queue string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for known := range store.Queues() {
		if queue == "" || queue == known {
			g.promised[known] = true
		}
	}
	nudge(g.work)
}

// take uses up a queue's promise before it is polled, so that one made meanwhile is kept.
func (g *gate) take(queue string) (promised, idle bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	promised, idle = g.promised[queue], len(g.promised) == 0
	delete(g.promised, queue)
	return promised, idle
}

func (g *gate) handlerBegun() { nudge(g.begun) }

func nudge(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

func (g *gate) await(signal <-chan struct{}) {
	select {
	case <-signal:
	case <-time.After(idlePoll):
	case <-g.ctx.Done():
	}
}

// admit returns once a solver is free, and reports whether the queue is worth a poll.
func (g *gate) admit(queue string) bool {
	if g.dequeued {
		g.dequeued = false
		g.await(g.begun) // until then, the solver that its handler takes still looks idle
		select {
		case idle := <-g.worker.solvers:
			g.worker.solvers <- idle
		case <-g.ctx.Done():
		}
	}
	promised, idle := g.take(queue)
	if idle {
		g.await(g.work)
		promised, _ = g.take(queue)
	}
	return promised && g.ctx.Err() == nil
}

func (g *gate) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		queue, isDequeue := dequeuedFrom(cmd)
		if !isDequeue {
			return next(context.WithoutCancel(ctx), cmd)
		}
		if !g.admit(queue) {
			return redis.Nil
		}
		err := next(ctx, cmd)
		if errors.Is(err, redis.Nil) {
			return err
		}
		g.announce(queue)
		if g.dequeued = err == nil; !g.dequeued && !redis.HasErrorPrefix(err, "NOSCRIPT") {
			if err := g.worker.store.Explain(ctx, err); !g.worker.health.passing(err) {
				g.worker.health.complain(err)
			}
			pause(g.ctx)
		}
		return err
	}
}

// dequeuedFrom knows asynq's dequeue as the script whose first key is a pending list.
func dequeuedFrom(cmd redis.Cmder) (queue string, ok bool) {
	const firstKey = 3
	if !strings.HasPrefix(cmd.Name(), "eval") || len(cmd.Args()) <= firstKey {
		return "", false
	}
	key, _ := cmd.Args()[firstKey].(string)
	return strings.CutSuffix(strings.TrimPrefix(key, "asynq:{"), "}:pending")
}

func (*gate) DialHook(next redis.DialHook) redis.DialHook { return next }

func (*gate) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

// asynqLogger keeps asynq's lines for debugging. They repeat, for every loop and
// every attempt, the trouble that the worker reports once.
type asynqLogger struct{ log *slog.Logger }

func (l asynqLogger) Debug(args ...any) { l.log.Debug(fmt.Sprint(args...), "from", "asynq") }
func (l asynqLogger) Info(args ...any)  { l.Debug(args...) }
func (l asynqLogger) Warn(args ...any)  { l.Debug(args...) }
func (l asynqLogger) Error(args ...any) { l.Debug(args...) }
func (l asynqLogger) Fatal(args ...any) { l.log.Error(fmt.Sprint(args...), "from", "asynq") }
