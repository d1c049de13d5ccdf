//go:build unix

package e2e

import (
	"syscall"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// logTimeSince logs how long something took. The figure is for people, and nothing asserts it.
func logTimeSince(t *testing.T, began time.Time, what string) {
	t.Helper()
	t.Logf("%s in %.1f s", what, time.Since(began).Seconds())
}

func TestKilledWorker(t *testing.T) { withAndWithoutKeys(t, testKilledWorker) }

func testKilledWorker(t *testing.T, u *user, redis *testbed.Redis) {
	want := u.busyBoards()
	victim := u.worker()
	u.midChunk(redis, victim)
	victim.signal(syscall.SIGKILL)

	defer logTimeSince(t, time.Now(), "finished")
	u.worker().says(recoveredWork)
	u.whole(redis.Config(), redis.Client, want)
}

func TestWorkerKilledJustAfterADequeue(t *testing.T) {
	withAndWithoutKeys(t, testWorkerKilledJustAfterADequeue)
}

func testWorkerKilledJustAfterADequeue(t *testing.T, u *user, redis *testbed.Redis) {
	want := u.busyBoards()
	u.submit()
	for _, queue := range []string{"asynq:{puzzleq-normal-start}", "asynq:{puzzleq-normal}"} {
		dequeue := redis.Client.LMove(t.Context(), queue+":pending", queue+":active", "RIGHT", "LEFT")
		testbed.Must(t, dequeue.Err())
	}

	defer logTimeSince(t, time.Now(), "finished")
	u.worker().says(recoveredWork)
	u.whole(redis.Config(), redis.Client, want)
}

func TestFrozenWorkerWakesLate(t *testing.T) { withAndWithoutKeys(t, testFrozenWorkerWakesLate) }

func testFrozenWorkerWakesLate(_ *testing.T, u *user, redis *testbed.Redis) {
	want := u.busyBoards()
	frozen := u.worker()
	u.midChunk(redis, frozen)
	u.worker().says(recoveredWork)
	u.whole(redis.Config(), redis.Client, want)

	frozen.signal(syscall.SIGCONT).signal(syscall.SIGTERM).exits(0)
	u.whole(redis.Config(), redis.Client, want)
}

func TestCutOffWorker(t *testing.T) { withAndWithoutKeys(t, testCutOffWorker) }

func testCutOffWorker(t *testing.T, u *user, redis *testbed.Redis) {
	network := newProxy(t, redis.Addr)
	want := u.busyBoards()
	remote := u.via(network.url).worker()
	u.midChunk(redis, remote)
	network.cut()
	remote.signal(syscall.SIGCONT).says("waiting for Redis")
	u.worker()
	u.whole(redis.Config(), redis.Client, want)

	network.restore()
	remote.says("Redis is back").signal(syscall.SIGTERM).exits(0)
	u.whole(redis.Config(), redis.Client, want)
}

func TestStoppedWorkerHoldsNothing(t *testing.T) {
	withAndWithoutKeys(t, testStoppedWorkerHoldsNothing)
}

func testStoppedWorkerHoldsNothing(t *testing.T, u *user, redis *testbed.Redis) {
	listedAsAlive := func() bool {
		found, err := redis.Client.Exists(t.Context(), "puzzleq:{index}:alive").Result()
		testbed.Must(t, err)
		return found == 1
	}
	want := u.busyBoards()
	worker := u.worker()
	u.midChunk(redis, worker)
	if !listedAsAlive() {
		t.Fatal("a running worker is not listed as alive")
	}

	worker.signal(syscall.SIGTERM).signal(syscall.SIGCONT).exits(0)
	if hasLease(t, redis, "b") {
		t.Error("a stopped worker still holds a lease")
	}
	if listedAsAlive() {
		t.Error("a stopped worker is still listed as alive")
	}
	u.worker()
	u.whole(redis.Config(), redis.Client, want)
}

func TestStoppingWithoutRedis(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]syscall.Signal{"down": syscall.SIGKILL, "frozen": syscall.SIGSTOP} {
		t.Run(name, func(t *testing.T) {
			u, redis := setUp(t)
			u.busyBoards()
			worker := u.worker()
			u.midChunk(redis, worker)
			testbed.Must(t, redis.Process.Signal(fault))

			defer logTimeSince(t, time.Now(), "exited")
			worker.signal(syscall.SIGTERM).signal(syscall.SIGCONT).exits(0)
		})
	}
}

func TestASecondSignalExitsAtOnce(t *testing.T) {
	u, redis := setUp(t)
	u.busyBoards()
	worker := u.worker()
	u.midChunk(redis, worker)
	testbed.Must(t, redis.Process.Signal(syscall.SIGSTOP))
	worker.signal(syscall.SIGCONT).signal(syscall.SIGTERM).says("worker stopping")

	// A signal that closely follows the first counts as the same one, so this sends several.
	testbed.Eventually(t, "the worker has exited", func() bool {
		worker.signal(syscall.SIGTERM)
		return worker.hasExited()
	})
	worker.exits(143)
}
