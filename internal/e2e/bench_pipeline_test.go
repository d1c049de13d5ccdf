//go:build unix

package e2e

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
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
	"github.com/puzzleq/puzzleq/solver"
)

const million = 1_000_000

// BenchmarkPipeline takes a million small jobs through the queue, beside a baseline and a ceiling.
func BenchmarkPipeline(b *testing.B) {
	u := newUser(b, nowhere(b))
	u.marbles(million)
	medians(b, 3, func() figures {
		baseline := rateWithATaskPerJob(u)
		rate, bytesPerJob := rateOfTheCommand(u)
		packed := *u
		packed.noKeys = true
		packedRate, packedBytes := rateOfTheCommand(&packed)
		ceiling := rateOfRedisAlone(u)
		overHTTP := rateOverHTTP(u)
		return figures{
			"jobs/s":             rate,
			"asynq-jobs/s":       baseline,
			"x-asynq":            rate / baseline,
			"redis-alone-jobs/s": ceiling,
			"%-of-redis-alone":   100 * rate / ceiling,
			"%-over-http":        100 * overHTTP / rate,
			"bytes/job":          bytesPerJob,
			"no-keys-jobs/s":     packedRate,
			"no-keys-x-asynq":    packedRate / baseline,
			"no-keys-bytes/job":  packedBytes,
		}
	})
}

// BenchmarkRun shows whether the memory of run depends on the size of its input.
func BenchmarkRun(b *testing.B) {
	for _, jobs := range []int{million, 4 * million} {
		b.Run("jobs="+strconv.Itoa(jobs), func(b *testing.B) {
			u := newUser(b, nowhere(b))
			u.marbles(jobs)
			run := u.measure("run", "--json", "boards.txt")
			u.wrote(jobs)
			report(b, figures{"jobs/s": float64(jobs) / run.wall, "MiB": run.peakMiB})
		})
	}
}

func rateOfTheCommand(u *user) (jobsPerSecond, bytesPerJob float64) {
	r := u.startRig(1)
	defer r.stop()
	before := r.usedMemory()
	submit := r.measure("submit", "--wait", "--format", "jsonl", "boards.txt")
	after := r.usedMemory()
	r.wrote(million)
	return million / submit.wall, (after - before) / million
}

func rateOverHTTP(u *user) float64 {
	r := u.startRig(1)
	defer r.stop()
	boards, err := os.Open(r.path("boards.txt"))
	testbed.Must(r.t, err)
	batches := r.server() + "/v1/batches"
	return million / seconds(func() {
		accepted, err := http.Post(batches+"?batch=b", "text/plain", boards) // It closes the file.
		testbed.Must(r.t, err)
		defer accepted.Body.Close()
		results, err := getUncompressed(r.t, batches+"/b/results?wait=5m")
		testbed.Must(r.t, err)
		countLines(r.t, results, million)
	})
}

// getUncompressed returns the body of the reply to a GET. It is closed with the benchmark, outside any measurement.
func getUncompressed(t testing.TB, url string) (io.Reader, error) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept-Encoding", "identity")
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	t.Cleanup(func() { _ = reply.Body.Close() })
	return reply.Body, nil
}

// A wholeJob is the payload of the baseline's tasks.
type wholeJob struct {
	Key  string // where its result goes
	Grid []string
}

// rateWithATaskPerJob measures asynq used in the usual way, with many enqueuers and handlers and quick polling.
func rateWithATaskPerJob(u *user) float64 {
	r := u.startRig(0)
	defer r.stop()
	client := redis.NewClient(&redis.Options{Addr: r.redis.Addr, PoolSize: 64})
	defer client.Close()

	var unsolved sync.WaitGroup
	server := asynq.NewServerFromRedisClient(client, asynq.Config{
		Concurrency:       32,
		TaskCheckInterval: 10 * time.Millisecond,
		LogLevel:          asynq.FatalLevel,
	})
	testbed.Must(r.t, server.Start(asynq.HandlerFunc(func(ctx context.Context, task *asynq.Task) error {
		defer unsolved.Done()
		return solveWholeJob(ctx, client, task)
	})))
	defer server.Shutdown()

	jobs := testbed.Jobs(r.t, "marble", 10, 30_000)
	enqueuer := asynq.NewClientFromRedisClient(client)
	unsolved.Add(len(jobs))
	return float64(len(jobs)) / seconds(func() {
		var keys []string
		var senders errgroup.Group
		senders.SetLimit(16)
		for i, job := range jobs {
			whole := wholeJob{Key: strconv.Itoa(i)}
			for row := range job.Puzzle.Rows {
				whole.Grid = append(whole.Grid, string(job.Puzzle.Row(row)))
			}
			keys = append(keys, whole.Key)
			senders.Go(func() error { return enqueueWholeJob(enqueuer, whole) })
		}
		testbed.Must(r.t, senders.Wait())
		unsolved.Wait()
		for page := range slices.Chunk(keys, 1000) {
			testbed.Must(r.t, client.MGet(r.t.Context(), page...).Err())
		}
	})
}

func enqueueWholeJob(enqueuer *asynq.Client, job wholeJob) error {
	payload, err := json.Marshal(job)
	if err != nil {
		return err
	}
	_, err = enqueuer.Enqueue(asynq.NewTask("solve", payload))
	return err
}

func solveWholeJob(ctx context.Context, client *redis.Client, task *asynq.Task) error {
	var job wholeJob
	if err := json.Unmarshal(task.Payload(), &job); err != nil {
		return err
	}
	puzzle, err := solver.NewPuzzle("marble", job.Grid)
	if err != nil {
		return err
	}
	return client.Set(ctx, job.Key, reference.Shortest(puzzle), 0).Err()
}

// rateOfRedisAlone measures just writing the last measured output's lines as result keys, and reading them.
func rateOfRedisAlone(u *user) float64 {
	r := u.startRig(0)
	defer r.stop()
	var keys, pairs []string
	for line := range strings.Lines(readFile(r.t, r.path(measuredOutput))) {
		id, _, _ := strings.Cut(strings.TrimPrefix(line, `{"id":"`), `"`)
		key := "puzzleq:result:" + id
		keys = append(keys, key)
		pairs = append(pairs, key, strings.TrimSpace(line))
	}
	return float64(len(keys)) / seconds(func() {
		var calls errgroup.Group
		calls.SetLimit(2)
		for page := range slices.Chunk(pairs, 8192) {
			calls.Go(func() error { return r.redis.Client.MSet(r.t.Context(), page).Err() })
		}
		testbed.Must(r.t, calls.Wait())
		for page := range slices.Chunk(keys, 4096) {
			calls.Go(func() error { return r.redis.Client.MGet(r.t.Context(), page...).Err() })
		}
		testbed.Must(r.t, calls.Wait())
	})
}
