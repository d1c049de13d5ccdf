//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hibiken/asynq"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

// timed logs how long the rest of a test takes. The figure is for people; nothing asserts it.
func timed(t *testing.T, what string) func() {
	began := time.Now()
	return func() { t.Logf("%s in %.1f s", what, time.Since(began).Seconds()) }
}

func TestKilledWorker(t *testing.T) {
	u, redis := setUp(t)
	want, victim := u.busyBoards(), u.worker()
	u.midChunk(redis, victim)
	victim.signal(syscall.SIGKILL)
	defer timed(t, "finished")()
	u.worker()
	u.whole(redis.Config(), redis.Client, want)
}

func TestWorkerKilledJustAfterADequeue(t *testing.T) {
	u, redis := setUp(t)
	want := u.busyBoards()
	u.submit()
	testbed.Must(t, redis.Client.LMove(t.Context(), "asynq:{puzzleq-normal}:pending", "asynq:{puzzleq-normal}:active", "RIGHT", "LEFT").Err())
	defer timed(t, "finished")()
	u.worker().says("recovered lost work")
	u.whole(redis.Config(), redis.Client, want)
}

func TestFrozenWorkerWakesLate(t *testing.T) {
	u, redis := setUp(t)
	want, sleeper := u.busyBoards(), u.worker()
	u.midChunk(redis, sleeper)
	u.worker()
	u.whole(redis.Config(), redis.Client, want)
	sleeper.signal(syscall.SIGCONT).signal(syscall.SIGTERM).exits(0)
	u.whole(redis.Config(), redis.Client, want)
}

func TestCutOffWorker(t *testing.T) {
	u, redis := setUp(t)
	network := newProxy(t, redis.Addr)
	want, remote := u.busyBoards(), u.via(network.url).worker()
	u.midChunk(redis, remote)
	network.closed.Store(true)
	network.drop()
	remote.signal(syscall.SIGCONT).says("waiting for Redis")
	u.worker()
	u.whole(redis.Config(), redis.Client, want)
	network.closed.Store(false)
	remote.says("Redis is back").signal(syscall.SIGTERM).exits(0)
	u.whole(redis.Config(), redis.Client, want)
}

func TestStoppedWorkerHoldsNothing(t *testing.T) {
	u, redis := setUp(t)
	want, leaver := u.busyBoards(), u.worker()
	u.midChunk(redis, leaver)
	leaver.signal(syscall.SIGTERM).signal(syscall.SIGCONT).exits(0)
	if held := redis.Client.Exists(t.Context(), "puzzleq:batch:{b}:leases", "puzzleq:{index}:alive").Val(); held > 0 {
		t.Error("a stopped worker still holds a lease, or counts as alive")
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
			patient := u.worker()
			u.midChunk(redis, patient)
			testbed.Must(t, redis.Process.Signal(fault))
			defer timed(t, "exited")()
			patient.signal(syscall.SIGTERM).signal(syscall.SIGCONT).exits(0)
		})
	}
}

func TestASecondSignalExitsAtOnce(t *testing.T) {
	u, redis := setUp(t)
	u.busyBoards()
	hurried := u.worker()
	u.midChunk(redis, hurried)
	testbed.Must(t, redis.Process.Signal(syscall.SIGSTOP))
	hurried.signal(syscall.SIGCONT).signal(syscall.SIGTERM).says("worker stopping")
	testbed.Eventually(t, "a signal finds it gone", func() bool { return hurried.cmd.Process.Signal(syscall.SIGTERM) != nil })
	hurried.exits(143)
}

func TestRedisRestarts(t *testing.T) {
	u, redis := setUp(t, "--appendonly", "yes")
	want, worker := u.busyBoards(), u.worker()
	u.midChunk(redis, worker)
	results, status := u.start("results", "b", "--wait", "--json"), u.start("status", "b", "--wait")
	results.says("no worker")
	status.says("no worker")
	redis.Kill()
	worker.signal(syscall.SIGCONT).says("waiting for Redis")
	results.says("cannot reach Redis")
	redis.Start()
	defer timed(t, "finished")()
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
		return redis.Client.HExists(t.Context(), "puzzleq:batch:{b}", "ended").Val()
	})
	waiter.exits(0).prints(want)
	u.whole(redis.Config(), redis.Client, want)
}

