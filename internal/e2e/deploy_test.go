//go:build unix

package e2e

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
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

func TestTheDocumentedACL(t *testing.T) {
	u, redis := setUp(t)
	const password = `p@ss:/#?% "wörd"`
	rules := strings.Fields(fromManual(t, "redis.md", "(?s)ACL SETUSER puzzleq >PASSWORD (.*?)```"))
	testbed.Must(t, redis.Client.ACLSetUser(t.Context(), "puzzleq", append(rules, ">"+password)...).Err())

	u.via(fmt.Sprintf("redis://%s@%s/3", url.UserPassword("puzzleq", password), redis.Addr)).exercise()

	// A recovery needs further commands, so the tasks are made to vanish. This time the password is in a file.
	secret := u.write("secret", password+"\n")
	remote := u.via("redis://puzzleq@"+redis.Addr+"/3", "PUZZLEQ_REDIS_PASSWORD_FILE="+secret)
	remote.submit()
	const loseTasks = `redis.call('SELECT', 3) return redis.call('DEL', unpack(redis.call('KEYS', 'asynq:*:pending')))`
	testbed.Must(t, redis.Client.Eval(t.Context(), loseTasks, nil).Err())
	remote.worker().says(recoveredWork)
	remote.want(0, "status", "b", "--wait")

	denials, err := redis.Client.ACLLog(t.Context(), 50).Result()
	testbed.Must(t, err)
	for _, denied := range denials {
		t.Errorf("the ACL denied the %s %s", denied.Reason, denied.Object)
	}
	onlyDatabase(t, redis, "db3")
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

func TestTLSWithAPrivateCA(t *testing.T) {
	t.Parallel()
	port := testbed.FreePort(t)
	u := newUser(t, "rediss://127.0.0.1:"+port)
	cert, key := u.writeCertificate()
	testbed.StartRedis(t,
		"--tls-port", port,
		"--tls-cert-file", cert,
		"--tls-key-file", key,
		"--tls-auth-clients", "no",
	)

	u.want(2, "status").says("certificate")
	u.with("PUZZLEQ_REDIS_TLS_CA_FILE=" + cert).exercise()
}

// writeCertificate writes a self-signed certificate for 127.0.0.1 and its key, and returns their paths.
func (u *user) writeCertificate() (cert, key string) {
	issuer := httptest.NewTLSServer(nil) // It is started only for its certificate.
	issuer.Close()
	keyBytes, err := x509.MarshalPKCS8PrivateKey(issuer.TLS.Certificates[0].PrivateKey)
	testbed.Must(u.t, err)
	certPEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: issuer.Certificate().Raw})
	keyPEM := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyBytes})
	return u.write("cert.pem", string(certPEM)), u.write("key.pem", string(keyPEM))
}

func TestWrongKindOfServer(t *testing.T) {
	u, master := setUp(t)
	replica := testbed.StartRedis(t, "--replicaof", "127.0.0.1", master.Port)
	node := testbed.StartRedis(t, "--cluster-enabled", "yes", "--cluster-port", testbed.FreePort(t))
	sentinel := testbed.StartRedis(t, "--sentinel")

	for url, want := range map[string]string{
		replica.URL():                    "replica: use the address of its master, " + master.Addr,
		node.URL():                       "use the redis+cluster scheme",
		sentinel.URL():                   "is a Sentinel",
		"redis+cluster://" + master.Addr: "not a cluster",
		startOldRedis(t):                 "too old",
	} {
		u.via(url).want(2, "status").says(want)
	}
}

// startOldRedis returns the URL of a server that does no more than claim to be Redis 6.0.
func startOldRedis(t *testing.T) string {
	old, err := server.NewServer("127.0.0.1:0")
	testbed.Must(t, err)
	t.Cleanup(old.Close)
	ping := func(peer *server.Peer, _ string, _ []string) { peer.WriteInline("PONG") }
	info := func(peer *server.Peer, _ string, _ []string) { peer.WriteBulk("redis_version:6.0.16\r\n") }
	testbed.Must(t, old.Register("PING", ping))
	testbed.Must(t, old.Register("INFO", info))
	return "redis://" + old.Addr().String()
}
