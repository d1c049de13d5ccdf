//go:build unix

package e2e

import (
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/alicebob/miniredis/v2/server"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// exercise takes a batch through every command that touches Redis, and leaves no batch behind.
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

// fromManual returns what the first group of a regular expression matches in a page of the manual.
func fromManual(t *testing.T, page, pattern string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(readFile(t, filepath.Join(projectRoot, "docs", page)))
	if match == nil {
		t.Fatalf("nothing in docs/%s matches %q", page, pattern)
	}
	return match[1]
}

// documentedACL returns the rules of the manual's ACL for a server.
func documentedACL(t *testing.T) []string {
	return strings.Fields(fromManual(t, "redis.md", "(?s)ACL SETUSER puzzleq >PASSWORD (on ~.*?)```"))
}

// firstReleaseACL is what the first release's manual gave. It must go on working.
const firstReleaseACL = `on ~puzzleq:* ~asynq:* &puzzleq:* &asynq:*
  +ping +info +time +select +eval +evalsha +watch +unwatch +multi +exec +publish +subscribe
  +set +setex +mset +get +incr +del +unlink +exists +expire +expireat
  +hget +hmget +hgetall +hkeys +hset +hsetnx +hdel +hincrby
  +lpush +rpush +lrem +lrange +rpoplpush +sadd +sismember
  +zadd +zrem +zscore +zcount +zrange +zrangebyscore +zrevrange +zrevrank +zremrangebyscore`

// addUser adds the user puzzleq, whose password is "secret".
func addUser(t *testing.T, server *testbed.Redis, rules ...string) {
	t.Helper()
	testbed.Must(t, server.Client.ACLSetUser(t.Context(), "puzzleq", append([]string{">secret"}, rules...)...).Err())
}

func nothingIsDenied(t *testing.T, servers ...*testbed.Redis) {
	t.Helper()
	for _, server := range servers {
		denials, err := server.Client.ACLLog(t.Context(), 50).Result()
		testbed.Must(t, err)
		for _, denied := range denials {
			t.Errorf("the ACL denied the %s %s", denied.Reason, denied.Object)
		}
	}
}

func TestTheDocumentedACL(t *testing.T) {
	testACL(t, documentedACL(t), "--acl-pubsub-default", "allchannels") // That is the default of Redis 6.2.
}

func TestTheACLOfTheFirstRelease(t *testing.T) { testACL(t, strings.Fields(firstReleaseACL)) }

func testACL(t *testing.T, rules []string, redisArgs ...string) {
	u, redis := setUp(t, redisArgs...)
	const password = `p@ss:/#?% "wörd"`
	addUser(t, redis, append(rules, ">"+password)...)

	u.via(fmt.Sprintf("redis://%s@%s/3", url.UserPassword("puzzleq", password), redis.Addr)).exercise()

	// A recovery needs further commands, so the tasks are made to vanish. This time the password is in a file.
	secret := u.write("secret", password+"\n")
	remote := u.via("redis://puzzleq@"+redis.Addr+"/3", "PUZZLEQ_REDIS_PASSWORD_FILE="+secret)
	remote.submit()
	const loseTasks = `redis.call('SELECT', 3) return redis.call('DEL', unpack(redis.call('KEYS', 'asynq:*:pending')))`
	testbed.Must(t, redis.Client.Eval(t.Context(), loseTasks, nil).Err())
	remote.worker().says(recoveredWork)
	remote.want(0, "status", "b", "--wait")

	nothingIsDenied(t, redis)
	onlyDatabase(t, redis, "db3")
}

// documentedAdditions returns the rules that the manual adds for a kind of deployment.
func documentedAdditions(t *testing.T, where string) []string {
	cell := fromManual(t, "redis.md", `\| `+where+" \\| `(.*)`")
	return strings.Fields(strings.ReplaceAll(cell, `\`, ""))
}

func TestTheDocumentedACLInACluster(t *testing.T) {
	t.Parallel()
	nodes := startCluster(t)
	allow := func(rules ...string) {
		for _, node := range nodes {
			addUser(t, node, rules...)
		}
	}
	allow(documentedACL(t)...)
	allow(documentedAdditions(t, "In a Cluster")...)
	u := newUser(t, "redis+cluster://puzzleq:secret@"+nodes[0].Addr)
	u.exercise()
	nothingIsDenied(t, nodes...)

	allow("-cluster|shards", "-command", "-watch", "-unwatch", "-multi", "-exec")
	u.exercise()

	addUser(t, nodes[len(nodes)-1], "-asking", "-hincrby")
	u.want(2, "worker").says("needs: ASKING, HINCRBY;")
	allow("-cluster|slots")
	u.want(2, "status").says("CLUSTER SLOTS")
}

// startReplica returns once a new replica of a master confirms its writes.
func startReplica(t *testing.T, master *testbed.Redis) *testbed.Redis {
	testbed.Must(t, master.Client.ConfigSet(t.Context(), "repl-diskless-sync-delay", "0").Err())
	replica := testbed.StartRedis(t, "--replicaof", "127.0.0.1", master.Port)
	testbed.Eventually(t, "the replica is in step", func() bool {
		pipe := master.Client.Pipeline()
		pipe.Incr(t.Context(), "writes")
		wait := pipe.Do(t.Context(), "WAIT", 1, 50)
		_, err := pipe.Exec(t.Context())
		testbed.Must(t, err)
		return wait.Val() == int64(1)
	})
	return replica
}

func TestTheDocumentedACLUnderSentinel(t *testing.T) {
	u, master := setUp(t)
	startReplica(t, master)
	sentinel := testbed.StartRedis(t, "--sentinel")
	testbed.Must(t, sentinel.Client.Do(t.Context(), "SENTINEL", "MONITOR", "main", "127.0.0.1", master.Port, 1).Err())
	addUser(t, master, append(documentedACL(t), documentedAdditions(t, "With replicas")...)...)
	addUser(t, sentinel, strings.Fields(fromManual(t, "redis.md", "(?s)On each sentinel:.*?>PASSWORD (.*?)```"))...)

	u = u.via("redis+sentinel://puzzleq:secret@" + sentinel.Addr + "?master_name=main")
	u.exercise()
	u.submitIsConfirmed()
	nothingIsDenied(t, master, sentinel)

	addUser(t, sentinel, "-ping", "-subscribe", "-sentinel|sentinels")
	u.submitIsConfirmed()
	addUser(t, sentinel, "-sentinel|get-master-addr-by-name")
	u.want(2, "status").says("sentinel|get-master-addr-by-name")
}

// submitIsConfirmed submits boards.txt, and checks that it does not warn of replicas.
func (u *user) submitIsConfirmed() {
	u.t.Helper()
	if said := u.want(0, "submit", "boards.txt").err.String(); strings.Contains(said, "replica") {
		u.t.Errorf("submit said %s", said)
	}
}

// onlyDatabase checks that one database has keys, and no other.
func onlyDatabase(t *testing.T, redis *testbed.Redis, name string) {
	t.Helper()
	keyspace := serverInfo(t, redis, "keyspace")
	if strings.Count(keyspace, ":keys=") != 1 || !strings.Contains(keyspace, name+":keys=") {
		t.Errorf("want keys in %s alone, and got %s", name, keyspace)
	}
}

func TestUnixSocket(t *testing.T) {
	socket := filepath.Join(t.TempDir(), "s")
	u, redis := setUp(t, "--unixsocket", socket)
	u.via("unix://" + socket + "?db=2").exercise()
	onlyDatabase(t, redis, "db2")
}

func TestWrongKindOfServer(t *testing.T) {
	u, master := setUp(t)
	node := testbed.StartRedis(t, "--cluster-enabled", "yes", "--cluster-port", testbed.FreePort(t))
	sentinel := testbed.StartRedis(t, "--sentinel")

	for url, want := range map[string]string{
		node.URL():                       "use the redis+cluster scheme",
		sentinel.URL():                   "is a Sentinel",
		"redis+cluster://" + master.Addr: "not a cluster",

		startPretender(t, "redis_version:6.0.16"):                        "too old",
		startPretender(t, "redis_version:7.2.4\r\nserver_mode:sentinel"): "is a Sentinel",
	} {
		u.via(url).want(2, "status").says(want)
	}
}

// startPretender returns the URL of a server that does no more than give some lines for INFO.
func startPretender(t *testing.T, lines string) string {
	pretender, err := server.NewServer("127.0.0.1:0")
	testbed.Must(t, err)
	t.Cleanup(pretender.Close)
	ping := func(peer *server.Peer, _ string, _ []string) { peer.WriteInline("PONG") }
	info := func(peer *server.Peer, _ string, _ []string) { peer.WriteBulk(lines + "\r\n") }
	testbed.Must(t, pretender.Register("PING", ping))
	testbed.Must(t, pretender.Register("INFO", info))
	return "redis://" + pretender.Addr().String()
}
