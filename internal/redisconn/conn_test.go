package redisconn_test

import (
	"context"
	"runtime"
	"strings"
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

func TestOpenAndItsChecksTakeTwoRoundTripsOnOneConnection(t *testing.T) {
	server := testbed.StartRedis(t)
	testbed.Must(t, server.Client.ConfigResetStat(t.Context()).Err())

	conn := open(t, server.Config())
	testbed.Must(t, conn.CheckWritable(t.Context()))
	testbed.Must(t, conn.CheckWorkable(t.Context()))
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

func TestAServerThatRefusesInfoHasNoLimit(t *testing.T) {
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
	})
}

func TestNoReplicaIsAwaitedWhereThereIsNone(t *testing.T) {
	testbed.OnEachRedis(t, func(t *testing.T, config tasks.Redis) {
		write := func(redis.Pipeliner) { t.Error("it waits for a replica") }
		if safe, err := open(t, config).AwaitReplica(t.Context(), "key", write); !safe || err != nil {
			t.Errorf("got %v, %v", safe, err)
		}
	})
}

func TestTheChecksPassOnAFullRedis(t *testing.T) {
	t.Parallel()
	server := testbed.StartRedis(t, "--maxmemory", "1")
	testbed.Must(t, open(t, server.Config()).CheckWorkable(t.Context()))

	// This refusal leaves a doubt, so that the commands are really sent.
	testbed.Must(t, server.Client.ACLSetUser(t.Context(), "default", "-hset").Err())
	conn := open(t, server.Config())
	if err := conn.CheckWritable(t.Context()); err == nil || !strings.Contains(err.Error(), "needs: HSET;") {
		t.Errorf("got %v, want HSET alone", err)
	}
	testbed.Must(t, server.Client.ACLSetUser(t.Context(), "default", "+hset").Err())
	testbed.Must(t, conn.CheckWritable(t.Context()))
	testbed.Must(t, conn.CheckWorkable(t.Context()))
}

func TestTheChecksLeaveNoKey(t *testing.T) {
	testbed.OnEachRedis(t, func(t *testing.T, config tasks.Redis) {
		// The embedded Redis has no ACL, and always leaves a doubt, as Redis 6.2 does.
		admin := open(t, config).Client
		_ = admin.ACLSetUser(t.Context(), "default", "-hset").Err()
		conn := open(t, config)
		_ = admin.ACLSetUser(t.Context(), "default", "+hset").Err()

		for _, check := range []func(context.Context) error{conn.CheckWritable, conn.CheckWorkable} {
			testbed.Must(t, check(t.Context()))
			if keys, err := admin.Keys(t.Context(), "*").Result(); len(keys) > 0 || err != nil {
				t.Errorf("got the keys %v, %v", keys, err)
			}
		}
	})
}

func TestAServerWithoutAuthDoesNotShowThePassword(t *testing.T) {
	t.Parallel()
	server := testbed.StartRedis(t, "--rename-command", "HELLO", "", "--rename-command", "AUTH", "")
	_, err := redisconn.Open(t.Context(), tasks.Redis{URL: server.URL(), Password: "hunter2"})
	if err == nil || !strings.Contains(err.Error(), "AUTH") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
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
