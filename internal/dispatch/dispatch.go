// Package dispatch gives workers their turns through asynq. All of puzzleq's use of asynq is here,
// apart from tasks.Delivery.Task, which is public API.
//
// A task only names a batch. It may arrive late, twice or never: the store decides who may solve
// which chunk, and a sweep sends another task for one that is lost. So nothing here has to be exact.
package dispatch

import (
	"strings"
	"sync"
	"time"

	"github.com/hibiken/asynq"

	"github.com/puzzleq/puzzleq/internal/redisconn"
	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

// workChannel carries the name of each queue that gets a task, so that idle workers need not poll for it.
const workChannel = "puzzleq:work"

// A class is the queues of one priority, or the front queue.
type class struct {
	weight int         // its share of the workers' time, while all have tasks
	start  store.Queue // the front class has none
	main   store.Queue
}

// classes are in the order in which they go when all else is equal.
var classes = []class{
	{weight: 27, main: store.FrontQueue},
	{weight: 9, start: store.StartQueue(tasks.High), main: store.MainQueue(tasks.High)},
	{weight: 3, start: store.StartQueue(tasks.Normal), main: store.MainQueue(tasks.Normal)},
	{weight: 1, start: store.StartQueue(tasks.Low), main: store.MainQueue(tasks.Low)},
}

func (c class) queues() []store.Queue {
	if c.start == "" {
		return []store.Queue{c.main}
	}
	return []store.Queue{c.start, c.main}
}

// weights are all the queues, each with the weight of its class.
var weights = func() map[store.Queue]int {
	all := map[store.Queue]int{}
	for _, class := range classes {
		for _, queue := range class.queues() {
			all[queue] = class.weight
		}
	}
	return all
}()

const namePrefix = "puzzleq-"

// nameOf returns the name by which asynq knows a queue.
func nameOf(queue store.Queue) string { return namePrefix + string(queue) }

func queueNamed(name string) store.Queue { return store.Queue(strings.TrimPrefix(name, namePrefix)) }

// Queues are the asynq queues in one Redis. They are safe for concurrent use.
type Queues struct {
	conn      *redisconn.Conn
	inspector *asynq.Inspector

	mu          sync.Mutex
	clients     map[string]*asynq.Client // by queue
	clientsMade time.Time
}

// New returns the queues that a connection leads to.
func New(conn *redisconn.Conn) *Queues {
	return &Queues{conn: conn, inspector: asynq.NewInspectorFromRedisClient(conn.Client)}
}

// TaskRemover returns a function that takes a ticket's task out of its queue. Each removal costs a round trip
// and a scan of the queue, so the function does nothing once a duration has passed. Workers drop the rest.
func (q *Queues) TaskRemover(duration time.Duration) func(store.Ticket) {
	deadline := time.Now().Add(duration)
	return func(ticket store.Ticket) {
		if time.Now().Before(deadline) {
			_ = q.inspector.DeleteTask(nameOf(ticket.Queue), ticket.TaskID()) // A worker may have it by now.
		}
	}
}
