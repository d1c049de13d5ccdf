//go:build unix

package e2e

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/alicebob/miniredis/v2/server"
	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

// exercise takes a batch through every command that touches Redis.
func (u *user) exercise() {
	u.t.Helper()
	want := u.boards(testbed.Jobs(u.t, "marble", 8, 5000))
	u.want(0, "submit", "--batch", "other", "boards.txt")
	u.submit("--max-states", "20")
	u.want(0, "cancel", "b")
	u.want(0, "retry", "b")
	u.want(0, "status")
	u.want(0, "delete", "other")
	worker := u.worker()
	u.want(1, "results", "b", "--wait")
	u.want(0, "retry", "b", "--max-states", "100000")
	u.want(0, "results", "b", "--wait", "--json").prints(want)
	u.want(0, "get", "b:5000")
	u.want(0, "delete", "b")
	worker.signal(syscall.SIGTERM).exits(0)
}

func TestTheDocumentedACL(t *testing.T) {
	u, redis := setUp(t)
	page, err := os.ReadFile("../../docs/redis.md")
	testbed.Must(t, err)
	const password = `p@ss:/#?% "wörd"`
	rule := []any{"ACL", "SETUSER", "puzzleq", ">" + password}
	for word := range strings.FieldsSeq(regexp.MustCompile("(?s)ACL SETUSER puzzleq >PASSWORD (.*?)```").FindStringSubmatch(string(page))[1]) {
		rule = append(rule, word)
	}
	testbed.Must(t, redis.Client.Do(t.Context(), rule...).Err())

	u.via(fmt.Sprintf("redis://%s@%s/3", url.UserPassword("puzzleq", password), redis.Addr)).exercise()
	remote := u.via("redis://puzzleq@"+redis.Addr+"/3", "PUZZLEQ_REDIS_PASSWORD_FILE="+u.write("secret", password+"\n"))
	remote.submit()
	redis.Client.Do(t.Context(), "EVAL", `redis.call('SELECT', 3) return redis.call('DEL', 'asynq:{puzzleq-front}:pending')`, 0)
	remote.worker().says("recovered lost work")
	remote.want(0, "status", "b", "--wait")
	for _, denied := range redis.Client.ACLLog(t.Context(), 50).Val() {
		t.Errorf("the ACL denied the %s %s", denied.Reason, denied.Object)
	}
	if keys := redis.Client.DBSize(t.Context()).Val(); keys > 0 {
		t.Errorf("%d keys went to database 0", keys)
	}
}

func TestUnixSocket(t *testing.T) {
	socket := filepath.Join(t.TempDir(), "s")
	u, _ := setUp(t, "--unixsocket", socket)
	u.via("unix://" + socket + "?db=2").exercise()
}

func TestTLSWithAPrivateCA(t *testing.T) {
	t.Parallel()
	issuer := httptest.NewTLSServer(nil) // only for its self-signed certificate of 127.0.0.1
	issuer.Close()
	keyBytes, err := x509.MarshalPKCS8PrivateKey(issuer.TLS.Certificates[0].PrivateKey)
	testbed.Must(t, err)
	port := testbed.FreePort(t)
	u := newUser(t, "rediss://127.0.0.1:"+port)
	cert := u.write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: issuer.Certificate().Raw})))
	key := u.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyBytes})))
	testbed.StartRedis(t, "--tls-port", port, "--tls-cert-file", cert, "--tls-key-file", key, "--tls-auth-clients", "no")

	u.want(2, "status").says("certificate")
	u.via("rediss://127.0.0.1:"+port, "PUZZLEQ_REDIS_TLS_CA_FILE="+cert).exercise()
}

func TestWrongKindOfServer(t *testing.T) {
	u, master := setUp(t)
	replica := testbed.StartRedis(t, "--replicaof", "127.0.0.1", master.Port)
	node := testbed.StartRedis(t, "--cluster-enabled", "yes", "--cluster-port", testbed.FreePort(t))
	sentinel := testbed.StartRedis(t, "--sentinel")
	old, err := server.NewServer("127.0.0.1:0")
	testbed.Must(t, err)
	defer old.Close()
	testbed.Must(t, old.Register("PING", func(c *server.Peer, _ string, _ []string) { c.WriteInline("PONG") }))
	testbed.Must(t, old.Register("INFO", func(c *server.Peer, _ string, _ []string) { c.WriteBulk("redis_version:6.0.16\r\n") }))

	for url, want := range map[string]string{
		replica.URL():                    "replica: use the address of its master, " + master.Addr,
		node.URL():                       "use the redis+cluster scheme",
		sentinel.URL():                   "is a Sentinel",
		"redis+cluster://" + master.Addr: "not a cluster",
		"redis://" + old.Addr().String(): "too old",
	} {
		u.via(url).want(2, "status").says(want)
	}
}

