package redisconn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/repeat"
)

// A nodeHook is the redis.Hook on the client of one node of a cluster. slotWatcher says what it is for.
type nodeHook struct {
	watcher   *slotWatcher
	address   string // the one that is dialed
	announced string // the one in the slot map, which differs if that is a loopback address

	mu        sync.Mutex
	wasListed bool // some slot map has listed the node
	dropped   bool // and the last one did not
	conns     map[net.Conn]bool
}

func newNodeHook(watcher *slotWatcher, node *redis.Options) *nodeHook {
	return &nodeHook{
		watcher:   watcher,
		address:   node.Addr,
		announced: cmp.Or(node.NodeAddress, node.Addr),
		conns:     map[net.Conn]bool{},
	}
}

func (h *nodeHook) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		if cmd, ok := cmd.(*redis.ClusterShardsCmd); ok {
			return h.readShards(ctx, cmd, next)
		}
		return h.reloadOnTrouble(func() error { return next(ctx, cmd) })
	}
}

func (h *nodeHook) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		return h.reloadOnTrouble(func() error { return next(ctx, cmds) })
	}
}

// readShards answers CLUSTER SHARDS from the reply to CLUSTER SLOTS.
func (h *nodeHook) readShards(ctx context.Context, cmd *redis.ClusterShardsCmd, send redis.ProcessHook) error {
	reply := h.watcher.readSlots(ctx, h.address, func() slotsReply { return askForSlots(ctx, send) })
	if reply.err != nil {
		return reply.err
	}
	h.watcher.noteSlots(reply.slots)
	cmd.SetVal(shardsOf(reply.slots))
	return nil
}

// shardsOf makes a shard of each range of slots. go-redis takes the same node in several shards as one.
func shardsOf(slots []redis.ClusterSlot) []redis.ClusterShard {
	shards := make([]redis.ClusterShard, len(slots))
	for i, slot := range slots {
		shards[i].Slots = []redis.SlotRange{{Start: int64(slot.Start), End: int64(slot.End)}}
		role := "master" // It comes first.
		for _, node := range slot.Nodes {
			host, portText, _ := net.SplitHostPort(node.Addr) // go-redis has joined them.
			port, _ := strconv.ParseInt(portText, 10, 64)
			member := redis.Node{ID: node.ID, Endpoint: host, Port: port, Role: role, Health: "online"}
			shards[i].Nodes = append(shards[i].Nodes, member)
			role = "replica"
		}
	}
	return shards
}

// reloadOnTrouble has the slot map read again while send is slow, and if it fails as it would in a failover.
func (h *nodeHook) reloadOnTrouble(send func() error) error {
	waiting, stopWaiting := context.WithCancel(context.Background())
	defer stopWaiting()
	slow := time.AfterFunc(slowReply, func() { repeat.Every(waiting, slowReply, h.watcher.reload) })
	defer slow.Stop()

	err := send()
	if err != nil && !isPermanent(err) {
		h.watcher.reload()
	}
	return err
}

// noteListed closes the connections of a node that has left the slot map. The commands
// and subscriptions that were waiting for it then fail, and go to its successor.
func (h *nodeHook) noteListed(isListed bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.dropped = h.wasListed && !isListed
	h.wasListed = h.wasListed || isListed
	if h.dropped {
		for conn := range h.conns {
			go func() { _ = conn.Close() }() // Under TLS this writes, which may block.
		}
		clear(h.conns)
	}
}

// DialHook keeps a list of the open connections. It makes none to a node
// that has left the slot map, because a frozen one would still accept them.
func (h *nodeHook) DialHook(dial redis.DialHook) redis.DialHook {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		if h.isDropped() {
			return nil, h.droppedError()
		}
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		h.mu.Lock()
		defer h.mu.Unlock()
		h.conns[conn] = true
		return keepSocket(&nodeConn{Conn: conn, hook: h}, conn), nil
	}
}

func (h *nodeHook) isDropped() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.dropped
}

// droppedError wraps io.EOF, so that go-redis tries the command again.
func (h *nodeHook) droppedError() error {
	return fmt.Errorf("the node at %s has failed or left the cluster: %w", h.address, io.EOF)
}

// A nodeConn leaves its hook's list when it is closed.
type nodeConn struct {
	net.Conn
	hook *nodeHook
}

func (c *nodeConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if errors.Is(err, net.ErrClosed) && c.hook.isDropped() {
		return n, c.hook.droppedError()
	}
	return n, err
}

func (c *nodeConn) Close() error {
	c.hook.mu.Lock()
	delete(c.hook.conns, c.Conn)
	c.hook.mu.Unlock()
	return c.Conn.Close()
}
