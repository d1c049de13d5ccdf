//go:build unix

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"github.com/puzzleq/puzzleq/internal/reference"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

const million = 1_000_000

func (u *user) marbles(count int) {
	u.measure("gen", "marble", "--count", strconv.Itoa(count), "--format", "judge")
	u.keep("boards.txt")
}

// serve returns the address of the batches of a new server.
func (u *user) serve() string {
	address := "127.0.0.1:" + testbed.FreePort(u.t)
	u.start("serve", "--listen", address).says(address)
	return "http://" + address + "/v1/batches"
}

func BenchmarkPipeline(b *testing.B) {
	u := newUser(b, "")
	u.marbles(million)
	medians(b, 3, func() figures {
		var plain, ceiling, command, overHTTP, bytes float64
		u.fresh(0, func(_ *user, redis *testbed.Redis, _ []*process) { plain = taskPerJob(b, redis) })
		u.fresh(1, func(u *user, redis *testbed.Redis, _ []*process) {
			empty := usedMemory(b, redis)
			command = million / u.measure("submit", "--wait", "--format", "jsonl", "boards.txt").wall
			bytes = (usedMemory(b, redis) - empty) / million
			u.wrote(million)
		})
		u.fresh(0, func(u *user, redis *testbed.Redis, _ []*process) { ceiling = redisAlone(u, redis) })
		u.fresh(1, func(u *user, _ *testbed.Redis, _ []*process) {
			boards, err := os.Open(filepath.Join(u.dir, "boards.txt"))
			testbed.Must(b, err)
			batches := u.serve()
			overHTTP = million / seconds(func() {
				accepted, err := http.Post(batches+"?batch=b", "text/plain", boards)
				testbed.Must(b, err)
				defer accepted.Body.Close()
				countLines(b, get(b, batches+"/b/results?wait=5m"), million)
			})
		})
		return figures{
			"jobs/s": command, "asynq-jobs/s": plain, "x-asynq": command / plain, "redis-alone-jobs/s": ceiling,
			"%-of-redis-alone": 100 * command / ceiling, "%-over-http": 100 * overHTTP / command, "bytes/job": bytes,
		}
	})
}

func get(t testing.TB, url string) io.Reader {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	testbed.Must(t, err)
	request.Header.Set("Accept-Encoding", "identity")
	reply, err := http.DefaultClient.Do(request)
	testbed.Must(t, err)
	t.Cleanup(func() { _ = reply.Body.Close() })
	return reply.Body
}

// taskPerJob returns the jobs a second of asynq used in the usual way, with many
// enqueuers and handlers and quick polling.
func taskPerJob(b *testing.B, r *testbed.Redis) float64 {
	client := redis.NewClient(&redis.Options{Addr: r.Addr, PoolSize: 64})
	defer client.Close()
	type task struct {
		Key  string
		Grid []string
	}
	var solved sync.WaitGroup
	server := asynq.NewServerFromRedisClient(client, asynq.Config{Concurrency: 32, TaskCheckInterval: 10 * time.Millisecond, LogLevel: asynq.FatalLevel})
	testbed.Must(b, server.Start(asynq.HandlerFunc(func(ctx context.Context, delivered *asynq.Task) error {
		defer solved.Done()
		var t task
		_ = json.Unmarshal(delivered.Payload(), &t) // written below
		p, _ := solver.NewPuzzle("marble", t.Grid)
		return client.Set(ctx, t.Key, reference.Shortest(p), 0).Err()
	})))
	defer server.Shutdown()

	jobs, enqueuer := testbed.Jobs(b, "marble", 10, 30_000), asynq.NewClientFromRedisClient(client)
	solved.Add(len(jobs))
	return float64(len(jobs)) / seconds(func() {
		var keys []string
		var senders errgroup.Group
		senders.SetLimit(16)
		for i, job := range jobs {
			t := task{Key: strconv.Itoa(i)}
			for row := range job.Puzzle.Rows {
				t.Grid = append(t.Grid, string(job.Puzzle.Row(row)))
			}
			keys = append(keys, t.Key)
			senders.Go(func() error {
				payload, _ := json.Marshal(t)
				_, err := enqueuer.Enqueue(asynq.NewTask("solve", payload))
				return err
			})
		}
		testbed.Must(b, senders.Wait())
		solved.Wait()
		for page := range slices.Chunk(keys, 1000) {
			testbed.Must(b, client.MGet(b.Context(), page...).Err())
		}
	})
}

