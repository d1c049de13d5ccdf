package chunk_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// slowJob returns a job of a new kind, whose solving first calls wait.
func slowJob(t *testing.T, wait func()) tasks.Job {
	t.Helper()
	p := marble(t, "BRO")
	plain := p.Kind
	p.Kind = new(*plain)
	p.Kind.NewPlanner = func() grid.Planner {
		wait()
		return plain.NewPlanner()
	}
	return tasks.Job{Puzzle: p}
}

func TestSlowJobsInOneChunkKeepEveryCoreBusy(t *testing.T) {
	const cores, slow = 4, 12
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
	synctest.Test(t, func(t *testing.T) {
		var started atomic.Int64
		proceed := make(chan struct{})
		jobs := testbed.Jobs(t, "marble", 6, 500)
		for range slow {
			jobs = append(jobs, slowJob(t, func() {
				started.Add(1)
				<-proceed
			}))
		}
		go func() {
			defer close(proceed)
			for finished := range slow {
				synctest.Wait()
				if got, want := int(started.Load()), min(finished+cores, slow); got != want {
					t.Errorf("with %d slow jobs finished, %d have started, want %d", finished, got, want)
					return
				}
				proceed <- struct{}{}
			}
		}()
		if got := outcomes(t, chunk.SolveAll(t.Context(), producer.Jobs(jobs...), 0)); len(got) != len(jobs) {
			t.Errorf("got %d results, want %d", len(got), len(jobs))
		}
	})
}

func TestAResultWaitsNeitherForASlowJobNorForMoreInput(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 3} {
		runtime.GOMAXPROCS(cores)
		synctest.Test(t, func(t *testing.T) {
			seen := make(chan struct{})
			waitUntilSeen := func() {
				select {
				case <-seen:
				case <-time.After(time.Minute):
					t.Errorf("on %d cores, the first result was held back", cores)
				}
			}
			jobs := func(yield func(tasks.Job, error) bool) {
				yield(tasks.Job{Puzzle: marble(t, "BRO")}, nil)
				yield(slowJob(t, waitUntilSeen), nil)
				waitUntilSeen()
			}
			var numbers []int
			for result, err := range chunk.SolveAll(t.Context(), jobs, 0) {
				testbed.Must(t, err)
				numbers = append(numbers, result.ID.Number)
				if len(numbers) == 1 {
					close(seen)
				}
			}
			if !slices.Equal(numbers, []int{1, 2}) {
				t.Errorf("on %d cores, got the results %v", cores, numbers)
			}
		})
	}
}

func TestSolveAllEndsWithTheErrorOfItsInputOrContext(t *testing.T) {
	job := tasks.Job{Puzzle: marble(t, "BRO")}
	errRead := errors.New("read")
	for want, timeout := range map[error]time.Duration{errRead: time.Hour, context.DeadlineExceeded: time.Second} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), timeout)
			defer cancel()
			var got []error
			for _, err := range chunk.SolveAll(ctx, paced(job, errRead, time.Minute), 0) {
				got = append(got, err)
			}
			if !slices.Equal(got, []error{nil, want}) {
				t.Errorf("got %v, want a result and then %v", got, want)
			}
			time.Sleep(time.Minute) // The reader is left behind until its input goes on.
		})
	}
}
