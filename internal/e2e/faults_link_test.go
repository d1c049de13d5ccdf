//go:build unix

package e2e

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/redisconn"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

const (
	shortTimeout = "read_timeout=500ms"
	// At narrowBandwidth, a large value takes four times shortTimeout.
	narrowBandwidth = 512 << 10
	largeValueSize  = 1 << 20
)

// linkedDeployments each start a Redis behind a proxy, and return its configuration with shortTimeout.
var linkedDeployments = map[string]func(*testing.T) (tasks.Redis, *proxy){
	"single":   linkedSingle,
	"unix":     linkedUnixSocket,
	"tls":      linkedTLS,
	"sentinel": linkedSentinel,
	"cluster":  linkedCluster,
}

func linkedSingle(t *testing.T) (tasks.Redis, *proxy) {
	link := newProxy(t, testbed.StartRedis(t).Addr)
	return tasks.Redis{URL: link.url + "?" + shortTimeout}, link
}

func linkedUnixSocket(t *testing.T) (tasks.Redis, *proxy) {
	redis := testbed.StartRedis(t)
	link := newProxy(t, redis.Addr)
	socket := redis.Dir + "/s"
	link.listen(t, "unix", socket, redis.Addr)
	return tasks.Redis{URL: "unix://" + socket + "?" + shortTimeout}, link
}

func linkedTLS(t *testing.T) (tasks.Redis, *proxy) {
	port := testbed.FreePort(t)
	cert, key := newUser(t, nowhere(t)).writeCertificate()
	testbed.StartRedis(t,
		"--tls-port", port,
		"--tls-cert-file", cert,
		"--tls-key-file", key,
		"--tls-auth-clients", "no",
	)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(readFile(t, cert)))
	link := newProxy(t, "127.0.0.1:"+port)
	url := "rediss://127.0.0.1:" + link.port + "?" + shortTimeout
	return tasks.Redis{URL: url, TLS: &tls.Config{RootCAs: roots}}, link
}

func linkedSentinel(t *testing.T) (tasks.Redis, *proxy) {
	link := newProxy(t, testbed.StartRedis(t).Addr)
	sentinel := testbed.StartRedis(t, "--sentinel")
	testbed.Must(t, sentinel.Client.Do(t.Context(), "SENTINEL", "MONITOR", "main", "127.0.0.1", link.port, 1).Err())
	return tasks.Redis{URL: "redis+sentinel://" + sentinel.Addr + "?master_name=main&" + shortTimeout}, link
}

func linkedCluster(t *testing.T) (tasks.Redis, *proxy) {
	node := testbed.StartRedis(t, "--cluster-enabled", "yes", "--cluster-port", testbed.FreePort(t))
	link := newProxy(t, node.Addr)
	testbed.Must(t, node.Client.ConfigSet(t.Context(), "cluster-announce-ip", "127.0.0.1").Err())
	testbed.Must(t, node.Client.ConfigSet(t.Context(), "cluster-announce-port", link.port).Err())
	testbed.Must(t, node.Client.ClusterAddSlotsRange(t.Context(), 0, clusterSlots-1).Err())
	testbed.Eventually(t, "the cluster is up", func() bool {
		return strings.Contains(node.Client.ClusterInfo(t.Context()).Val(), "cluster_state:ok")
	})
	return tasks.Redis{URL: "redis+cluster://127.0.0.1:" + link.port + "?" + shortTimeout}, link
}

func openConn(t *testing.T, config tasks.Redis) *redisconn.Conn {
	t.Helper()
	conn, err := redisconn.Open(t.Context(), config)
	testbed.Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func wantTimeoutAdvice(t *testing.T, err error) {
	t.Helper()
	if !errors.Is(err, tasks.ErrUnavailable) {
		t.Fatalf("got %v, want ErrUnavailable", err)
	}
	for _, want := range []string{"raise the URL's", "read_timeout (now 500ms)"} {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("got %q, want %q in it", err, want)
		}
	}
}

func TestTimeoutsMeasureSilence(t *testing.T) {
	t.Parallel()
	for name, start := range linkedDeployments {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			config, link := start(t)
			conn := openConn(t, config)
			// A distant deadline must not change what a timeout means.
			ctx, cancel := context.WithTimeout(t.Context(), testbed.Patience)
			defer cancel()

			link.bandwidth.Store(narrowBandwidth)
			value := strings.Repeat("x", largeValueSize)
			testbed.Must(t, conn.Client.Set(ctx, "key", value, 0).Err())
			got, err := conn.Client.Get(ctx, "key").Result()
			if err != nil || got != value {
				t.Fatalf("read %d of %d bytes: %v", len(got), len(value), err)
			}

			link.stalled.Store(true)
			defer logTimeSince(t, time.Now(), "noticed the silence")
			wantTimeoutAdvice(t, conn.Explain(ctx, conn.Client.Get(ctx, "key").Err()))
		})
	}
}

