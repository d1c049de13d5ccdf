// Package store keeps the state of batches and chunks in Redis. It owns puzzleq's keys.
// Whatever takes several commands and must be atomic is a step: one file in the folder lua.
//
// The store is the truth about a batch. A chunk is in exactly one of three states:
//
//	         append             claim             commit
//	input ----------> waiting ---------> leased ---------> finished
//	                   ^  ^                |                  |
//	                   |  +----------------+                  |
//	                   |   release, reclaim                   |
//	                   +--------------------------------------+
//	                                   reopen
//
// Each arrow is one step, and each step is safe to repeat, since a reply can be lost.
//
// The store knows nothing of asynq. A step that makes a chunk wait returns it as a
// WaitingChunk, and the caller has package dispatch send a task for it. If the caller dies
// before that, the chunk waits with no task. If a worker dies, its chunk stays leased.
// Reclaim, which workers call in their sweeps, finds both.
package store

import (
	"context"
	"time"

	"github.com/puzzleq/puzzleq/internal/redisconn"
	"github.com/puzzleq/puzzleq/tasks"
)

// A Store reads and changes the state in one Redis. It is safe for concurrent use.
type Store struct {
	conn *redisconn.Conn
}

// New returns the store that a connection leads to.
func New(conn *redisconn.Conn) *Store { return &Store{conn: conn} }

// A Ref names a batch. With an Epoch, it does not match a later batch of the same name.
type Ref struct {
	ID    string
	Epoch string // random, and fixed when the batch is created
}

// frontJobs is how many of a batch's first jobs go to the front queue, with the rest of their chunks.
const frontJobs = 16

// A WaitingChunk is a chunk that waits for a worker, and so needs a task.
type WaitingChunk struct {
	Delivery tasks.Delivery // the payload of the task
	Front    bool           // the task goes to the front queue, and not to that of the Priority
	Priority tasks.Priority
	Jobs     int // how many it has; only Reclaim and Purge say
}

// waitingChunkOf reads what waiting.describe returns in Lua.
func waitingChunkOf(batch string, f fields) WaitingChunk {
	return WaitingChunk{
		Delivery: tasks.Delivery{Batch: batch, Epoch: f["epoch"], First: f.int("first"), At: f.int64("since")},
		Front:    f.has("front"),
		Priority: tasks.Priority(f["priority"]),
		Jobs:     f.int("jobs"),
	}
}

// HeartbeatInterval is how often workers and submitters show that they are alive.
const HeartbeatInterval = time.Second

// OnChange calls notify with the ID of each batch that changes, or with "" when any may have,
// until the context ends. A notification can be lost, so a listener must also poll.
func (s *Store) OnChange(ctx context.Context, notify func(batch string)) {
	s.conn.Listen(ctx, changedChannel, notify)
}