func TestLostReplies(t *testing.T) {
	u, redis := setUp(t)
	want, network := u.busyBoards(), newProxy(t, redis.Addr)
	remote := u.via(network.url)
	remote.worker()
	network.loseEvery.Store(7)
	remote.want(0, "submit", "--batch", "b", "--wait", "--json", "boards.txt").prints(want)
	u.whole(redis.Config(), redis.Client, want)
	if network.lost.Load() < 20 {
		t.Errorf("only %d replies were lost", network.lost.Load())
	}
}

func TestTasksVanish(t *testing.T) {
	u, redis := setUp(t)
	want := u.busyBoards()
	u.submit()
	inspector := asynq.NewInspectorFromRedisClient(redis.Client)
	archived, err := inspector.ArchiveAllPendingTasks(tasks.FrontQueue)
	testbed.Must(t, err)
	queued, err := inspector.ListPendingTasks(tasks.Normal.Queue())
	if err != nil || archived != 1 {
		t.Fatalf("archived %d tasks, %v", archived, err)
	}
	testbed.Must(t, inspector.DeleteTask(tasks.Normal.Queue(), queued[3].ID))
	redis.Client.Del(t.Context(), "asynq:{puzzleq-normal}:t:"+queued[5].ID, "asynq:queues")
	u.worker()
	u.whole(redis.Config(), redis.Client, want)
}

func TestRedisComesBackEmpty(t *testing.T) {
	u, redis := setUp(t)
	want, worker := u.busyBoards(), u.worker()
	u.midChunk(redis, worker)
	waiter := u.start("results", "b", "--wait").says("no worker")
	redis.Kill()
	redis.Start()
	worker.signal(syscall.SIGCONT)
	waiter.exits(2).says("Redis lost its data")
	u.submit()
	u.whole(redis.Config(), redis.Client, want)
}

func TestUnreadableData(t *testing.T) {
	t.Parallel()
	const batch, chunk = "puzzleq:batch:{b}", "puzzleq:batch:{b}:chunk:4097"
	for name, test := range map[string]struct {
		finished bool
		damage   []any
		want     string
	}{
		"no input":      {false, []any{"DEL", chunk}, "from job 4097: it is missing"},
		"newer input":   {false, []any{"HSET", chunk, "input", "\x02..."}, "upgrade puzzleq"},
		"no open list":  {false, []any{"DEL", batch + ":waiting"}, "missing"},
		"no counters":   {false, []any{"DEL", batch + ":counts"}, "counters are missing"},
		"newer batch":   {false, []any{"HSET", batch, "format", 2}, "upgrade puzzleq"},
		"no outcomes":   {true, []any{"HDEL", chunk, "outcomes"}, "from job 4097 are missing"},
		"torn outcomes": {true, []any{"HSET", chunk, "outcomes", "\x01 and so on"}, "damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			u, redis := setUp(t)
			u.boards(testbed.Jobs(t, "marble", 5, 5000))
			u.submit()
			if test.finished {
				u.worker()
				u.want(0, "status", "b", "--wait")
			}
			testbed.Must(t, redis.Client.Do(t.Context(), test.damage...).Err())
			u.worker()
			u.want(2, "results", "b", "--wait").says(test.want)
			if !test.finished {
				u.want(2, "status", "b", "--wait").says(test.want)
			}
			u.want(0, "status")
			if name != "newer batch" {
				u.want(0, "delete", "b")
				if left := redis.Client.Keys(t.Context(), "puzzleq:*b[}:]*").Val(); len(left) > 0 {
					t.Errorf("delete left %d keys, such as %s", len(left), left[0])
				}
			}
		})
	}
}

