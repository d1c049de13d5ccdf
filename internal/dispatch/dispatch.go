// Package dispatch delivers chunks to workers through asynq. All of puzzleq's use of asynq is here,
// apart from tasks.Delivery.Task, which is public API.
//
// A task only names a chunk. It may arrive late, twice or never: the store decides who may solve
// the chunk, and a sweep sends another task for one that is lost. So nothing here has to be exact.
package dispatch

import (
	"context"
	"errors"
	"time"

	"github.com/hibiken/asynq"

	"github.com/puzzleq/puzzleq/internal/redisconn"
	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

// workChannel carries the name of each queue that gets a task, so that idle workers need not poll for it.
const workChannel = "puzzleq:work"

// queueWeights returns the queues, each with its share of the dequeues while all have tasks.
func queueWeights() map[string]int {
	return map[string]int{
		tasks.FrontQueue:     48,
		tasks.High.Queue():   9,
		tasks.Normal.Queue(): 3,
		tasks.Low.Queue():    1,
	}
}

func queueOf(chunk store.WaitingChunk) string {
	if chunk.Front {
		return tasks.FrontQueue
	}
	return chunk.Priority.Queue()
}

// Queues are the asynq queues in one Redis. They are safe for concurrent use.
type Queues struct {
	conn      *redisconn.Conn
	inspector *asynq.Inspector
}

// New returns the queues that a connection leads to.
func New(conn *redisconn.Conn) *Queues {
	return &Queues{conn: conn, inspector: asynq.NewInspectorFromRedisClient(conn.Client)}
}

// Send enqueues a task for each chunk. Sending the same chunks again does no harm.
func (q *Queues) Send(ctx context.Context, chunks []store.WaitingChunk) error {
	if len(chunks) == 0 {
		return nil
	}
	return q.NewSender().Send(ctx, chunks)
}

// A Sender saves a round trip for each Send after its first. It is safe for concurrent use.
//
// Keep one no longer than a submit. It registers each queue with asynq only once, so it
// would not do so again after Redis had lost its data, and a Survey would miss that queue.
type Sender struct {
	conn   *redisconn.Conn
	client *asynq.Client
}

// NewSender returns a Sender for one run of sends.
func (q *Queues) NewSender() *Sender {
	return &Sender{conn: q.conn, client: asynq.NewClientFromRedisClient(q.conn.Client)}
}

// Send is like Queues.Send.
func (s *Sender) Send(ctx context.Context, chunks []store.WaitingChunk) error {
	for _, chunk := range chunks {
		if err := s.send(ctx, chunk); err != nil {
			return s.conn.Explain(ctx, err)
		}
	}
	return nil
}

func (s *Sender) send(ctx context.Context, chunk store.WaitingChunk) error {
	queue := queueOf(chunk)
	_, err := s.client.EnqueueContext(ctx, chunk.Delivery.Task(), asynq.Queue(queue))
	alreadySent := errors.Is(err, asynq.ErrTaskIDConflict)
	if err != nil && !alreadySent {
		return err
	}
	return s.conn.Client.Publish(ctx, workChannel, queue).Err()
}

// removeFor bounds the time spent on the tasks of one deleted batch, since each costs a scan of its queue.
const removeFor = 5 * time.Second

// TaskRemover returns a function that takes a chunk's task out of its queue, for the deletion of one batch.
// The function does nothing after the first few seconds. Workers drop any tasks that are left.
func (q *Queues) TaskRemover() func(store.WaitingChunk) {
	deadline := time.Now().Add(removeFor)
	return func(chunk store.WaitingChunk) {
		if time.Now().Before(deadline) {
			_ = q.inspector.DeleteTask(queueOf(chunk), chunk.Delivery.TaskID()) // A worker may have it by now.
		}
	}
}
