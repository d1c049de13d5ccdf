package dispatch

import (
	"context"
	"errors"
	"time"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"github.com/puzzleq/puzzleq/internal/redisconn"
	"github.com/puzzleq/puzzleq/internal/store"
)

const (
	// maxSendsAtOnce is how many tasks one Send has on their way.
	maxSendsAtOnce = 8
	// clientLifetime is how long an asynq client is used. A client saves a round trip by registering its queue
	// only once. But if Redis then loses its data, a Survey misses that queue until a new client has sent to it.
	clientLifetime = time.Second
)

// Send enqueues a task for each ticket. Sending the same tickets again does no harm.
// It leaves out a queue whose slot is moving, however long that takes: a sweep replaces those tickets afterwards.
func (q *Queues) Send(ctx context.Context, tickets []store.Ticket) error {
	if len(tickets) == 1 {
		return q.send(ctx, tickets[0])
	}
	var sends errgroup.Group
	sends.SetLimit(maxSendsAtOnce)
	for _, ticket := range tickets {
		sends.Go(func() error { return q.send(ctx, ticket) })
	}
	return sends.Wait()
}

func (q *Queues) send(ctx context.Context, ticket store.Ticket) error {
	name := nameOf(ticket.Queue)
	_, err := q.clientFor(name).EnqueueContext(ctx, ticket.Task(), asynq.Queue(name))
	if errors.Is(err, asynq.ErrTaskIDConflict) {
		return nil // It was sent before.
	}
	err = q.conn.Explain(ctx, err)
	if errors.Is(err, redisconn.ErrSlotMoving) {
		return nil
	}
	return err
}

// clientFor returns an asynq client for the queue of a name.
func (q *Queues) clientFor(name string) *asynq.Client {
	q.mu.Lock()
	defer q.mu.Unlock()
	if time.Since(q.clientsMade) > clientLifetime {
		q.clients = map[string]*asynq.Client{}
		q.clientsMade = time.Now()
	}
	if q.clients[name] == nil {
		q.clients[name] = asynq.NewClientFromRedisClient(announcer{UniversalClient: q.conn.Client, queue: name})
	}
	return q.clients[name]
}

// An announcer is the Redis client of an asynq client. asynq enqueues a task
// with a script, and the announcer tells the workers of it in the same round trip.
type announcer struct {
	redis.UniversalClient
	queue string
}

func (a announcer) EvalSha(ctx context.Context, sha string, keys []string, args ...any) *redis.Cmd {
	return a.runAndAnnounce(ctx, func(c redis.Scripter) *redis.Cmd { return c.EvalSha(ctx, sha, keys, args...) })
}

func (a announcer) Eval(ctx context.Context, text string, keys []string, args ...any) *redis.Cmd {
	return a.runAndAnnounce(ctx, func(c redis.Scripter) *redis.Cmd { return c.Eval(ctx, text, keys, args...) })
}

// runAndAnnounce returns the script's reply. A worker finds a task within a second even if the announcement fails.
func (a announcer) runAndAnnounce(ctx context.Context, run func(redis.Scripter) *redis.Cmd) *redis.Cmd {
	if _, isCluster := a.UniversalClient.(*redis.ClusterClient); isCluster {
		// The two may go to different masters, where a pipeline would not keep their order.
		defer a.Publish(ctx, workChannel, a.queue)
		return run(a.UniversalClient)
	}
	pipe := a.Pipeline()
	reply := run(pipe)
	pipe.Publish(ctx, workChannel, a.queue)
	_, _ = pipe.Exec(ctx)
	return reply
}
