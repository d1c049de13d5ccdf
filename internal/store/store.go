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
// One more step, split, cuts a leased chunk into leased and waiting ones.
//
// The store knows nothing of asynq. A step that leaves chunks waiting may return
// Tickets, and the caller has package dispatch send a task for each. If the caller dies
// before that, the ticket has no task. If a worker dies, its chunk stays leased.
// Reclaim, which workers call in their sweeps, finds both.
package store

import (
	"context"
	"sync"
	"time"

	"github.com/puzzleq/puzzleq/internal/redisconn"
)

// Format is the version of what this release stores for a new batch. It reads every earlier one as it is.
// Format 2 added tickets, chunks that are cut by time, and batches without result keys.
const Format = 2

// A Store reads and changes the state in one Redis. It is safe for concurrent use.
type Store struct {
	conn      *redisconn.Conn
	comparing chan struct{} // holds a value for each of the comparisons under way

	mu        sync.Mutex
	sentSteps map[*script]bool // those whose text Redis has been sent
}

// New returns the store that a connection leads to.
func New(conn *redisconn.Conn) *Store {
	return &Store{conn: conn, comparing: make(chan struct{}, maxComparisons), sentSteps: map[*script]bool{}}
}

// A Ref names a batch. With an Epoch, it does not match a later batch of the same name.
type Ref struct {
	ID    string
	Epoch string // random, and fixed when the batch is created
}

// HeartbeatInterval is how often workers and submitters show that they are alive.
const HeartbeatInterval = time.Second

// OnChange calls notify with the ID of each batch that changes, or with "" when any may have,
// until the context ends. A notification can be lost, so a listener must also poll.
func (s *Store) OnChange(ctx context.Context, notify func(batch string)) {
	_ = s.conn.Listen(ctx, changedChannel, notify) // If Redis refuses, the polls are enough.
}
