package worker_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
	"github.com/puzzleq/puzzleq/worker"
)

// With this set to a Redis URL, the test binary is a worker that dies of any job named poison.
const fragileVariable = "PUZZLEQ_TEST_FRAGILE_WORKER"

func TestMain(m *testing.M) {
	if url := os.Getenv(fragileVariable); url != "" {
		w, err := worker.New(context.Background(), worker.Options{Redis: tasks.Redis{URL: url}})
		if err == nil {
			w.BeforeEachJob(func(_ context.Context, job *tasks.Job) {
				if job.Name == "poison" {
					os.Exit(9)
				}
			})
			err = w.Run(context.Background())
		}
		panic(err)
	}
	// These tests wait on turns and heartbeats, and hardly use a core. The command line can still set another number.
	_ = flag.Set("test.parallel", "8")
	goleak.VerifyTestMain(m)
}

// start runs a one-slot worker that calls before ahead of each job.
func start(t *testing.T, redis tasks.Redis, before func(context.Context, *tasks.Job)) (stop func()) {
	t.Helper()
	w, err := worker.New(t.Context(), worker.Options{Redis: redis, Concurrency: 1, Logger: testbed.Logger(t)})
	testbed.Must(t, err)
	w.BeforeEachJob(before)
	return run(t, w)
}

// run runs a worker until stop is called or the test ends.
func run(t *testing.T, w *worker.Worker) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- w.Run(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		testbed.Must(t, <-stopped)
	})
	t.Cleanup(stop)
	return stop
}

func submit(t *testing.T, client *producer.Client, jobs []tasks.Job, opts producer.SubmitOptions) {
	t.Helper()
	_, err := client.Submit(t.Context(), producer.Jobs(jobs...), opts)
	testbed.Must(t, err)
}

// stuck is a job that never ends by itself.
func stuck(entered, left chan<- struct{}) func(context.Context, *tasks.Job) {
	return func(ctx context.Context, _ *tasks.Job) {
		close(entered)
		<-ctx.Done()
		close(left)
	}
}

func TestStoppingHandsBackALongChunk(t *testing.T) {
	t.Parallel()
	redis := testbed.StartRedis(t)
	client := testbed.Connect(t, redis.Config())
	jobs := testbed.Jobs(t, "marble", 6, 5)
	entered := make(chan struct{})
	stop := start(t, redis.Config(), stuck(entered, make(chan struct{})))
	submit(t, client, jobs, producer.SubmitOptions{Batch: "long"})
	<-entered
	stop()
	if err := redis.Client.ZScore(t.Context(), "puzzleq:batch:{long}:waiting", "1").Err(); err != nil {
		t.Errorf("the chunk that was being solved is not waiting: %v", err)
	}
	testbed.StartWorker(t, redis.Config())
	testbed.Whole(t, client, redis.Client, "long", testbed.Undisturbed(t, "long", jobs))
}

func TestCancelStopsARunningSearch(t *testing.T) {
	t.Parallel()
	redis := testbed.AnyRedis(t)
	client := testbed.Connect(t, redis)
	entered := make(chan struct{})
	left := make(chan struct{})
	start(t, redis, stuck(entered, left))
	submit(t, client, testbed.Jobs(t, "marble", 6, 5), producer.SubmitOptions{Batch: "long"})
	<-entered
	status, err := client.Cancel(t.Context(), "long")
	<-left
	if err != nil || status.Counts.Canceled != 5 {
		t.Errorf("got %+v, %v", status, err)
	}
}

func TestOnlyTheGuiltyJobFails(t *testing.T) {
	t.Parallel()
	redis := testbed.StartRedis(t)
	client := testbed.Connect(t, redis.Config())
	jobs := testbed.Jobs(t, "marble", 6, chunk.MaxJobs+20)
	jobs[chunk.MaxJobs+6].Name = "poison"
	submit(t, client, jobs, producer.SubmitOptions{Batch: "toxic"})

	ctx, stop := context.WithCancel(t.Context())
	deaths := make(chan int)
	go func() {
		count := -1 // The last worker does not die of the job, but is killed at the end.
		for ; ctx.Err() == nil && count < 20; count++ {
			fragile := exec.CommandContext(ctx, os.Args[0])
			fragile.Env = append(os.Environ(), fragileVariable+"="+redis.URL(), "GORACE=atexit_sleep_ms=0")
			_ = fragile.Run()
			// Spare the test the wait for the dead worker's leases.
			const leases = "puzzleq:batch:{toxic}:leases"
			for _, first := range redis.Client.ZRange(ctx, leases, 0, -1).Val() {
				redis.Client.Do(ctx, "ZADD", leases, "XX", 0, first)
			}
		}
		deaths <- count
	}()
	defer func() {
		stop()
		if count := <-deaths; count != 5 {
			t.Errorf("the job failed after %d deaths, want 5", count)
		}
	}()
	want := strings.SplitAfter(testbed.Undisturbed(t, "toxic", jobs), "\n")
	want[chunk.MaxJobs+6] = fmt.Sprintf(`{"id":"toxic:%d","kind":"marble","name":"poison","status":"failed",`+
		`"error":"workers keep crashing on this job; check their logs and memory limits",`+
		`"source":"boards.txt:%[1]d"}`+"\n", chunk.MaxJobs+7)
	testbed.Whole(t, client, redis.Client, "toxic", strings.Join(want, ""))
}

func TestAnIdleWorkerPollsSlowly(t *testing.T) {
	t.Parallel()
	redis := testbed.StartRedis(t)
	testbed.StartWorker(t, redis.Config())
	beats := awaitHeartbeats(t, redis, 3)
	stats := redis.Client.InfoMap(t.Context(), "commandstats").Item("Commandstats", "cmdstat_rpoplpush")
	polls, _ := strconv.Atoi(strings.TrimPrefix(strings.Split(stats, ",")[0], "calls="))
	if polls == 0 || polls > 12*beats {
		t.Errorf("%d polls of a queue in %d heartbeats", polls, beats)
	}
}

// awaitHeartbeats returns how many the one worker has sent, once that is at least so many.
func awaitHeartbeats(t *testing.T, redis *testbed.Redis, least int) int {
	t.Helper()
	var report struct{ Beat int }
	testbed.Eventually(t, "some heartbeats have passed", func() bool {
		for _, text := range redis.Client.HVals(t.Context(), "puzzleq:{index}:workers").Val() {
			testbed.Must(t, json.Unmarshal([]byte(text), &report))
		}
		return report.Beat >= least
	})
	return report.Beat
}