func TestSentinelFailover(t *testing.T) {
	u, master := setUp(t, "--repl-diskless-sync-delay", "0")
	link := newProxy(t, master.Addr)
	replica := testbed.StartRedis(t, "--replicaof", "127.0.0.1", link.url[strings.LastIndex(link.url, ":")+1:])
	sentinel := testbed.StartRedis(t, "--sentinel")
	testbed.Eventually(t, "the replica is in step", func() bool {
		return strings.Contains(master.Client.Info(t.Context(), "replication").Val(), "state=online")
	})
	sentinel.Client.Do(t.Context(), "SENTINEL", "MONITOR", "main", "127.0.0.1", master.Port, 1)
	sentinel.Client.Do(t.Context(), "SENTINEL", "SET", "main", "down-after-milliseconds", 2000, "failover-timeout", 5000)
	testbed.Eventually(t, "the Sentinel knows the replica", func() bool {
		return strings.Contains(fmt.Sprint(sentinel.Client.Do(t.Context(), "SENTINEL", "REPLICAS", "main").Val()), "master-link-status:ok")
	})
	config := tasks.Redis{URL: "redis+sentinel://" + sentinel.Addr + "?master_name=main"}
	u = u.via(config.URL)
	want, worker := u.busyBoards(), u.worker()
	u.midChunk(master, worker)
	waiter := u.start("results", "b", "--wait", "--json")

	// From here on the replica misses everything: results of b, and all of another batch.
	link.closed.Store(true)
	link.drop()
	u.want(0, "submit", "--batch", "late", "boards.txt").says("no replica confirmed")
	finished := func(r *testbed.Redis) string {
		return r.Client.HGet(t.Context(), "puzzleq:batch:{b}:counts", "finished").Val()
	}
	worker.signal(syscall.SIGCONT)
	testbed.Eventually(t, "the master is ahead", func() bool { return finished(master) != finished(replica) })
	master.Kill()

	waiter.exits(0).prints(want)
	testbed.Eventually(t, "the replica is master", func() bool { return strings.Contains(replica.Client.Info(t.Context()).Val(), "role:master") })
	u.whole(config, replica.Client, want)
	u.want(2, "status", "late")
	u.want(0, "submit", "--batch", "late", "--wait", "--json", "boards.txt").prints(strings.ReplaceAll(want, `"id":"b:`, `"id":"late:`))
}

func startCluster(t *testing.T) (nodes []*testbed.Redis) {
	const masters, slots = 3, 16384
	for i := range masters {
		bus := testbed.FreePort(t)
		node := testbed.StartRedis(t, "--cluster-enabled", "yes", "--cluster-port", bus)
		testbed.Must(t, node.Client.ClusterAddSlotsRange(t.Context(), i*slots/masters, (i+1)*slots/masters-1).Err())
		testbed.Must(t, node.Client.Do(t.Context(), "CLUSTER", "SET-CONFIG-EPOCH", i+1).Err())
		for _, other := range nodes {
			testbed.Must(t, other.Client.Do(t.Context(), "CLUSTER", "MEET", "127.0.0.1", node.Port, bus).Err())
		}
		nodes = append(nodes, node)
	}
	for _, node := range nodes {
		testbed.Eventually(t, "the cluster is up", func() bool { return strings.Contains(node.Client.ClusterInfo(t.Context()).Val(), "cluster_state:ok") })
	}
	return nodes
}

func TestCluster(t *testing.T) {
	t.Parallel()
	nodes := startCluster(t)
	config := tasks.Redis{URL: "redis+cluster://" + nodes[0].Addr}
	cluster := redis.NewClusterClient(&redis.ClusterOptions{Addrs: []string{nodes[0].Addr}})
	defer cluster.Close()
	u := newUser(t, config.URL)
	u.exercise()
	for _, node := range nodes {
		if left := node.Client.Keys(t.Context(), "puzzleq:[br]*").Val(); len(left) > 0 {
			t.Errorf("delete left %d keys, such as %s", len(left), left[0])
		}
	}

	// Move the slot of the batch's own keys, in two halves, while a worker is at it.
	slot := nodes[0].Client.ClusterKeySlot(t.Context(), "b").Val()
	owner := int(slot) * len(nodes) / 16384
	from, to := nodes[owner], nodes[(owner+1)%len(nodes)]
	want, worker := u.busyBoards(), u.worker()
	u.midChunk(from, worker)
	waiter := u.start("results", "b", "--wait", "--json").says("no worker")
	setSlot := func(node *testbed.Redis, state string, other *testbed.Redis) {
		testbed.Must(t, node.Client.Do(t.Context(), "CLUSTER", "SETSLOT", slot, state, other.Client.ClusterMyID(t.Context()).Val()).Err())
	}
	move := func(most int) (moved int) {
		keys := from.Client.ClusterGetKeysInSlot(t.Context(), int(slot), most).Val()
		for _, key := range keys {
			testbed.Must(t, from.Client.Migrate(t.Context(), "127.0.0.1", to.Port, key, 0, testbed.Patience).Err())
		}
		return len(keys)
	}
	setSlot(to, "IMPORTING", from)
	setSlot(from, "MIGRATING", to)
	move(10)
	worker.signal(syscall.SIGCONT)
	waiter.says("cannot reach Redis")
	for move(100) > 0 {
		continue
	}
	setSlot(to, "NODE", to)
	setSlot(from, "NODE", to)

	waiter.exits(0).prints(want)
	u.whole(config, cluster, want)
	for _, node := range nodes {
		if keys := len(node.Client.Keys(t.Context(), "puzzleq:result:b:*").Val()); keys < strings.Count(want, "\n")/4 {
			t.Errorf("a master has only %d of the result keys", keys)
		}
	}
}
