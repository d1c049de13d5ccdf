//go:build unix

package e2e

import (
	"strings"
	"syscall"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

const (
	clusterMasters = 3
	clusterSlots   = 16384
)

// startCluster returns masters that hold equal ranges of the slots, in order.
func startCluster(t *testing.T) []*testbed.Redis {
	var nodes []*testbed.Redis
	for i := range clusterMasters {
		bus := testbed.FreePort(t)
		node := testbed.StartRedis(t, "--cluster-enabled", "yes", "--cluster-port", bus)
		first := i * clusterSlots / clusterMasters
		last := (i+1)*clusterSlots/clusterMasters - 1
		testbed.Must(t, node.Client.ClusterAddSlotsRange(t.Context(), first, last).Err())
		testbed.Must(t, node.Client.Do(t.Context(), "CLUSTER", "SET-CONFIG-EPOCH", i+1).Err())
		for _, other := range nodes {
			testbed.Must(t, other.Client.Do(t.Context(), "CLUSTER", "MEET", "127.0.0.1", node.Port, bus).Err())
		}
		nodes = append(nodes, node)
	}
	for _, node := range nodes {
		testbed.Eventually(t, "the cluster is up", func() bool {
			return strings.Contains(node.Client.ClusterInfo(t.Context()).Val(), "cluster_state:ok")
		})
	}
	return nodes
}

// A migration moves one slot between two masters.
type migration struct {
	t        *testing.T
	slot     int
	from, to *testbed.Redis
}

// newMigration plans to move the slot of a hash tag to the next master.
func newMigration(t *testing.T, nodes []*testbed.Redis, tag string) migration {
	slot, err := nodes[0].Client.ClusterKeySlot(t.Context(), tag).Result()
	testbed.Must(t, err)
	owner := int(slot) * clusterMasters / clusterSlots
	return migration{t: t, slot: int(slot), from: nodes[owner], to: nodes[(owner+1)%clusterMasters]}
}

func (m migration) begin() {
	m.setSlot(m.to, "IMPORTING", m.from)
	m.setSlot(m.from, "MIGRATING", m.to)
}

func (m migration) moveKey(key string) {
	testbed.Must(m.t, m.from.Client.Migrate(m.t.Context(), "127.0.0.1", m.to.Port, key, 0, testbed.Patience).Err())
}

func (m migration) finish() {
	for {
		keys, err := m.from.Client.ClusterGetKeysInSlot(m.t.Context(), m.slot, 100).Result()
		testbed.Must(m.t, err)
		if len(keys) == 0 {
			break
		}
		for _, key := range keys {
			m.moveKey(key)
		}
	}
	m.setSlot(m.to, "NODE", m.to)
	m.setSlot(m.from, "NODE", m.to)
}

func (m migration) setSlot(node *testbed.Redis, state string, other *testbed.Redis) {
	otherID := other.Client.ClusterMyID(m.t.Context()).Val()
	testbed.Must(m.t, node.Client.Do(m.t.Context(), "CLUSTER", "SETSLOT", m.slot, state, otherID).Err())
}

func TestCluster(t *testing.T) {
	t.Parallel()
	t.Run("keys", func(t *testing.T) { testCluster(t, false) })
	t.Run("no keys", func(t *testing.T) { testCluster(t, true) })
}

func testCluster(t *testing.T, noKeys bool) {
	t.Parallel()
	nodes := startCluster(t)
	config := tasks.Redis{URL: "redis+cluster://" + nodes[0].Addr}
	cluster := redis.NewClusterClient(&redis.ClusterOptions{Addrs: []string{nodes[0].Addr}})
	defer cluster.Close()
	u := newUser(t, config.URL)
	u.noKeys = noKeys
	u.exercise()
	for _, batch := range []string{"b", "other"} {
		if left := batchKeys(t, batch, nodes); len(left) > 0 {
			t.Errorf("delete left %d keys, such as %s", len(left), left[0])
		}
	}

	// The slot of the batch's own keys moves in two steps, while a worker holds a lease.
	move := newMigration(t, nodes, "b")
	want := u.busyBoards()
	worker := u.worker()
	u.midChunk(move.from, worker)
	waiter := u.start("results", "b", "--wait", "--json").says("no worker")
	move.begin()
	move.moveKey("puzzleq:batch:{b}:counts") // Every step needs this key and the record, which are now apart.
	worker.signal(syscall.SIGCONT)
	waiter.says("cannot reach Redis")
	move.finish()

	waiter.exits(0).prints(want)
	u.whole(config, cluster, want)
	jobs := strings.Count(want, "\n")
	for _, node := range nodes {
		keys := node.Client.Keys(t.Context(), "puzzleq:result:b:*").Val()
		if !noKeys && len(keys) < jobs/4 {
			t.Errorf("a master has only %d of the %d result keys", len(keys), jobs)
		}
	}
}
