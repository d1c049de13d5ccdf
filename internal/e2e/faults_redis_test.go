//go:build unix

package e2e

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hibiken/asynq"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

func TestRedisRestarts(t *testing.T) {
	withAndWithoutKeys(t, testRedisRestarts, "--appendonly", "yes")
}

func testRedisRestarts(t *testing.T, u *user, redis *testbed.Redis) {
	want := u.busyBoards()
	worker := u.worker()
	u.midChunk(redis, worker)
	results := u.start("results", "b", "--wait", "--json")
	status := u.start("status", "b", "--wait")
	results.says("no worker")
	status.says("no worker")

	redis.Kill()
	worker.signal(syscall.SIGCONT).says("waiting for Redis")
	results.says("cannot reach Redis")
	redis.Start()

	defer logTimeSince(t, time.Now(), "finished")
	results.exits(0).prints(want)
	status.exits(0)
	u.whole(redis.Config(), redis.Client, want)
	if log := worker.err.String(); strings.Count(log, "\n") > 6 {
		t.Errorf("the worker logged too much:\n%s", log)
	}
}

func TestRedisLosesItsScripts(t *testing.T) { withAndWithoutKeys(t, testRedisLosesItsScripts) }

func testRedisLosesItsScripts(t *testing.T, u *user, redis *testbed.Redis) {
	want := u.busyBoards()
	u.worker()
	waiter := u.start("submit", "--batch", "b", "--wait", "--json", "boards.txt")
	testbed.Eventually(t, "the batch has ended", func() bool {
		testbed.Must(t, redis.Client.ScriptFlush(t.Context()).Err())
		return hasEnded(t, redis, "b")
	})
	waiter.exits(0).prints(want)
	u.whole(redis.Config(), redis.Client, want)
}

func TestLostReplies(t *testing.T) { withAndWithoutKeys(t, testLostReplies) }

func testLostReplies(t *testing.T, u *user, redis *testbed.Redis) {
	want := u.busyBoards()
	network := newProxy(t, redis.Addr)
	remote := u.via(network.url)
	remote.worker()
	network.loseEvery.Store(7)
	testbed.Eventually(t, "batches have come through 40 lost replies", func() bool {
		remote.want(0, "submit", "--batch", "b", "--wait", "--json", "boards.txt").prints(want)
		u.whole(redis.Config(), redis.Client, want)
		u.want(0, "delete", "b")
		return network.lost.Load() >= 40
	})
}

// TestTasksVanish loses every task of a batch, in each of the ways that asynq can.
func TestTasksVanish(t *testing.T) { withAndWithoutKeys(t, testTasksVanish) }

func testTasksVanish(t *testing.T, u *user, redis *testbed.Redis) {
	want := u.busyBoards()
	u.submit()
	u.want(0, "submit", "--batch", "deleted", "--priority", "low", "boards.txt")

	inspector := asynq.NewInspectorFromRedisClient(redis.Client)
	loseOne := func(lose func(queue string) (int, error), queue string) {
		if lost, err := lose(queue); err != nil || lost != 1 {
			t.Fatalf("lost %d tasks of %s, want 1: %v", lost, queue, err)
		}
	}
	stripMessages := func(queue string) (int, error) {
		messages := redis.Client.Keys(t.Context(), "asynq:{"+queue+"}:t:*").Val()
		return len(messages), redis.Client.Del(t.Context(), messages...).Err()
	}
	loseOne(inspector.ArchiveAllPendingTasks, "puzzleq-normal-start")
	loseOne(stripMessages, "puzzleq-normal")
	loseOne(inspector.DeleteAllPendingTasks, "puzzleq-low-start")
	loseOne(inspector.DeleteAllPendingTasks, "puzzleq-low")
	testbed.Must(t, redis.Client.Del(t.Context(), "asynq:queues").Err())

	u.worker().says(recoveredWork)
	u.whole(redis.Config(), redis.Client, want)
	u.want(0, "results", "deleted", "--wait", "--json").prints(renameBatch(want, "b", "deleted"))
}

func TestRedisComesBackEmpty(t *testing.T) { withAndWithoutKeys(t, testRedisComesBackEmpty) }

func testRedisComesBackEmpty(_ *testing.T, u *user, redis *testbed.Redis) {
	want := u.busyBoards()
	worker := u.worker()
	u.midChunk(redis, worker)
	waiter := u.start("results", "b", "--wait").says("no worker")

	redis.Kill()
	redis.Start()
	worker.signal(syscall.SIGCONT)
	waiter.exits(2).says("Redis lost its data")

	u.submit()
	u.whole(redis.Config(), redis.Client, want)
}
