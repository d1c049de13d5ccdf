package worker_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/repeat"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

// A race is batches that compete for one slot. Its tests look at the order in which their jobs begin.
type race struct {
	t      *testing.T
	redis  *testbed.Redis
	client *producer.Client

	mu    sync.Mutex
	begun []string // the name of each job
}

func newRace(t *testing.T) *race {
	t.Parallel()
	redis := testbed.StartRedis(t)
	return &race{t: t, redis: redis, client: testbed.Connect(t, redis.Config())}
}

// submit adds a batch whose jobs have a name.
func (r *race) submit(name string, jobs int, priority tasks.Priority) {
	job := testbed.Jobs(r.t, "marble", 5, 1)[0]
	job.Name = name
	submit(r.t, r.client, slices.Repeat([]tasks.Job{job}, jobs), producer.SubmitOptions{Priority: priority})
}

// start starts the worker. Each job takes it as long as the times say for its name.
func (r *race) start(times map[string]time.Duration) {
	start(r.t, r.redis.Config(), func(ctx context.Context, job *tasks.Job) {
		r.mu.Lock()
		r.begun = append(r.begun, job.Name)
		r.mu.Unlock()
		if duration := times[job.Name]; duration > 0 {
			repeat.Sleep(ctx, duration)
		}
	})
}

// countsWhen returns how many jobs of each name had begun by the time that so many of one name had.
func (r *race) countsWhen(name string, jobs int) map[string]int {
	var counts map[string]int
	testbed.Eventually(r.t, fmt.Sprint(jobs, " jobs named ", name, " have begun"), func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		counts = map[string]int{}
		for _, begun := range r.begun {
			counts[begun]++
			if counts[name] == jobs {
				return true
			}
		}
		return false
	})
	return counts
}

const jobTime = 10 * time.Millisecond

func TestBatchesOfOnePriorityShareTheWorkers(t *testing.T) {
	r := newRace(t)
	r.submit("first", 400, tasks.Normal)
	r.submit("second", 400, tasks.Normal)
	r.start(map[string]time.Duration{"first": jobTime, "second": jobTime})
	if got := r.countsWhen("first", 300); got["second"] < 100 {
		t.Errorf("got %v, want about equal shares", got)
	}
}

func TestJobsThatOutlastATurnGetNoLargerShare(t *testing.T) {
	r := newRace(t)
	r.submit("slow", 10, tasks.Normal)
	r.submit("quick", 1000, tasks.Normal)
	r.start(map[string]time.Duration{"slow": 200 * jobTime, "quick": jobTime})
	// Turn for turn, 400 quick jobs would take as many turns as all the slow ones.
	if got := r.countsWhen("quick", 400); got["slow"] > 5 {
		t.Errorf("got %v, want about equal time for each", got)
	}
}

func TestANewBatchPassesABurstOfOthers(t *testing.T) {
	r := newRace(t)
	for range 100 {
		r.submit("earlier", 1, tasks.Normal)
	}
	r.start(map[string]time.Duration{"earlier": 20 * jobTime})
	r.countsWhen("earlier", 1)
	r.submit("new", 1, tasks.Normal)
	if got := r.countsWhen("new", 1); got["earlier"] > 50 {
		t.Errorf("got %v, want the new batch long before the end of the others", got)
	}
}

func TestAMediumBatchPassesEveryBacklogOfItsPriority(t *testing.T) {
	r := newRace(t)
	const backlog = 6
	for i := range backlog {
		r.submit(fmt.Sprint("long", i), 2*chunk.MaxJobs, tasks.Normal)
	}
	times := map[string]time.Duration{}
	for i := range backlog {
		times[fmt.Sprint("long", i)] = jobTime
	}
	r.start(times)
	r.countsWhen(fmt.Sprint("long", backlog-1), 1)

	r.submit("medium", chunk.MaxJobs+1, tasks.Normal)
	for name, jobs := range r.countsWhen("medium", chunk.MaxJobs+1) {
		if name != "medium" && jobs > chunk.MaxJobs/4 {
			t.Errorf("the medium batch waited for %d jobs of %s", jobs, name)
		}
	}
}

