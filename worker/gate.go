package worker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/store"
)

// idlePoll is how often an idle worker looks for tasks that it was not told of.
const idlePoll = time.Second

// A gate is a hook on asynq's own Redis client, and cures four of its habits.
//
//   - It finds work only by polling. The gate holds it once it has found every
//     queue empty, until a producer announces a task: so it is both prompt and idle.
//   - It takes a task whenever a handler is free. The gate holds it until a solver
//     is free too, so that no chunk waits here that another worker could take.
//   - It polls without a pause when Redis refuses, which takes most of a core.
//   - It repeats a failed acknowledgement under a context that has already ended.
type gate struct {
	ctx         context.Context
	worker      *Worker
	work, begun chan struct{}

	// asynq dequeues from one goroutine, which alone uses these.
	queues, empty int  // how many there are, and how many in a row were empty
	dequeued      bool // the last attempt gave a task
}

func newGate(ctx context.Context, w *Worker) *gate {
	return &gate{ctx: ctx, worker: w, work: make(chan struct{}, 1), begun: make(chan struct{}, 1), queues: len(store.Queues())}
}

func (g *gate) announce()     { nudge(g.work) }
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

// hold returns when a dequeue is worth trying.
func (g *gate) hold() {
	if g.empty == g.queues {
		g.empty = 0
		g.await(g.work)
	}
	if g.dequeued {
		g.await(g.begun) // until then, the solver that its handler takes still looks idle
		select {
		case idle := <-g.worker.solvers:
			g.worker.solvers <- idle
		case <-g.ctx.Done():
		}
	}
}

func (g *gate) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		if !isDequeue(cmd) {
			return next(context.WithoutCancel(ctx), cmd)
		}
		if g.hold(); g.ctx.Err() != nil {
			return redis.Nil
		}
		err := next(ctx, cmd)
		switch g.dequeued = err == nil; {
		case err == nil:
			g.empty = 0
		case errors.Is(err, redis.Nil):
			g.empty++
		case !redis.HasErrorPrefix(err, "NOSCRIPT"):
			if err := g.worker.store.Explain(ctx, err); !g.worker.health.passing(err) {
				g.worker.health.complain(err)
			}
			g.empty = 0
			pause(g.ctx)
		}
		return err
	}
}

// isDequeue knows asynq's dequeue as the script whose first key is a pending list.
func isDequeue(cmd redis.Cmder) bool {
	const firstKey = 3
	if !strings.HasPrefix(cmd.Name(), "eval") || len(cmd.Args()) <= firstKey {
		return false
	}
	key, _ := cmd.Args()[firstKey].(string)
	return strings.HasSuffix(key, ":pending")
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