func TestALinkThatIsTooNarrowNamesTheTimeout(t *testing.T) {
	t.Parallel()
	config, link := linkedSingle(t)
	config.URL += "&max_retries=-1"
	conn := openConn(t, config)
	link.bandwidth.Store(8 << 10)
	err := conn.Client.Set(t.Context(), "key", make([]byte, 128<<10), 0).Err()
	wantTimeoutAdvice(t, conn.Explain(t.Context(), err))
}

func TestAContextDeadlineEndsATransferThatMakesProgress(t *testing.T) {
	t.Parallel()
	config, link := linkedSingle(t)
	conn := openConn(t, config)
	value := make([]byte, 16*largeValueSize)
	testbed.Must(t, conn.Client.Set(t.Context(), "key", value, 0).Err())
	link.bandwidth.Store(narrowBandwidth)

	for name, transfer := range map[string]func(context.Context) error{
		"read":  func(ctx context.Context) error { return conn.Client.Get(ctx, "key").Err() },
		"write": func(ctx context.Context) error { return conn.Client.Set(ctx, "key", value, 0).Err() },
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		// The socket has the context's deadline too, and may be the first to notice it.
		if err := transfer(ctx); !errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("%s: got %v, want the end of the context", name, err)
		}
		cancel()
	}
}

func TestAQuietSubscriptionStaysOpen(t *testing.T) {
	t.Parallel()
	config, _ := linkedSingle(t)
	conn := openConn(t, config)
	var subscriptions, messages atomic.Int64
	count := func(message string) {
		if message == "" {
			subscriptions.Add(1)
		} else {
			messages.Add(1)
		}
	}
	go func() { _ = conn.Listen(t.Context(), "channel", count) }() // A refusal would leave the counts at 0.
	testbed.Eventually(t, "it has subscribed", func() bool { return subscriptions.Load() > 0 })

	time.Sleep(1500 * time.Millisecond) // The silence is three times shortTimeout.
	testbed.Must(t, conn.Client.Publish(t.Context(), "channel", "hello").Err())
	testbed.Eventually(t, "the message has come", func() bool { return messages.Load() > 0 })
	if got := subscriptions.Load(); got != 1 {
		t.Errorf("it subscribed %d times, want once", got)
	}
}

func TestALargeBoardOverANarrowLink(t *testing.T) {
	u, redis := setUp(t)
	want := u.boards(testbed.Jobs(t, "rectangle", 2000, 1))
	link := newProxy(t, redis.Addr)
	link.delay.Store(int64(20 * time.Millisecond))
	link.bandwidth.Store(narrowBandwidth) // The packed board has about 500 KB, and takes twice shortTimeout.
	remote := u.via(link.url + "?" + shortTimeout)
	remote.worker()

	remote.want(0, "submit", "--batch", "b", "--wait", "--json", "boards.txt").prints(want)
	u.whole(redis.Config(), redis.Client, want)
}

func TestAWorkerStopsDuringASlowTransfer(t *testing.T) {
	u, redis := setUp(t)
	want := u.boards(testbed.Jobs(t, "rectangle", 1000, 1))
	link := newProxy(t, redis.Addr)
	worker := u.via(link.url).worker()
	link.bandwidth.Store(8 << 10) // The board would take longer to arrive than a worker may take to stop.
	u.submit()
	testbed.Eventually(t, "the worker has claimed the board", func() bool { return hasLease(t, redis, "b") })

	stopped := time.Now()
	worker.signal(syscall.SIGTERM).exits(0)
	logTimeSince(t, stopped, "exited")
	u.worker()
	u.whole(redis.Config(), redis.Client, want)
}

func TestAwaitReplicaNeedsOnlyTheMasterOfItsKey(t *testing.T) {
	t.Parallel()
	nodes := startCluster(t)
	conn := openConn(t, tasks.Redis{URL: "redis+cluster://" + nodes[0].Addr})
	nodes[clusterMasters-1].Kill()
	testbed.Eventually(t, "the dead master is missed", func() bool {
		_, err := conn.RecentMemory(t.Context())
		return err != nil
	})

	const keyOnFirstMaster = "b"
	write := func(redis.Pipeliner) { t.Error("it waits for a replica") }
	if safe, err := conn.AwaitReplica(t.Context(), keyOnFirstMaster, write); !safe || err != nil {
		t.Errorf("got %v, %v", safe, err)
	}
}