func TestAHighPriorityGetsMoreButNotAll(t *testing.T) {
	r := newRace(t)
	r.submit("low", 1000, tasks.Low)
	r.submit("high", 1000, tasks.High)
	r.start(map[string]time.Duration{"low": jobTime, "high": jobTime})
	// A turn is at most 50 of these jobs. The low batch may get a short one and a long one at the start.
	if got := r.countsWhen("high", 600); got["low"] == 0 || got["low"] > 250 {
		t.Errorf("got %v, want about nine to one", got)
	}
}

func TestPriorityHoldsForSmallBatches(t *testing.T) {
	r := newRace(t)
	for range 200 {
		r.submit("low", 1, tasks.Low)
	}
	r.submit("high", 1, tasks.High)
	r.start(nil)
	if got := r.countsWhen("high", 1); got["low"] > 0 {
		t.Errorf("got %v, want the high job first", got)
	}
}

func TestHandedBackWorkPassesSmallBatches(t *testing.T) {
	r := newRace(t)
	r.submit("handed back", 1, tasks.Low)
	entered := make(chan struct{})
	stop := start(t, r.redis.Config(), stuck(entered, make(chan struct{})))
	<-entered
	for range 200 {
		r.submit("small", 1, tasks.High)
	}
	stop()
	r.start(nil)
	if got := r.countsWhen("handed back", 1); got["small"] > 0 {
		t.Errorf("got %v, want the job that was handed back first", got)
	}
}

func TestASlowJobHoldsUpNoOther(t *testing.T) {
	testbed.OnEachRedis(t, func(t *testing.T, redis tasks.Redis) {
		client := testbed.Connect(t, redis)
		jobs := testbed.Jobs(t, "marble", 6, 3*chunk.MaxJobs)
		jobs[chunk.MaxJobs+100].Name = "slow"
		submit(t, client, jobs, producer.SubmitOptions{Batch: "b"})

		othersFinished := make(chan struct{})
		for range 2 {
			start(t, redis, func(ctx context.Context, job *tasks.Job) {
				if job.Name == "slow" {
					select {
					case <-othersFinished:
					case <-ctx.Done():
					}
				}
			})
		}
		testbed.Eventually(t, "all the other jobs are finished", func() bool {
			status, err := client.Status(t.Context(), "b")
			testbed.Must(t, err)
			return status.Finished == len(jobs)-1
		})
		close(othersFinished)
		got, err := testbed.Lines(client.Results(t.Context(), "b", producer.Query{Wait: true}))
		testbed.Must(t, err)
		testbed.SameLines(t, got, testbed.Undisturbed(t, "b", jobs))
	})
}

func TestOneChunkOfSlowJobsReachesEveryWorker(t *testing.T) {
	r := newRace(t)
	const workers = 4
	var busy sync.WaitGroup
	busy.Add(workers)
	for range workers {
		begin := sync.OnceFunc(busy.Done)
		start(t, r.redis.Config(), func(context.Context, *tasks.Job) {
			begin()
			busy.Wait() // No job ends until every worker has one.
		})
	}
	jobs := testbed.Jobs(t, "marble", 6, 2*workers)
	submit(t, r.client, jobs, producer.SubmitOptions{Batch: "b"})
	testbed.Whole(t, r.client, r.redis.Client, "b", testbed.Undisturbed(t, "b", jobs))
}

func TestManyBatchesExpire(t *testing.T) {
	r := newRace(t)
	jobs := testbed.Jobs(t, "marble", 5, 2)
	for range 500 {
		submit(t, r.client, jobs, producer.SubmitOptions{Retention: time.Millisecond})
	}
	submit(t, r.client, jobs, producer.SubmitOptions{Batch: "kept"})
	r.start(nil)
	testbed.Eventually(t, "only one batch is left", func() bool {
		return r.redis.Client.ZCard(t.Context(), "puzzleq:{index}:batches").Val() == 1
	})
	testbed.Whole(t, r.client, r.redis.Client, "kept", testbed.Undisturbed(t, "kept", jobs))
	if keys := r.redis.Client.Keys(t.Context(), "puzzleq:result:*").Val(); len(keys) != len(jobs) {
		t.Errorf("%d result keys are left, want %d", len(keys), len(jobs))
	}
}