// redisAlone returns the jobs a second of just writing the last output's lines as result keys, and reading them.
func redisAlone(u *user, r *testbed.Redis) float64 {
	lines, err := os.ReadFile(filepath.Join(u.dir, "out"))
	testbed.Must(u.t, err)
	var keys, pairs []string
	for line := range strings.Lines(string(lines)) {
		keys = append(keys, "puzzleq:result:"+strings.SplitN(line, `"`, 5)[3])
		pairs = append(pairs, keys[len(keys)-1], strings.TrimSpace(line))
	}
	return float64(len(keys)) / seconds(func() {
		var calls errgroup.Group
		calls.SetLimit(2)
		for page := range slices.Chunk(pairs, 8192) {
			calls.Go(func() error { return r.Client.MSet(u.t.Context(), page).Err() })
		}
		testbed.Must(u.t, calls.Wait())
		for page := range slices.Chunk(keys, 4096) {
			calls.Go(func() error { return r.Client.MGet(u.t.Context(), page...).Err() })
		}
		testbed.Must(u.t, calls.Wait())
	})
}

func BenchmarkLatency(b *testing.B) {
	bench := func(name string, workers int, run func(b *testing.B, u *user, redis *testbed.Redis, workers []*process)) {
		b.Run(name, func(b *testing.B) {
			newUser(b, "").fresh(workers, func(u *user, redis *testbed.Redis, workers []*process) { run(b, u, redis, workers) })
		})
	}
	bench("one-job", 1, func(b *testing.B, u *user, _ *testbed.Redis, _ []*process) {
		u.marbles(1)
		medians(b, 15, func() figures { return figures{"ms": 1000 * u.measure("submit", "--wait", "boards.txt").wall} })
	})
	bench("ten-behind-hard-boards", 1, func(b *testing.B, u *user, _ *testbed.Redis, _ []*process) {
		worst := families()[3]
		worst.count = 5000
		worst.write(u)
		u.submit("--priority", "high")
		worst.count = 10
		worst.write(u)
		medians(b, 7, func() figures { return figures{"ms": 1000 * u.measure("submit", "--wait", "boards.txt").wall} })
	})
	bench("new-worker", 0, func(b *testing.B, u *user, redis *testbed.Redis, _ []*process) {
		u.marbles(1)
		u.submit()
		client := testbed.Connect(b, redis.Config())
		report(b, figures{"ms": 1000 * seconds(func() {
			u.start("worker")
			_, err := client.Wait(b.Context(), "b")
			testbed.Must(b, err)
		})})
	})
	bench("two-workers-200-mazes", 0, func(b *testing.B, u *user, _ *testbed.Redis, _ []*process) {
		u.boards(testbed.Jobs(b, "pacman", 49, 200))
		single := u.via(strings.TrimPrefix(u.env[0], "PUZZLEQ_REDIS_URL="), "GOMAXPROCS=1")
		one, other := single.worker().cmd.Process, single.worker().cmd.Process
		medians(b, 5, func() figures {
			before, otherBefore := cpuSeconds(one), cpuSeconds(other)
			wall := u.measure("submit", "--wait", "boards.txt").wall
			spent, otherSpent := cpuSeconds(one)-before, cpuSeconds(other)-otherBefore
			return figures{"ms": 1000 * wall, "%-balance": 100 * min(spent, otherSpent) / max(spent, otherSpent)}
		})
	})
	bench("50-idle-workers", 50, func(b *testing.B, _ *user, redis *testbed.Redis, workers []*process) {
		inRedis, inWorker := cpuSeconds(redis.Process), cpuSeconds(workers[0].cmd.Process)
		wall := seconds(func() { <-time.After(10 * time.Second) })
		report(b, figures{
			"%-redis-core": 100 * (cpuSeconds(redis.Process) - inRedis) / wall, "%-core/worker": 100 * (cpuSeconds(workers[0].cmd.Process) - inWorker) / wall,
		})
	})
	bench("1000-waiters", 0, thousandWaiters)
}

