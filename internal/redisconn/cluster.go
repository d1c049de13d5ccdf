package redisconn

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"
)

const (
	// slotMapLifetime is how long a client that has no trouble uses a slot map. It bounds how long
	// a subscription stays with a failed master that gets no command.
	slotMapLifetime = 3 * time.Second
	// slowReply is how long a node may take before a client looks for another.
	slowReply = 300 * time.Millisecond
)

// A slotWatcher makes a cluster client follow a failover at once.
//
// Left alone, go-redis can take a minute to read the slot map again. It asks one node at a time, and waits for
// each that is frozen. It prefers CLUSTER SHARDS, where Redis 7.0 keeps a failed master. And it lets commands and
// subscriptions wait for that master long after it has been replaced. So a hook on each node, the nodeHook,
//
//   - has the map read again whenever a command fails or is slow,
//   - reads it with CLUSTER SLOTS, from another node if this one is slow, and
//   - breaks off all contact with its node once the map no longer lists that.
type slotWatcher struct {
	client *redis.ClusterClient
	seeds  []string // the URL's addresses

	mu     sync.Mutex
	listed map[string]bool      // the addresses in the last map
	nodes  map[string]*nodeHook // by address
}

// watchSlots must come before the client's first command.
func watchSlots(client *redis.ClusterClient) {
	w := &slotWatcher{client: client, seeds: slices.Clone(client.Options().Addrs), nodes: map[string]*nodeHook{}}
	client.OnNewNode(func(node *redis.Client) {
		hook := newNodeHook(w, node.Options())
		node.AddHook(hook)
		w.mu.Lock()
		defer w.mu.Unlock()
		w.nodes[hook.address] = hook
		hook.noteListed(w.listed[hook.announced])
	})
}

// reload has go-redis read the slot map in the background. Calls that come close together share one reading.
func (w *slotWatcher) reload() { w.client.ReloadState(context.Background()) }

// A slotsReply is one node's answer to CLUSTER SLOTS.
type slotsReply struct {
	slots []redis.ClusterSlot
	err   error
}

// readSlots returns the reply of the node at an address, which it gets from ask. For as long as that has not
// come, it asks one more node after each slowReply, and returns the first map that any of them gives.
func (w *slotWatcher) readSlots(ctx context.Context, address string, ask func() slotsReply) slotsReply {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	own := make(chan slotsReply, 1)
	go func() { own <- ask() }()

	untried := w.addressesBeside(address)
	others := make(chan slotsReply, len(untried))
	for {
		select {
		case reply := <-own:
			return reply
		case reply := <-others:
			if reply.err == nil {
				return reply
			}
		case <-time.After(slowReply):
		}
		if len(untried) > 0 {
			next := untried[0]
			untried = untried[1:]
			go func() { others <- w.askOnNewConnection(ctx, next) }()
		}
	}
}

// addressesBeside returns all other known addresses, in a random order.
func (w *slotWatcher) addressesBeside(address string) []string {
	w.mu.Lock()
	all := slices.AppendSeq(slices.Clone(w.seeds), maps.Keys(w.listed))
	w.mu.Unlock()
	slices.Sort(all)
	others := slices.DeleteFunc(slices.Compact(all), func(other string) bool { return other == address })
	rand.Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
	return others
}

// askOnNewConnection can ask a node for which go-redis has no client yet.
func (w *slotWatcher) askOnNewConnection(ctx context.Context, address string) slotsReply {
	o := w.client.Options()
	node := redis.NewClient(&redis.Options{
		Addr:          address,
		Username:      o.Username,
		Password:      o.Password,
		TLSConfig:     o.TLSConfig,
		Protocol:      o.Protocol,
		DialTimeout:   o.DialTimeout,
		DialerRetries: dialRetries,
		MaxRetries:    -1,

		DisableIdentity:          true,
		PipelinePoolSize:         noPipelinePool,
		MaintNotificationsConfig: &maintnotifications.Config{Mode: maintnotifications.ModeDisabled},
	})
	context.AfterFunc(ctx, func() { _ = node.Close() })
	return askForSlots(ctx, node.Process)
}

func askForSlots(ctx context.Context, send redis.ProcessHook) slotsReply {
	cmd := redis.NewClusterSlotsCmd(ctx, "cluster", "slots")
	err := send(ctx, cmd)
	return slotsReply{slots: cmd.Val(), err: err}
}

// noteSlots tells each node's hook whether a new map lists it.
func (w *slotWatcher) noteSlots(slots []redis.ClusterSlot) {
	listed := map[string]bool{}
	for _, slot := range slots {
		for _, node := range slot.Nodes {
			listed[node.Addr] = true
		}
	}
	if len(listed) == 0 {
		return // The node that answered is not part of a cluster yet.
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.listed = listed
	for _, node := range w.nodes {
		node.noteListed(listed[node.announced])
	}
}
