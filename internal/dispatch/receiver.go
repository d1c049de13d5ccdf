package dispatch

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/repeat"
	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

// ReceiverParams say what a Receiver does with the tasks that it takes.
type ReceiverParams struct {
	// Handle gets each task's ticket, and holds a slot until it calls freeSlot or returns.
	// The task is finished when Handle returns, whatever became of its batch.
	// It reports whether all that it did was to send the task again, for another worker.
	Handle func(ticket store.Ticket, freeSlot func()) (putBack bool)

	// Slots is the number of slots. A task is taken only while one is free, so
	// that none waits here that another worker could have taken.
	Slots int
	// MaxHandlers bounds all calls of Handle under way, with or without a slot.
	MaxHandlers int

	// StopTimeout is how long Stop waits for the calls of Handle.
	StopTimeout time.Duration
	// OnError is told of each failure to take a task.
	OnError func(error)
	Logger  *slog.Logger
}

// A Receiver takes tasks from the queues for one worker. It is an asynq server, with a pollHook on its client.
type Receiver struct {
	params     ReceiverParams
	client     redis.UniversalClient
	server     *asynq.Server
	slots      *slots
	candidates *candidates
	putBacks   putBacks

	listening  sync.WaitGroup
	stopTaking context.CancelFunc
}

// StartReceiver takes tasks until the context ends or Stop is called. Stop must follow in either case.
func (q *Queues) StartReceiver(ctx context.Context, params ReceiverParams) (*Receiver, error) {
	return q.startReceiver(ctx, params, asynqPendingKey)
}

// startReceiver lets a test give a pendingKey that asynq does not use.
func (q *Queues) startReceiver(ctx context.Context, params ReceiverParams, pendingKey keyFunc) (*Receiver, error) {
	client, err := q.conn.NewClient()
	if err != nil {
		return nil, err
	}
	ctx, stopTaking := context.WithCancel(ctx)
	r := &Receiver{
		params:     params,
		client:     client,
		slots:      newSlots(params.Slots),
		candidates: newCandidates(),
		stopTaking: stopTaking,
	}
	client.AddHook(&pollHook{
		taking:     ctx,
		queueByKey: queuesByKey(pendingKey),
		candidates: r.candidates,
		slots:      r.slots,
		newest:     newestTaker{client: q.conn.Client, tookLast: map[store.Queue]bool{}},
		log:        params.Logger,
		onError:    func(err error) { params.OnError(q.conn.Explain(context.Background(), err)) },
	})
	r.server = asynq.NewServerFromRedisClient(nonSubscriber{client}, serverConfig(params))
	if err := r.server.Start(asynq.HandlerFunc(r.handle)); err != nil {
		stopTaking()
		_ = client.Close()
		return nil, err
	}
	lookForTasks := func() { q.findCandidates(ctx, r.candidates) }
	onAnnouncement := func(name string) {
		if name == "" {
			lookForTasks()
		} else {
			r.candidates.add(queueNamed(name))
		}
	}
	r.listening.Go(func() {
		if err := q.conn.Listen(ctx, workChannel, onAnnouncement); err != nil && ctx.Err() == nil {
			params.Logger.Warn("cannot subscribe to "+workChannel+", so an idle worker finds new work up to "+
				idlePoll.String()+" later", "cause", err)
		}
	})
	r.listening.Go(func() { repeat.Every(ctx, idlePoll, lookForTasks) })
	return r, nil
}

// findCandidates adds the queues that have a task. It takes one round trip, where polling them would take one each.
func (q *Queues) findCandidates(ctx context.Context, found *candidates) {
	pipe := q.conn.Client.Pipeline()
	exists := map[store.Queue]*redis.IntCmd{}
	for queue := range weights {
		exists[queue] = pipe.Exists(ctx, asynqPendingKey(queue))
	}
	_, _ = pipe.Exec(ctx)
	for queue, reply := range exists {
		// The poll of a queue that cannot be read reports the trouble.
		if reply.Val() > 0 || reply.Err() != nil {
			found.add(queue)
		}
	}
}

func serverConfig(params ReceiverParams) asynq.Config {
	queues := map[string]int{}
	for queue, weight := range weights {
		queues[nameOf(queue)] = weight
	}
	return asynq.Config{
		Queues:          queues,
		Concurrency:     params.MaxHandlers,
		ShutdownTimeout: params.StopTimeout,
		Logger:          asynqLogger{log: params.Logger},
		LogLevel:        asynq.WarnLevel,

		// The hook does the waiting between polls.
		TaskCheckInterval: 100 * time.Microsecond,

		// asynq's own recovery only clears away the tasks of dead workers, and so it can be slow.
		DelayedTaskCheckInterval: time.Minute,
		JanitorInterval:          time.Hour,
		RetryDelayFunc:           func(int, error, *asynq.Task) time.Duration { return repeat.Jitter(time.Second) },
	}
}

// handle never fails a task. The store knows what became of the batch, and asynq need not.
func (r *Receiver) handle(ctx context.Context, task *asynq.Task) error {
	r.slots.take()
	queueName, _ := asynq.GetQueueName(ctx)
	ticket := store.Ticket{Queue: queueNamed(queueName)}
	endTurn := r.candidates.beginTurn(ticket.Queue)
	freeSlot := sync.OnceFunc(func() {
		endTurn()
		r.slots.free()
	})
	defer freeSlot()

	err := json.Unmarshal(task.Payload(), &ticket.Delivery)
	if err != nil || task.Type() != tasks.TypeChunk {
		r.params.OnError(fmt.Errorf("dropped a task of type %.40q that is not a chunk", task.Type()))
		return nil
	}
	putBack := r.params.Handle(ticket, freeSlot)
	if wentRound := r.putBacks.note(ticket, putBack); wentRound {
		r.candidates.skip(ticket.Queue, skipTime)
	}
	return nil
}

// Stop waits up to StopTimeout for the calls of Handle, and closes the Receiver's connections.
// It takes longer if Redis does not answer.
func (r *Receiver) Stop() {
	r.stopTaking()
	r.server.Shutdown()
	r.listening.Wait()
	_ = r.client.Close() // asynq panics if its client is closed before it has shut down.
}

// asynqLogger keeps asynq's lines for debugging. They repeat, for every loop and
// every attempt, the trouble that the worker reports once.
type asynqLogger struct{ log *slog.Logger }

func (l asynqLogger) Debug(args ...any) {
	line := fmt.Sprint(args...)
	isOfNonSubscriber := strings.HasPrefix(line, "cannot subscribe to cancelation channel")
	if !isOfNonSubscriber {
		l.log.Debug(line, "from", "asynq")
	}
}

func (l asynqLogger) Info(args ...any)  { l.Debug(args...) }
func (l asynqLogger) Warn(args ...any)  { l.Debug(args...) }
func (l asynqLogger) Error(args ...any) { l.Debug(args...) }
func (l asynqLogger) Fatal(args ...any) { l.log.Error(fmt.Sprint(args...), "from", "asynq") }
