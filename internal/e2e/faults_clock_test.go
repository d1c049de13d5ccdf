//go:build linux

package e2e

import (
	"fmt"
	"os/exec"
	"syscall"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

// withSettableClock restarts Redis, and returns a function that sets its clock back an hour.
func (u *user) withSettableClock(redis *testbed.Redis) (setBack func()) {
	u.t.Helper()
	library := u.path("clock.so")
	define := fmt.Sprintf("-DCLOCK_FILE=%q", u.path("set-back"))
	compile := exec.Command(testbed.Need(u.t, "gcc"), "-shared", "-fPIC", define, "-o", library, "testdata/clock.c")
	if output, err := compile.CombinedOutput(); err != nil {
		u.t.Fatalf("%v: %s", err, output)
	}
	redis.Kill()
	redis.Env = []string{"LD_PRELOAD=" + library}
	redis.Start()

	return func() {
		u.t.Helper()
		before := redis.Client.Time(u.t.Context()).Val()
		u.write("set-back", "")
		if after := redis.Client.Time(u.t.Context()).Val(); !after.Before(before) {
			u.t.Fatalf("the clock went from %v to %v", before, after)
		}
	}
}

func TestADeadWorkersChunkIsRecoveredAfterTheClockIsSetBack(t *testing.T) {
	u, redis := setUp(t)
	setBack := u.withSettableClock(redis)
	want := u.busyBoards()
	victim := u.worker()
	u.midChunk(redis, victim)
	victim.signal(syscall.SIGKILL)
	setBack()

	u.statusSays(tasks.StalledNoWorker)
	if status := u.status(); status.JobsPerSecond != 0 {
		t.Errorf("got %+v", status)
	}
	u.worker().says(recoveredWork)
	u.whole(redis.Config(), redis.Client, want)
	testbed.Eventually(t, "the dead worker is off the list, and there is no backlog", func() bool {
		workers := redis.Client.HLen(t.Context(), "puzzleq:{index}:workers").Val()
		return workers == 1 && redis.Client.HGet(t.Context(), "puzzleq:{index}:system", "backlog").Val() == "0"
	})
}

func TestLostTasksAreSentAgainAfterTheClockIsSetBack(t *testing.T) {
	u, redis := setUp(t)
	setBack := u.withSettableClock(redis)
	want := u.busyBoards()
	u.submit()
	testbed.Must(t, redis.Client.Del(t.Context(), redis.Client.Keys(t.Context(), "asynq:{*").Val()...).Err())
	setBack()

	u.worker().says(recoveredWork)
	u.whole(redis.Config(), redis.Client, want)
}

func TestADeadSubmitIsNoticedAfterTheClockIsSetBack(t *testing.T) {
	u, redis := setUp(t)
	setBack := u.withSettableClock(redis)
	u.boards(testbed.Jobs(t, "marble", 5, 3))
	submit := u.start("submit", "--batch", "b")
	submit.send(readFile(t, u.path("boards.txt")))
	testbed.Eventually(t, "some jobs are stored", func() bool { return u.status().Total > 0 })
	submit.signal(syscall.SIGKILL).exitCode()
	setBack()
	u.statusSays(tasks.StalledAbandoned)
}
