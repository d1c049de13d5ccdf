// Package producer is the Go client of puzzleq. It submits batches, follows
// them, reads their results and controls them.
//
// Errors match those of package tasks, such as tasks.ErrNotFound, with errors.Is.
package producer

import (
	"context"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/puzzleq/puzzleq/internal/dispatch"
	"github.com/puzzleq/puzzleq/internal/redisconn"
	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

// A Client is a connection to puzzleq's Redis. It is safe for concurrent use,
// and any number of its waiters share a few connections.
type Client struct {
	conn   *redisconn.Conn
	store  *store.Store
	queues *dispatch.Queues

	unstored *semaphore.Weighted // of maxUnstoredBytes

	open       context.Context // ends at Close
	markClosed context.CancelFunc
	background sync.WaitGroup // the pollers, and the subscription that wakes them
	listen     sync.Once

	mu      sync.Mutex
	pollers map[string]*poller // by batch

	listening sync.Mutex
	listeners map[string]map[*listener]bool // by batch

	movingAt atomic.Int64 // when nothing was last seen to stall the system, in Unix nanoseconds
}

// Connect returns a client once Redis has answered, or fails within seconds.
func Connect(ctx context.Context, redis tasks.Redis) (*Client, error) {
	conn, err := redisconn.Open(ctx, redis)
	if err != nil {
		return nil, err
	}
	open, markClosed := context.WithCancel(context.WithoutCancel(ctx))
	return &Client{
		conn:       conn,
		store:      store.New(conn),
		queues:     dispatch.New(conn),
		unstored:   semaphore.NewWeighted(maxUnstoredBytes),
		open:       open,
		markClosed: markClosed,
		pollers:    map[string]*poller{},
		listeners:  map[string]map[*listener]bool{},
	}, nil
}

// Close ends all waiting and closes the connections. Batches go on running.
func (c *Client) Close() error {
	// With the lock held, no poller can start between this and the Wait below.
	c.mu.Lock()
	c.markClosed()
	c.mu.Unlock()

	err := c.conn.Close()
	c.background.Wait()
	return err
}

// Ping checks that Redis answers.
func (c *Client) Ping(ctx context.Context) error { return c.conn.Ping(ctx) }

// Ready is like Ping, but also fails with tasks.ErrReadOnly if Redis refuses all writes,
// and with tasks.ErrRefused if it refuses this user something that a submit needs.
func (c *Client) Ready(ctx context.Context) error {
	if err := c.store.CheckReady(ctx); err != nil {
		return err
	}
	return c.conn.RecheckWritable(ctx)
}
