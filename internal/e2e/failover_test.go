//go:build unix

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

// A busy machine must cause no failover of its own. So a server counts as
// failed only after a long silence, except while a test waits for a promotion.
const (
	calmMillis     = 60_000
	failoverMillis = 700
)

// replicationArgs let a replica begin to copy its master at once.
var replicationArgs = []string{"--repl-diskless-sync-delay", "0", "--repl-diskless-load", "swapdb"}

// A shard is a master and its replica.
type shard struct{ master, replica *testbed.Redis }

// awaitInStep returns once the replica has all that the master had at the call.
func (s *shard) awaitInStep(t testing.TB) {
	t.Helper()
	field := func(server *testbed.Redis, name string) string {
		return server.Client.InfoMap(t.Context(), "replication").Item("Replication", name)
	}
	testbed.Eventually(t, "the replica is connected", func() bool {
		return field(s.replica, "master_link_status") == "up" && strings.Contains(field(s.master, "slave0"), "online")
	})
	written := number(field(s.master, "master_repl_offset"))
	testbed.Eventually(t, "the replica is in step", func() bool {
		return number(field(s.replica, "slave_repl_offset")) >= written
	})
}

// cutOffReplica makes the replica miss all that follows, until the master has failed.
func (s *shard) cutOffReplica(t testing.TB) {
	t.Helper()
	s.awaitInStep(t)
	testbed.Must(t, s.replica.Process.Signal(syscall.SIGSTOP))
	testbed.Must(t, s.master.Client.ClientKillByFilter(t.Context(), "TYPE", "replica").Err())
}

// A failure is a way for a server to stop answering.
type failure struct{ begin, end func(*testbed.Redis) }

var (
	killed = failure{begin: (*testbed.Redis).Kill, end: (*testbed.Redis).Start}
	frozen = failure{
		begin: func(server *testbed.Redis) { _ = server.Process.Signal(syscall.SIGSTOP) },
		end:   func(server *testbed.Redis) { _ = server.Process.Signal(syscall.SIGCONT) },
	}
)

// then returns the same failure, with an action just after it has begun.
func (f failure) then(action func()) failure {
	begin := func(server *testbed.Redis) {
		f.begin(server)
		action()
	}
	return failure{begin: begin, end: f.end}
}

// A replicated is a Redis deployment that can fail over.
type replicated interface {
	url() string
	shards() []*shard
	shardOf(key string) *shard
	// awaitPromotion returns once a shard's replica has taken the place of its failed master for everyone.
	awaitPromotion(*shard)
	// rejoin makes a former master, which answers again, the replica of its shard.
	rejoin(*shard)
}

// failOver fails a shard's master, and returns once the deployment is well. The failed server is then the
// shard's replica, and heal brings it back.
func failOver(t testing.TB, deployment replicated, s *shard, how failure) (heal func()) {
	t.Helper()
	how.begin(s.master)
	frozen.end(s.replica) // It may have been cut off.
	deployment.awaitPromotion(s)
	s.master, s.replica = s.replica, s.master
	return func() {
		how.end(s.replica)
		deployment.rejoin(s)
		s.awaitInStep(t)
	}
}

// A sentinelSet is one shard under a Sentinel.
type sentinelSet struct {
	t        *testing.T
	sentinel *testbed.Redis
	shard    shard
}

func startSentinelSet(t *testing.T) *sentinelSet {
	s := &sentinelSet{t: t}
	s.shard.master = testbed.StartRedis(t, replicationArgs...)
	s.shard.replica = testbed.StartRedis(t, replicationArgs...)
	s.rejoin(&s.shard)
	s.sentinel = startSentinel(t, s.shard.master)
	s.set("down-after-milliseconds", calmMillis)
	s.set("failover-timeout", 3000) // A failed attempt is repeated after twice this.
	// These only save time, and Redis 6.2 does not have them.
	s.sentinel.Client.Do(t.Context(), "SENTINEL", "DEBUG", "INFO-PERIOD", 200, "PING-PERIOD", 200, "TILT-PERIOD", 1000)
	return s
}

func (s *sentinelSet) url() string {
	return "redis+sentinel://" + s.sentinel.Addr + "?master_name=main"
}

func (s *sentinelSet) shards() []*shard      { return []*shard{&s.shard} }
func (s *sentinelSet) shardOf(string) *shard { return &s.shard }

func (s *sentinelSet) set(option string, value int) {
	testbed.Must(s.t, s.sentinel.Client.Do(s.t.Context(), "SENTINEL", "SET", "main", option, value).Err())
}

func (s *sentinelSet) awaitPromotion(failed *shard) {
	s.set("down-after-milliseconds", failoverMillis)
	client := redis.NewSentinelClient(&redis.Options{Addr: s.sentinel.Addr})
	defer client.Close()
	testbed.Eventually(s.t, "the Sentinel has promoted the replica", func() bool {
		return client.Master(s.t.Context(), "main").Val()["port"] == failed.replica.Port
	})
	s.set("down-after-milliseconds", calmMillis)
}

func (s *sentinelSet) rejoin(to *shard) {
	testbed.Must(s.t, to.replica.Client.Do(s.t.Context(), "REPLICAOF", "127.0.0.1", to.master.Port).Err())
}

// A replicatedCluster is three shards that hold equal ranges of the slots, in order.
type replicatedCluster struct {
	t   *testing.T
	all []*shard
}

