package dispatch

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/repeat"
	"github.com/puzzleq/puzzleq/internal/store"
)

const (
	// idlePoll is how often a worker looks at the queues, for tasks that it was not told of.
	idlePoll = time.Second

	// asynq polls as soon as it starts. If none of its first commands is
	// a dequeue that the hook recognises, then the hook never will.
	maxCommandsWithoutDequeue = 200
	// fallbackPause is then the wait before each command of an idle worker.
	fallbackPause = 100 * time.Millisecond
)

// A pollHook sits on the Redis client of an asynq server, and changes how that server polls.
//
// asynq has one loop that tries to dequeue from each queue in turn, and sleeps when all are empty. Alone, it is
// either slow to see a task or busy when there is none. The hook holds each dequeue until a slot is free and
// some queue may have a task, and it answers "empty" itself for all but the queue whose time has come. It also
// pauses after a failed dequeue, where asynq would use most of a core to try again at once.
//
// To tell a dequeue from other commands, the hook relies on asynq's private key names. A later asynq may
// change them. The hook then logs a warning, and only slows all commands down while the worker is idle.
type pollHook struct {
	taking     context.Context        // once it ends, every queue is reported as empty
	queueByKey map[string]store.Queue // the queue that a dequeue is for, by the first key of its script
	candidates *candidates
	slots      *slots
	newest     newestTaker
	log        *slog.Logger
	onError    func(error)

	gotTask       bool // the last dequeue gave a task; only asynq's one loop uses this
	recognised    atomic.Bool
	otherCommands atomic.Int64 // counted until a dequeue is recognised
}

// A keyFunc names one of a queue's keys.
type keyFunc func(queue store.Queue) string

// asynqPendingKey is asynq's private name for the list of a queue's tasks.
func asynqPendingKey(queue store.Queue) string { return "asynq:{" + nameOf(queue) + "}:pending" }

func queuesByKey(key keyFunc) map[string]store.Queue {
	queues := map[string]store.Queue{}
	for queue := range weights {
		queues[key(queue)] = queue
	}
	return queues
}

func (h *pollHook) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		queue, isDequeue := h.queueByKey[firstScriptKey(cmd)]
		if isDequeue {
			h.recognised.Store(true)
			return h.dequeue(queue, func() error { return next(ctx, cmd) })
		}
		if !h.recognised.Load() {
			h.fallBackIfNeeded()
		}
		// asynq repeats a failed acknowledgement under a context that has already ended.
		return next(context.WithoutCancel(ctx), cmd)
	}
}

// firstScriptKey returns "" for a command that is not a script.
func firstScriptKey(cmd redis.Cmder) string {
	const position = 3 // EVALSHA, the hash, the number of keys, the first key
	if !strings.HasPrefix(cmd.Name(), "eval") || len(cmd.Args()) <= position {
		return ""
	}
	key, _ := cmd.Args()[position].(string)
	return key
}

// dequeue calls send once that is worthwhile. To asynq, redis.Nil means that the queue is empty.
func (h *pollHook) dequeue(queue store.Queue, send func() error) error {
	if h.gotTask {
		h.gotTask = false
		h.slots.awaitFreeAfterDequeue(h.taking)
	}
	h.candidates.awaitAny(h.taking)
	wasNext := h.candidates.removeIfNext(queue)
	if !wasNext || h.taking.Err() != nil {
		return redis.Nil
	}

	h.newest.beforeDequeue(h.taking, queue)
	err := send()
	switch {
	case errors.Is(err, redis.Nil):
	case err == nil:
		h.gotTask = true
		h.candidates.add(queue)
	case redis.HasErrorPrefix(err, "NOSCRIPT"):
		h.candidates.add(queue) // go-redis sends the script's text next.
	case h.taking.Err() == nil:
		// The queue is left until the next look at them all, so that it does not hold up the others.
		h.onError(err)
		repeat.Pause(h.taking)
	}
	return err
}

// fallBackIfNeeded keeps asynq from polling at full speed if the hook cannot tell its dequeues.
func (h *pollHook) fallBackIfNeeded() {
	count := h.otherCommands.Add(1)
	if count < maxCommandsWithoutDequeue {
		return
	}
	if count == maxCommandsWithoutDequeue {
		h.log.Warn("this version of asynq has key names that puzzleq does not know;" +
			" the worker will poll for tasks, and may start each a little later")
	}
	if !h.slots.takenWithin(fallbackPause) {
		repeat.Sleep(h.taking, fallbackPause)
	}
}

func (*pollHook) DialHook(next redis.DialHook) redis.DialHook { return next }

func (*pollHook) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}
