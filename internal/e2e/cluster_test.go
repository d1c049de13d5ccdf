//go:build unix

package e2e

import (
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

const (
	clusterMasters = 3
	clusterSlots   = 16384
)

// startCluster returns masters that hold equal ranges of the slots, in order.
func startCluster(t *testing.T) []*testbed.Redis { return startClusterNodes(t, clusterMasters) }

// startClusterNodes is like startCluster, with further arguments. Nodes beyond clusterMasters hold no slots.
func startClusterNodes(t *testing.T, count int, args ...string) []*testbed.Redis {
	var nodes []*testbed.Redis
	for i := range count {
		bus := testbed.FreePort(t)
		node := testbed.StartRedis(t, append([]string{"--cluster-enabled", "yes", "--cluster-port", bus}, args...)...)
		if i < clusterMasters {
			testbed.Must(t, node.Client.ClusterAddSlotsRange(t.Context(), firstSlot(i), firstSlot(i+1)-1).Err())
		}
		testbed.Must(t, node.Client.Do(t.Context(), "CLUSTER", "SET-CONFIG-EPOCH", i+1).Err())
		for _, other := range nodes {
			testbed.Must(t, other.Client.Do(t.Context(), "CLUSTER", "MEET", "127.0.0.1", node.Port, bus).Err())
		}
		nodes = append(nodes, node)
	}
	awaitClusterUp(t, nodes)
	return nodes
}

func awaitClusterUp(t *testing.T, nodes []*testbed.Redis) {
	for _, node := range nodes {
		testbed.Eventually(t, "the cluster is up", func() bool {
			return strings.Contains(node.Client.ClusterInfo(t.Context()).Val(), "cluster_state:ok")
		})
	}
}

func firstSlot(master int) int { return master * clusterSlots / clusterMasters }

func masterOfSlot(slot int) int {
	master := 0
	for firstSlot(master+1) <= slot {
		master++
	}
	return master
}

func keySlot(t *testing.T, node *testbed.Redis, key string) int {
	slot, err := node.Client.ClusterKeySlot(t.Context(), key).Result()
	testbed.Must(t, err)
	return int(slot)
}

// A migration moves one slot between two masters.
type migration struct {
	t        *testing.T
	slot     int
	from, to *testbed.Redis
}

// newMigration plans to move the slot of a hash tag to the next master.
func newMigration(t *testing.T, nodes []*testbed.Redis, tag string) migration {
	slot := keySlot(t, nodes[0], tag)
	owner := masterOfSlot(slot)
	return migration{t: t, slot: slot, from: nodes[owner], to: nodes[(owner+1)%clusterMasters]}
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

// TestQueueSlotMoves moves the slot of each of a batch's queues, and stops halfway.
func TestQueueSlotMoves(t *testing.T) {
	t.Parallel()
	nodes := startCluster(t)
	u := newUser(t, clusterURL(nodes[0]))
	want := u.busyBoards()
	u.submit()
	u.want(0, "submit", "--batch", "brief", "--priority", "low", "--retention", "1s", "boards.txt")
	u.want(0, "cancel", "brief")

	var moves []migration
	for _, queue := range []string{"puzzleq-normal-start", "puzzleq-normal"} {
		move := newMigration(t, nodes, queue)
		move.begin()
		// The list of the queue's tasks stays behind, and a script that follows it finds the task gone.
		move.moveKey(move.from.Client.Keys(t.Context(), "asynq:{"+queue+"}:t:*").Val()[0])
		moves = append(moves, move)
	}
	u.want(0, "status")
	u.want(0, "submit", "--batch", "late", "boards.txt")
	worker := u.worker().says("a batch has expired").says("a slot is moving") // The first takes a sweep.
	for _, move := range moves {
		move.finish()
	}

	u.want(0, "results", "b", "--wait", "--json").prints(want)
	u.want(0, "results", "late", "--wait", "--json").prints(renameBatch(want, "b", "late"))
	if log := worker.err.String(); strings.Contains(log, "ERROR") || strings.Contains(log, "script") {
		t.Errorf("the worker logged an error:\n%s", log)
	}
}

// resumeTimeout is far above what a client needs after a failover, and below go-redis's own minute.
const resumeTimeout = "30s"

// TestClusterFailover fails each master in turn. Among them they hold the URL's
// first address, the subscriptions, asynq's queues, the index and the batch.
func TestClusterFailover(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	t.Run("killed", func(t *testing.T) { testClusterFailover(t, killed) })
	t.Run("frozen", func(t *testing.T) { testClusterFailover(t, frozen) })
}

func testClusterFailover(t *testing.T, how failure) {
	t.Parallel()
	cluster := startReplicatedCluster(t)
	u := newUser(t, clusterURL(cluster.all[0].master, cluster.all[1].master, cluster.all[2].replica))
	want := u.busyBoards()
	u.write("one.txt", "4 5\n#####\n#R.O#\n#B..#\n#####\n")
	worker := u.worker()

	for _, s := range cluster.shards() {
		u.midChunk(cluster.shardOf("b").master, worker)
		before := cluster.listeners("puzzleq:changed")
		waiter := u.start("results", "b", "--wait", "--json", "--timeout", resumeTimeout)
		testbed.Eventually(t, "it listens", func() bool { return cluster.listeners("puzzleq:changed") > before })
		s.awaitInStep(t)
		heal := failOver(t, cluster, s, how.then(func() { worker.signal(syscall.SIGCONT) }))
		well := time.Now()

		// Only the old worker can solve these. Their queues are on all three masters, so they need both its clients.
		for _, priority := range []string{"high", "normal", "low"} {
			u.want(0, "submit", "--wait", "--timeout", resumeTimeout, "--priority", priority, "one.txt")
		}
		logTimeSince(t, well, "new work was done")
		waiter.exits(0).prints(want)
		logTimeSince(t, well, "the batch ended")
		testbed.Eventually(t, "the worker listens again", func() bool { return cluster.listeners("puzzleq:work") > 0 })

		u.want(0, "status")
		u.worker().signal(syscall.SIGTERM).exits(0)
		u.whole(tasks.Redis{URL: cluster.url()}, keysOf(t, cluster), want)
		u.want(0, "delete", "b")
		heal()
	}
}

// listeners counts the subscribers to a channel on the masters.
func (c *replicatedCluster) listeners(channel string) int64 {
	var count int64
	for _, s := range c.all {
		count += s.master.Client.PubSubNumSub(c.t.Context(), channel).Val()[channel]
	}
	return count
}

func TestACommitInAClusterWaitsForReplicasOfItsKeys(t *testing.T) {
	t.Parallel()
	cluster := startReplicatedCluster(t)
	u := newUser(t, cluster.url())
	want := u.boards(testbed.Jobs(t, "marble", 8, 100))
	u.submit()
	holdsOnlyKeys := func(s *shard) bool { return s != cluster.shardOf(recordKey("b")) }
	other := cluster.shards()[slices.IndexFunc(cluster.shards(), holdsOnlyKeys)]

	frozen.begin(other.replica)
	u.worker()
	testbed.Eventually(t, "the worker waits for the frozen replica", func() bool {
		return other.master.Client.InfoMap(t.Context(), "clients").Item("Clients", "blocked_clients") == "1"
	})
	frozen.end(other.replica)
	u.whole(tasks.Redis{URL: cluster.url()}, keysOf(t, cluster), want)
}