func TestABatchThatWillNotFit(t *testing.T) {
	u, redis := setUp(t, "--maxmemory", "12mb")
	want := u.boards(testbed.Jobs(t, "marble", 6, 60_000))
	u.want(2, "submit", "--batch", "b", "boards.txt").says("raise maxmemory")
	u.want(2, "submit", "boards.txt").says("kept for results to come")
	u.worker()
	testbed.Eventually(t, "what was admitted is finished", func() bool {
		counts := redis.Client.HGetAll(t.Context(), "puzzleq:batch:{b}:counts").Val()
		return counts["finished"] == counts["total"]
	})
	if refusals := redis.Client.InfoMap(t.Context(), "errorstats").Item("Errorstats", "errorstat_OOM"); refusals != "" {
		t.Errorf("the results that were owed did not fit: %s", refusals)
	}
	redis.Client.ConfigSet(t.Context(), "maxmemory", "64mb")
	u.submit()
	u.whole(redis.Config(), redis.Client, want)
}

func TestLongPathsAreAllowedFor(t *testing.T) {
	u, _ := setUp(t, "--maxmemory", "12mb")
	snakes := families()[5]
	snakes.count = 30 // 4 MB of input, and about 10 MB of results
	snakes.write(u)
	u.want(2, "submit", "boards.txt").says("kept for results to come")
}

func TestRedisFillsAnyway(t *testing.T) {
	u, redis := setUp(t)
	want, worker := u.busyBoards(), u.worker()
	u.want(0, "submit", "--batch", "old", "--wait", "boards.txt")
	u.midChunk(redis, worker)
	redis.Client.ConfigSet(t.Context(), "maxmemory", "1")
	worker.signal(syscall.SIGCONT).says("work is paused")
	u.statusSays("maxmemory")
	u.want(0, "delete", "old")
	if left := redis.Client.Keys(t.Context(), "puzzleq:*:*old*").Val(); len(left) > 0 {
		t.Errorf("delete left %d keys in a full Redis", len(left))
	}
	redis.Client.ConfigSet(t.Context(), "maxmemory", "0")
	u.whole(redis.Config(), redis.Client, want)
}

func TestEvictingRedis(t *testing.T) {
	u, redis := setUp(t, "--maxmemory-policy", "allkeys-lru")
	u.boards(testbed.Jobs(t, "marble", 6, 3))
	u.want(2, "submit", "boards.txt").says("maxmemory-policy allkeys-lru")
	u.want(2, "worker").says("PUZZLEQ_REDIS_ALLOW_EVICTION")
	u.via(redis.URL(), "PUZZLEQ_REDIS_ALLOW_EVICTION=true").want(0, "submit", "boards.txt")
	testbed.Must(t, redis.Client.Do(t.Context(), "ACL", "SETUSER", "default", "-info", "-config").Err())
	u.want(0, "run", "--redis", redis.URL(), "boards.txt")
}

func TestSubmitDiesHalfway(t *testing.T) {
	u, redis := setUp(t)
	want := u.boards(testbed.Jobs(t, "marble", 8, 20_000))
	boards, err := os.ReadFile(filepath.Join(u.dir, "boards.txt"))
	testbed.Must(t, err)
	submit := u.start("submit", "--batch", "b")
	_, err = submit.in.Write(boards[:len(boards)/2])
	testbed.Must(t, err)
	u.statusSays("of 8,192")
	submit.signal(syscall.SIGKILL)
	u.worker()
	u.statusSays("submit stopped halfway")
	u.want(3, "results", "b").says("not fully submitted")
	u.submit()
	// The jobs that came through the pipe keep it as their source.
	u.whole(redis.Config(), redis.Client, strings.Replace(want, `"boards.txt:`, `"stdin:`, 8192))
	u.submit()
	u.want(2, "submit", "--batch", "b", "--max-moves", "3", "boards.txt").says("holds other input")
}
