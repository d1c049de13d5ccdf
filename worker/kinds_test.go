package worker_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
	"github.com/puzzleq/puzzleq/worker"
)

// startKnowing runs a one-slot worker that knows only some kinds, and fails the test if it is given another.
// It pauses before each job that is named slow, so that its chunk is split.
func startKnowing(t *testing.T, redis tasks.Redis, kinds ...string) {
	t.Helper()
	w, err := worker.New(t.Context(), worker.Options{Redis: redis, Concurrency: 1, Logger: testbed.Logger(t)})
	testbed.Must(t, err)
	w.KnowOnly(kinds...)
	w.BeforeEachJob(func(_ context.Context, job *tasks.Job) {
		if !slices.Contains(kinds, job.KindName()) {
			t.Errorf("a worker for %v was given a %s", kinds, job.KindName())
		}
		if job.Name == "slow" {
			time.Sleep(150 * time.Millisecond)
		}
	})
	run(t, w)
}

func awaitStall(t *testing.T, client *producer.Client, finished int, reason string) {
	t.Helper()
	testbed.Eventually(t, strconv.Itoa(finished)+" jobs are finished, and the status says "+reason, func() bool {
		status, err := client.Status(t.Context(), "b")
		testbed.Must(t, err)
		return status.Finished == finished && strings.Contains(status.Stalled, reason)
	})
}

// withOneNewKind returns marble jobs, of which the third is of a kind that no worker knows.
func withOneNewKind(t *testing.T, count int) []tasks.Job {
	jobs := testbed.Jobs(t, "marble", 6, count)
	newKind := *jobs[2].Puzzle.Kind
	newKind.Name = "pinball"
	jobs[2].Puzzle.Kind = &newKind
	return jobs
}

func TestAnUnknownKindStopsOnlyItsOwnJobs(t *testing.T) {
	testbed.OnEachRedis(t, func(t *testing.T, redis tasks.Redis) {
		client := testbed.Connect(t, redis)
		testbed.StartWorker(t, redis)
		submit(t, client, withOneNewKind(t, 5000), producer.SubmitOptions{Batch: "b"})
		awaitStall(t, client, 4999, `no live worker knows the kind "pinball"`)

		ctx, cancel := context.WithTimeout(t.Context(), testbed.Patience)
		defer cancel()
		neighbour, err := client.Get(ctx, tasks.JobID{Batch: "b", Number: 4}, producer.Query{Wait: true})
		if err != nil || neighbour.Status == tasks.Pending {
			t.Errorf("its neighbour is %s: %v", neighbour.Status, err)
		}
		errWaits := errors.New("it waits")
		giveUp := func(tasks.Batch) error { return errWaits }
		lines, err := testbed.Lines(client.Results(ctx, "b", producer.Query{Wait: true, Waiting: giveUp}))
		if strings.Count(lines, "\n") != 2 || !errors.Is(err, errWaits) {
			t.Errorf("a reader that waits got %q and %v, want the two jobs before it", lines, err)
		}

		id := tasks.JobID{Batch: "b", Number: 3}
		job, err := client.Get(ctx, id, producer.Query{})
		if job.Status != tasks.Pending || job.KindName() != "pinball" {
			t.Errorf("got %+v, %v", job, err)
		}
		job, err = client.Get(ctx, id, producer.Query{Puzzles: true})
		if err != nil || job.KindName() != "pinball" || len(job.Puzzle.Cells) > 0 {
			t.Errorf("got %+v, %v; want the job without its board", job, err)
		}
		submit(t, client, withOneNewKind(t, 5000), producer.SubmitOptions{Batch: "b"})
	})
}

func TestEachKindWaitsForItsWorker(t *testing.T) {
	t.Parallel()
	redis := testbed.StartRedis(t)
	client := testbed.Connect(t, redis.Config())
	jobs := slices.Concat(
		testbed.Jobs(t, "marble", 6, 3000), testbed.Jobs(t, "pacman", 5, 2000), testbed.Jobs(t, "rectangle", 6, 1000))
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(jobs), func(i, j int) { jobs[i], jobs[j] = jobs[j], jobs[i] })
	for i := 100; i < len(jobs); i += 1000 {
		jobs[i].Name = "slow"
	}
	submit(t, client, jobs, producer.SubmitOptions{Batch: "b"})

	startKnowing(t, redis.Config(), "marble")
	awaitStall(t, client, 3000, "no live worker knows the kind")
	startKnowing(t, redis.Config(), "pacman")
	startKnowing(t, redis.Config(), "rectangle")
	testbed.Whole(t, client, redis.Client, "b", testbed.Undisturbed(t, "b", jobs))
}

func TestRetryReachesTheNeighboursOfAnUnknownKind(t *testing.T) {
	t.Parallel()
	redis := testbed.StartRedis(t)
	client := testbed.Connect(t, redis.Config())
	jobs := slices.Concat(testbed.Jobs(t, "pacman", 9, 20), testbed.Jobs(t, "marble", 6, 1))
	submit(t, client, jobs, producer.SubmitOptions{Batch: "b", MaxStates: 1})
	startKnowing(t, redis.Config(), "pacman")
	awaitStall(t, client, 20, `"marble"`)
	if status, _ := client.Status(t.Context(), "b"); status.Counts.Failed == 0 {
		t.Fatalf("no job spent its budget: %+v", status)
	}

	testbed.Eventually(t, "a retry has mended the failed jobs", func() bool {
		status, err := client.Retry(t.Context(), "b", 1_000_000)
		testbed.Must(t, err)
		return status.Finished == 20 && status.Counts.Failed == 0
	})
	startKnowing(t, redis.Config(), "marble")
	testbed.Whole(t, client, redis.Client, "b", testbed.Undisturbed(t, "b", jobs))
}

func TestAWorkerPassesOverOtherKindsCheaply(t *testing.T) {
	t.Parallel()
	redis := testbed.StartRedis(t)
	client := testbed.Connect(t, redis.Config())
	submit(t, client, withOneNewKind(t, 5), producer.SubmitOptions{Batch: "b", Priority: tasks.High})
	testbed.StartWorker(t, redis.Config())
	awaitStall(t, client, 4, "pinball")

	jobs := testbed.Jobs(t, "marble", 6, 10_000)
	submit(t, client, jobs, producer.SubmitOptions{Batch: "low", Priority: tasks.Low})
	testbed.Whole(t, client, redis.Client, "low", testbed.Undisturbed(t, "low", jobs))

	beats := awaitHeartbeats(t, redis, 3)
	tickets, err := redis.Client.HGet(t.Context(), "puzzleq:batch:{b}:counts", "last_ticket").Int()
	testbed.Must(t, err)
	if tickets > 40*beats {
		t.Errorf("the batch has had %d tickets in %d heartbeats", tickets, beats)
	}
}
