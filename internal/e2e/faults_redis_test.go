//go:build unix

package e2e

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hibiken/asynq"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

func TestRedisRestarts(t *testing.T) {
	u, redis := setUp(t, "--appendonly", "yes")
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

func TestRedisLosesItsScripts(t *testing.T) {
	u, redis := setUp(t)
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

func TestLostReplies(t *testing.T) {
	u, redis := setUp(t)
	want := u.busyBoards()
	network := newProxy(t, redis.Addr)
	remote := u.via(network.url)
	remote.worker()
	network.loseEvery.Store(7)
	remote.want(0, "submit", "--batch", "b", "--wait", "--json", "boards.txt").prints(want)
	u.whole(redis.Config(), redis.Client, want)
	if lost := network.lost.Load(); lost < 20 {
		t.Errorf("only %d replies were lost", lost)
	}
}

// TestTasksVanish has one task archived, one deleted and one stripped of its message, and the list of queues lost.
func TestTasksVanish(t *testing.T) {
	u, redis := setUp(t)
	want := u.busyBoards()
	u.submit()

	inspector := asynq.NewInspectorFromRedisClient(redis.Client)
	archived, err := inspector.ArchiveAllPendingTasks(tasks.FrontQueue)
	if err != nil || archived != 1 {
		t.Fatalf("archived %d tasks, want 1: %v", archived, err)
	}
	queued, err := inspector.ListPendingTasks(tasks.Normal.Queue())
	testbed.Must(t, err)
	testbed.Must(t, inspector.DeleteTask(tasks.Normal.Queue(), queued[3].ID))
	deleted, err := redis.Client.Del(t.Context(), "asynq:{puzzleq-normal}:t:"+queued[5].ID, "asynq:queues").Result()
	if err != nil || deleted != 2 {
		t.Fatalf("deleted %d keys, want 2: %v", deleted, err)
	}

	u.worker().says(recoveredWork)
	u.whole(redis.Config(), redis.Client, want)
}

func TestRedisComesBackEmpty(t *testing.T) {
	u, redis := setUp(t)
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
