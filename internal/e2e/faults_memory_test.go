//go:build unix

package e2e

import (
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

func setMaxMemory(t *testing.T, redis *testbed.Redis, limit string) {
	t.Helper()
	testbed.Must(t, redis.Client.ConfigSet(t.Context(), "maxmemory", limit).Err())
}

// serverInfo returns a section of the server's INFO.
func serverInfo(t *testing.T, redis *testbed.Redis, section string) string {
	t.Helper()
	info, err := redis.Client.Info(t.Context(), section).Result()
	testbed.Must(t, err)
	return info
}

// refusedForMemory reports whether the server has ever refused a write because it was full.
func refusedForMemory(t *testing.T, redis *testbed.Redis) bool {
	t.Helper()
	return strings.Contains(serverInfo(t, redis, "errorstats"), "errorstat_OOM")
}

func TestABatchThatWillNotFit(t *testing.T) {
	u, redis := setUp(t, "--maxmemory", "12mb")
	want := u.boards(testbed.Jobs(t, "marble", 6, 60_000))
	u.want(2, "submit", "--batch", "b", "boards.txt").says("raise maxmemory")
	u.want(2, "submit", "boards.txt").says("kept for results to come")

	u.worker()
	testbed.Eventually(t, "the jobs that were admitted are finished", func() bool {
		batch := u.status()
		return batch.Total > 0 && batch.Finished == batch.Total
	})
	if refusedForMemory(t, redis) {
		t.Error("the results of the admitted jobs did not fit")
	}

	setMaxMemory(t, redis, "64mb")
	u.submit()
	u.whole(redis.Config(), redis.Client, want)
}

func TestLongPathsAreAllowedFor(t *testing.T) {
	u, _ := setUp(t, "--maxmemory", "12mb")
	// These are 4 MB of input, and about 10 MB of results.
	rectangleSnake.withCount(30).write(u)
	u.want(2, "submit", "boards.txt").says("kept for results to come")
}

func TestRedisFillsAnyway(t *testing.T) { withAndWithoutKeys(t, testRedisFillsAnyway) }

func testRedisFillsAnyway(t *testing.T, u *user, redis *testbed.Redis) {
	want := u.busyBoards()
	worker := u.worker()
	u.want(0, "submit", "--batch", "old", "--wait", "boards.txt")
	u.midChunk(redis, worker)

	setMaxMemory(t, redis, "1")
	worker.signal(syscall.SIGCONT).says("work is paused")
	if !refusedForMemory(t, redis) {
		t.Error("the server's statistics show no refusal")
	}
	u.statusSays("maxmemory")
	u.deleteLeavesNothing("old", redis)

	setMaxMemory(t, redis, "0")
	u.whole(redis.Config(), redis.Client, want)
}

func TestEvictingRedis(t *testing.T) {
	u, redis := setUp(t, "--maxmemory-policy", "allkeys-lru")
	u.boards(testbed.Jobs(t, "marble", 6, 3))
	u.want(2, "submit", "boards.txt").says("maxmemory-policy allkeys-lru")
	u.want(2, "worker").says("PUZZLEQ_REDIS_ALLOW_EVICTION")
	u.with("PUZZLEQ_REDIS_ALLOW_EVICTION=true").want(0, "submit", "boards.txt")

	// A server that will not tell its policy is accepted.
	testbed.Must(t, redis.Client.Do(t.Context(), "ACL", "SETUSER", "default", "-info", "-config").Err())
	u.want(0, "run", "--redis", redis.URL(), "boards.txt")
}

func TestAVolatilePolicyEvictsNothingThatMatters(t *testing.T) {
	u, redis := setUp(t, "--maxmemory-policy", "volatile-lru")
	want := u.busyBoards()
	worker := u.worker()
	u.want(0, "submit", "--batch", "old", "--wait", "boards.txt")
	u.midChunk(redis, worker)

	before := redis.Client.Keys(t.Context(), "*").Val()
	setMaxMemory(t, redis, "1")
	testbed.Eventually(t, "every key with a TTL is evicted", func() bool {
		return strings.Contains(serverInfo(t, redis, "keyspace"), "expires=0,")
	})
	left := map[string]bool{}
	for _, key := range redis.Client.Keys(t.Context(), "*").Val() {
		left[key] = true
	}
	evicted := slices.DeleteFunc(before, func(key string) bool { return left[key] })
	if len(evicted) == 0 {
		t.Error("nothing was evicted")
	}
	dispensable := regexp.MustCompile(`^asynq:(servers:|workers:|\{.*\}:(processed|failed):\d)`)
	for _, key := range evicted {
		if !dispensable.MatchString(key) {
			t.Errorf("%s was evicted", key)
		}
	}

	worker.signal(syscall.SIGCONT).says("work is paused")
	u.want(2, "submit", "boards.txt").says("maxmemory")
	setMaxMemory(t, redis, "0")
	u.whole(redis.Config(), redis.Client, want)
}

func TestAVolatilePolicyAdmitsNoMoreThanFits(t *testing.T) {
	u, _ := setUp(t, "--maxmemory", "12mb", "--maxmemory-policy", "volatile-ttl")
	u.boards(testbed.Jobs(t, "marble", 6, 60_000))
	u.want(2, "submit", "boards.txt").says("kept for results to come")
}

func TestOpenRectanglesAreAdmitted(t *testing.T) {
	testbed.Slow(t)
	u, redis := setUp(t, "--maxmemory", "64mb")
	rectangleOpen.write(u)
	u.submit()
	u.worker()
	u.want(0, "status", "b", "--wait")
	if refusedForMemory(t, redis) {
		t.Error("their results did not fit")
	}
}

func TestABatchWithoutKeysNeedsLessRoom(t *testing.T) {
	u, redis := setUp(t, "--maxmemory", "12mb")
	u.noKeys = true
	want := u.boards(testbed.Jobs(t, "marble", 6, 60_000))
	u.submit()
	u.worker()
	u.whole(redis.Config(), redis.Client, want)
}
