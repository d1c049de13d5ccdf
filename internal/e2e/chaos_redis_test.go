//go:build unix

package e2e

import (
	"syscall"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// A chaosRedis is the Redis of a chaos run, with the faults that it can have.
type chaosRedis struct {
	url       string
	workerURL string // leads through a bad network, if there is one
	faults    []fault

	masterOf func(key string) *testbed.Redis
	keys     func() redis.Cmdable // for reading the result keys
	// calm ends any trouble that lasts between the faults, and returns the number of replies that were lost.
	calm func() int
}

// startSingle starts one server. Its restart cannot undo a claim, because
// with appendfsync no, Redis hands each write to the kernel before it replies.
func (c *chaos) startSingle() chaosRedis {
	server := testbed.StartRedis(c.t, "--appendonly", "yes", "--appendfsync", "no")
	network := newProxy(c.t, server.Addr)
	network.loseEvery.Store(200)
	restart := func() {
		server.Kill()
		startAfterCrash(c.t, server)
	}
	return chaosRedis{
		url:       server.URL(),
		workerURL: network.url,
		faults:    []fault{{"dropped connections", network.drop}, {"Redis restarts", restart}},
		masterOf:  func(string) *testbed.Redis { return server },
		keys:      func() redis.Cmdable { return server.Client },
		calm: func() int {
			network.loseEvery.Store(0)
			return int(network.lost.Load())
		},
	}
}

func (c *chaos) startSentinel() chaosRedis {
	set := startSentinelSet(c.t)
	r := c.withFailovers("Sentinel", set)
	r.faults = append(r.faults, fault{"Sentinel failovers that lost writes", func() { c.loseWrites(set) }})
	return r
}

func (c *chaos) startCluster() chaosRedis {
	cluster := startReplicatedCluster(c.t)
	return c.withFailovers("Cluster", cluster)
}

// A master that wakes from a freeze acknowledges the writes that waited for it, and then discards them. The guarantees
// allow a Cluster to lose result keys that way, but only if it fails over before its clients have stopped waiting.
const pastReadTimeout = 4 * time.Second

func (c *chaos) withFailovers(name string, deployment replicated) chaosRedis {
	anyShard := func() *shard { return deployment.shards()[c.random.IntN(len(deployment.shards()))] }
	failAny := func(how failure, away time.Duration) {
		heal := failOver(c.t, deployment, anyShard(), how)
		time.Sleep(away) // The clients meet the deployment without its old master.
		heal()
	}
	failFrozen := func() {
		away := faultEvery
		if len(deployment.shards()) > 1 && !c.direct.noKeys {
			away = pastReadTimeout
		}
		failAny(frozen, away)
	}
	return chaosRedis{
		url:       deployment.url(),
		workerURL: deployment.url(),
		faults: []fault{
			{"dropped connections", func() { dropClients(c.t, anyShard().master) }},
			{name + " failovers after a kill", func() { failAny(killed, faultEvery) }},
			{name + " failovers after a freeze", failFrozen},
		},
		masterOf: func(key string) *testbed.Redis { return deployment.shardOf(key).master },
		keys:     func() redis.Cmdable { return keysOf(c.t, deployment) },
		calm:     func() int { return 0 },
	}
}

func dropClients(t *testing.T, server *testbed.Redis) {
	for _, kind := range []string{"normal", "pubsub"} {
		testbed.Must(t, server.Client.ClientKillByFilter(t.Context(), "TYPE", kind).Err())
	}
}

// loseWrites fails over to a replica that has missed some results, and all of a new batch.
//
// It keeps clear of the two losses that the guarantees allow. No submit can end with input that is then lost.
// And a Cluster loses no result keys, since their commits could survive on another master.
func (c *chaos) loseWrites(deployment replicated) {
	s := deployment.shardOf(recordKey(batchName(len(c.waiters))))
	for i := range c.waiters {
		record := recordKey(batchName(i))
		testbed.Eventually(c.t, "every batch has its input", func() bool {
			return c.redis.masterOf(record).Client.HExists(c.t.Context(), record, "sealed").Val()
		})
	}
	if len(deployment.shards()) > 1 && !c.direct.noKeys {
		c.freezeWorkers()
		letRequestsArrive(c.t, s.master)
	}
	s.cutOffReplica(c.t)
	time.Sleep(faultEvery)
	c.freezeWorkers()
	c.submit()
	heal := failOver(c.t, deployment, s, killed.then(func() { c.wakeWorkers() }))
	heal()
}

func (c *chaos) freezeWorkers() {
	for _, worker := range c.workers {
		worker.signal(syscall.SIGSTOP)
	}
}