// thousandWaiters measures from the end of a batch to each long poll's answer.
func thousandWaiters(b *testing.B, u *user, redis *testbed.Redis, _ []*process) {
	u.marbles(1)
	u.submit()
	batches, client := u.serve(), testbed.Connect(b, redis.Config())
	answered := make(chan time.Time, 1000)
	for range cap(answered) {
		go func() {
			var status tasks.Batch
			if err := json.NewDecoder(get(b, batches+"/b?wait=1m")).Decode(&status); err != nil || status.State != tasks.StateCanceled {
				b.Errorf("got %+v, %v", status, err)
			}
			answered <- time.Now()
		}()
	}
	<-time.After(2500 * time.Millisecond) // for all to connect, and off the beat of the slow poll
	connections, changed := number(redis.Client.InfoMap(b.Context(), "clients").Item("Clients", "connected_clients")), time.Now()
	_, err := client.Cancel(b.Context(), "b")
	testbed.Must(b, err)
	var waits []float64
	for range cap(answered) {
		waits = append(waits, 1000*(<-answered).Sub(changed).Seconds())
	}
	report(b, figures{"median-ms": waits[len(waits)/2], "last-ms": slices.Max(waits), "redis-connections": connections})
}

// slowest returns the milliseconds of the longest command in the slow log, which starts at 5.
func slowest(t testing.TB, redis *testbed.Redis) (longest float64) {
	for _, entry := range redis.Client.SlowLogGet(t.Context(), -1).Val() {
		if longest = max(longest, 1000*entry.Duration.Seconds()); entry.Duration > 50*time.Millisecond {
			t.Logf("%s: %.80q", entry.Duration, entry.Args[:2])
		}
	}
	return longest
}

func BenchmarkLarge(b *testing.B) {
	for _, jobs := range []int{million, 10 * million} {
		b.Run(fmt.Sprint("jobs=", jobs), func(b *testing.B) {
			newUser(b, "").fresh(1, func(u *user, redis *testbed.Redis, workers []*process) {
				u.marbles(jobs)
				submit, export := u.measure("submit", "--batch", "b", "boards.txt"), u.measure("results", "b", "--wait", "--json")
				u.wrote(jobs)
				report(b, figures{
					"s": submit.wall + export.wall, "submit-MiB": submit.peakMiB, "results-MiB": export.peakMiB,
					"worker-MiB": peakMiB(workers[0].cmd.Process), "redis-MiB": usedMemory(b, redis) / (1 << 20),
					"status-ms": 1000 * u.measure("status", "b").wall, "get-ms": 1000 * u.measure("get", fmt.Sprint("b:", jobs/2)).wall,
					"delete-s": u.measure("delete", "b").wall, "slowest-command-ms": slowest(b, redis),
				})
			})
		})
	}
	b.Run("10000-batches-of-100-from-20-submitters", func(b *testing.B) {
		newUser(b, "").fresh(1, func(_ *user, redis *testbed.Redis, _ []*process) {
			const submitters, each = 20, 500
			jobs := testbed.Jobs(b, "marble", 10, 100)
			var group errgroup.Group
			wall := seconds(func() {
				for range submitters {
					client := testbed.Connect(b, redis.Config())
					group.Go(func() error { return submitMany(b.Context(), client, each, jobs) })
				}
				testbed.Must(b, group.Wait())
			})
			report(b, figures{"s": wall, "batches/s": submitters * each / wall, "slowest-command-ms": slowest(b, redis)})
		})
	})
}

func submitMany(ctx context.Context, client *producer.Client, count int, jobs []tasks.Job) error {
	var ids []string
	for range count {
		batch, err := client.Submit(ctx, producer.Jobs(jobs...), producer.SubmitOptions{})
		if ids = append(ids, batch.ID); err != nil {
			return err
		}
	}
	for _, id := range ids {
		if lines, err := testbed.Lines(client.Results(ctx, id, producer.Query{Wait: true})); err != nil || strings.Count(lines, "\n") != len(jobs) {
			return fmt.Errorf("batch %s is not whole: %w", id, err)
		}
	}
	return nil
}
