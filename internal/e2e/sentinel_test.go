//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

// startSentinel starts a Sentinel for a master, under the name "main", and returns once it could fail over.
func startSentinel(t *testing.T, master *testbed.Redis) *testbed.Redis {
	sentinel := testbed.StartRedis(t, "--sentinel")
	testbed.Eventually(t, "the replica is in step", func() bool {
		return strings.Contains(serverInfo(t, master, "replication"), "state=online")
	})
	for _, command := range [][]any{
		{"SENTINEL", "MONITOR", "main", "127.0.0.1", master.Port, 1},
		{"SENTINEL", "SET", "main", "down-after-milliseconds", 2000},
	} {
		testbed.Must(t, sentinel.Client.Do(t.Context(), command...).Err())
	}
	testbed.Eventually(t, "the Sentinel knows the replica", func() bool {
		replicas := sentinel.Client.Do(t.Context(), "SENTINEL", "REPLICAS", "main").Val()
		return strings.Contains(fmt.Sprint(replicas), "master-link-status:ok")
	})
	return sentinel
}

func TestSentinelFailover(t *testing.T) {
	testbed.Slow(t)
	withAndWithoutKeys(t, testSentinelFailover, "--repl-diskless-sync-delay", "0")
}

func testSentinelFailover(t *testing.T, u *user, master *testbed.Redis) {
	link := newProxy(t, master.Addr)
	replica := testbed.StartRedis(t, "--replicaof", "127.0.0.1", link.port)
	sentinel := startSentinel(t, master)
	config := tasks.Redis{URL: "redis+sentinel://" + sentinel.Addr + "?master_name=main"}
	u = u.via(config.URL)
	want := u.busyBoards()
	worker := u.worker()
	u.midChunk(master, worker)
	waiter := u.start("results", "b", "--wait", "--json")

	// From here on the replica misses everything: results of b, and all of another batch.
	link.cut()
	u.want(0, "submit", "--batch", "late", "boards.txt").says("no replica confirmed")
	finished := func(server *testbed.Redis) string {
		return server.Client.HGet(t.Context(), countsKey("b"), "finished").Val()
	}
	worker.signal(syscall.SIGCONT)
	testbed.Eventually(t, "the master is ahead", func() bool { return finished(master) != finished(replica) })
	master.Kill()
	// A short timeout lets a failed failover be tried again soon. It is set only now, because after
	// the same timeout the Sentinel points the replica straight at a live master, past the proxy.
	testbed.Must(t, sentinel.Client.Do(t.Context(), "SENTINEL", "SET", "main", "failover-timeout", 5000).Err())

	waiter.exits(0).prints(want)
	testbed.Eventually(t, "the replica is master", func() bool {
		return strings.Contains(serverInfo(t, replica, "replication"), "role:master")
	})
	u.whole(config, replica.Client, want)

	u.want(2, "status", "late").says("not found")
	again := u.want(0, "submit", "--batch", "late", "--wait", "--json", "boards.txt")
	again.prints(renameBatch(want, "b", "late"))
}