func startReplicatedCluster(t *testing.T) *replicatedCluster {
	c := &replicatedCluster{t: t}
	args := slices.Concat(replicationArgs, []string{
		"--cluster-node-timeout", "1000", // The nodes get to know each other at this pace.
		"--cluster-replica-validity-factor", "0",
		"--cluster-allow-replica-migration", "no",
		"--cluster-replica-no-failover", "yes",
	})
	nodes := startClusterNodes(t, 2*clusterMasters, args...)
	for i, master := range nodes[:clusterMasters] {
		s := &shard{master: master, replica: nodes[clusterMasters+i]}
		masterID := master.Client.ClusterMyID(t.Context()).Val()
		testbed.Must(t, s.replica.Client.ClusterReplicate(t.Context(), masterID).Err())
		c.all = append(c.all, s)
	}
	for _, s := range c.all {
		c.rejoin(s)
		s.awaitInStep(t)
	}
	c.setTimeout(nodes, calmMillis)
	return c
}

// url names every node, the masters first.
func (c *replicatedCluster) url() string { return clusterURL(c.nodes()...) }

func clusterURL(seeds ...*testbed.Redis) string {
	url := "redis+cluster://" + seeds[0].Addr + "?"
	for _, seed := range seeds[1:] {
		url += "addr=" + seed.Addr + "&"
	}
	return url[:len(url)-1]
}

func (c *replicatedCluster) nodes() []*testbed.Redis {
	var masters, replicas []*testbed.Redis
	for _, s := range c.all {
		masters = append(masters, s.master)
		replicas = append(replicas, s.replica)
	}
	return slices.Concat(masters, replicas)
}

func (c *replicatedCluster) shards() []*shard { return c.all }

func (c *replicatedCluster) shardOf(key string) *shard {
	return c.all[masterOfSlot(keySlot(c.t, c.all[0].master, key))]
}

func (c *replicatedCluster) setTimeout(nodes []*testbed.Redis, millis int) {
	for _, node := range nodes {
		testbed.Must(c.t, node.Client.ConfigSet(c.t.Context(), "cluster-node-timeout", fmt.Sprint(millis)).Err())
	}
}

func (c *replicatedCluster) awaitPromotion(failed *shard) {
	live := slices.DeleteFunc(c.nodes(), func(node *testbed.Redis) bool { return node == failed.master })
	testbed.Must(c.t, failed.replica.Client.ConfigSet(c.t.Context(), "cluster-replica-no-failover", "no").Err())
	c.setTimeout(live, failoverMillis)
	c.awaitRole(live, failed.replica, "master")
	c.setTimeout(live, calmMillis)
	testbed.Must(c.t, failed.replica.Client.ConfigSet(c.t.Context(), "cluster-replica-no-failover", "yes").Err())
	awaitClusterUp(c.t, live)
}

func (c *replicatedCluster) rejoin(to *shard) {
	c.awaitRole(c.nodes(), to.replica, "slave")
	c.setTimeout([]*testbed.Redis{to.replica}, calmMillis)
}

// awaitRole waits until some nodes all see one node as sound, and in a role.
func (c *replicatedCluster) awaitRole(viewers []*testbed.Redis, node *testbed.Redis, role string) {
	hasRole := func(line string) bool {
		return strings.Contains(line, node.Addr+"@") && strings.Contains(line, role)
	}
	for _, viewer := range viewers {
		testbed.Eventually(c.t, "every node knows the new "+role, func() bool {
			return slices.ContainsFunc(strings.Split(viewer.Client.ClusterNodes(c.t.Context()).Val(), "\n"), hasRole)
		})
	}
}

// keysOf returns a client for reading the result keys as they are now.
func keysOf(t testing.TB, deployment replicated) redis.Cmdable {
	shards := deployment.shards()
	if len(shards) == 1 {
		return shards[0].master.Client
	}
	client := redis.NewClusterClient(&redis.ClusterOptions{Addrs: []string{shards[0].master.Addr}})
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// submitsAgain is what a submit says when it restores its batch.
const submitsAgain = "submitting it again"

// TestASubmitOutlastsAFailoverThatLostIt has one batch deleted and another lost, in a real failover.
func TestASubmitOutlastsAFailoverThatLostIt(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(*testing.T) replicated{
		"sentinel": func(t *testing.T) replicated { return startSentinelSet(t) },
		"cluster":  func(t *testing.T) replicated { return startReplicatedCluster(t) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testASubmitOutlastsAFailover(t, start(t))
		})
	}
}

func testASubmitOutlastsAFailover(t *testing.T, deployment replicated) {
	u := newUser(t, deployment.url())
	want := u.busyBoards()
	deleted := u.start("submit", "--batch", "deleted", "--wait", "boards.txt").says("no worker")
	deleted.freeze() // It is to learn of the failover and the delete at once.

	s := deployment.shardOf("b")
	s.cutOffReplica(t)
	lost := u.start("submit", "--batch", "b", "--wait", "--json", "boards.txt").says("no worker")
	failOver(t, deployment, s, killed)
	u.want(0, "delete", "deleted")
	deleted.signal(syscall.SIGCONT).exits(2).says("it was deleted")
	u.want(2, "status", "deleted").says("not found")

	lost.says(submitsAgain)
	u.worker()
	lost.exits(0).prints(want)
	u.whole(tasks.Redis{URL: deployment.url()}, keysOf(t, deployment), want)
}
