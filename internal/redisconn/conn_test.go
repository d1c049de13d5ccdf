package redisconn_test

import (
	"runtime"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/redisconn"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

func open(t *testing.T, config tasks.Redis) *redisconn.Conn {
	t.Helper()
	conn, err := redisconn.Open(t.Context(), config)
	testbed.Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func TestOpenTakesTwoRoundTripsOnOneConnection(t *testing.T) {
	server := testbed.StartRedis(t)
	testbed.Must(t, server.Client.ConfigResetStat(t.Context()).Err())

	conn := open(t, server.Config())
	testbed.Must(t, conn.Ping(t.Context()))

	stats := server.Client.InfoMap(t.Context(), "stats")
	testbed.Must(t, stats.Err())
	if got := stats.Item("Stats", "total_connections_received"); got != "1" {
		t.Errorf("got %s connections, want 1", got)
	}
	// Redis wrote one reply for the reset, two for Open and one for Ping.
	if got := stats.Item("Stats", "total_writes_processed"); got != "4" {
		t.Errorf("got %s replies, want 4", got)
	}
}

func TestMemoryIsFreshAndRecentMemoryFollows(t *testing.T) {
	server := testbed.StartRedis(t)
	conn := open(t, server.Config())

	testbed.Must(t, server.Client.ConfigSet(t.Context(), "maxmemory", "64mb").Err())
	masters, err := conn.Memory(t.Context())
	testbed.Must(t, err)
	if len(masters) != 1 || masters[0].Limit != 64<<20 || masters[0].Used == 0 {
		t.Errorf("got %+v", masters)
	}

	testbed.Must(t, server.Client.ConfigSet(t.Context(), "maxmemory", "32mb").Err())
	testbed.Eventually(t, "the new limit is seen", func() bool {
		masters, err := conn.RecentMemory(t.Context())
		testbed.Must(t, err)
		return masters[0].Limit == 32<<20
	})
}

func TestAServerThatRefusesInfoHasNoLimitAndNoReplica(t *testing.T) {
	testbed.OnEachRedis(t, func(t *testing.T, config tasks.Redis) {
		// The embedded Redis has no ACL, and refuses these sections anyway.
		_ = open(t, config).Client.Do(t.Context(), "ACL", "SETUSER", "default", "-info").Err()
		conn := open(t, config)

		masters, err := conn.Memory(t.Context())
		if err != nil || len(masters) != 1 || masters[0] != (redisconn.Memory{}) {
			t.Errorf("Memory: got %+v, %v", masters, err)
		}
		if masters, err := conn.CheckMemory(t.Context()); err != nil || masters[0].Limit > 0 {
			t.Errorf("CheckMemory: got %v, %v", masters, err)
		}
		write := func(redis.Pipeliner) { t.Error("it waits for a replica") }
		if safe, err := conn.AwaitReplica(t.Context(), "key", write); !safe || err != nil {
			t.Errorf("AwaitReplica: got %v, %v", safe, err)
		}
	})
}

func TestAClosedConnectionIsNoticedBeforeItIsUsed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("go-redis checks no pooled connection on Windows")
	}
	server := testbed.StartRedis(t)
	conn := open(t, tasks.Redis{URL: server.URL() + "?max_retries=-1"})
	testbed.Must(t, server.Client.ClientKillByFilter(t.Context(), "TYPE", "normal").Err())
	testbed.Must(t, conn.Ping(t.Context()))
}
