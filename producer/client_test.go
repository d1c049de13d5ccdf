package producer_test

import (
	"errors"
	"math"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

func TestCloseEndsAllWaiting(t *testing.T) { onEachRedis(t, testCloseEndsAllWaiting) }

func testCloseEndsAllWaiting(t *testing.T, b bed) {
	jobs := testbed.Jobs(t, "marble", 6, 3)
	b.submit(jobs, producer.SubmitOptions{Batch: "b"})
	ctx := b.patient()
	var waiting sync.WaitGroup
	waiting.Add(3)
	getWaits := sync.OnceFunc(waiting.Done)
	watchWaits := sync.OnceFunc(waiting.Done)
	closed := make(chan struct{})

	calls := map[string]func() error{
		"Get": func() error {
			q := producer.Query{Wait: true, Waiting: func(tasks.Batch) error { getWaits(); return nil }}
			_, err := b.Get(ctx, tasks.JobID{Batch: "b", Number: 1}, q)
			return err
		},
		"Watch": func() (last error) {
			for _, err := range b.Watch(ctx, "b") {
				watchWaits()
				last = err
			}
			return last
		},
		"Submit": func() error {
			return b.submitAnd(ctx, jobs, producer.SubmitOptions{}, func() error {
				waiting.Done()
				<-closed
				return nil
			})
		},
	}
	var calling sync.WaitGroup
	for name, call := range calls {
		calling.Go(func() {
			err := call()
			if err == nil || !strings.Contains(err.Error(), "closed") || errors.Is(err, tasks.ErrUnavailable) {
				t.Errorf("%s: got %v, want it to say that the client is closed", name, err)
			}
		})
	}
	waiting.Wait()
	testbed.Must(t, b.Close())
	close(closed)
	calling.Wait()
}

func TestTheLargestSettings(t *testing.T) { onEachRedis(t, testTheLargestSettings) }

func testTheLargestSettings(t *testing.T, b bed) {
	jobs := testbed.Jobs(t, "pacman", 9, 10)
	b.submit(jobs, producer.SubmitOptions{Batch: "b", MaxStates: math.MaxInt, Retention: math.MaxInt64})
	b.submit(jobs, producer.SubmitOptions{Batch: "raised", MaxStates: 1})
	testbed.StartWorker(t, b.config)
	b.wait("raised")
	_, err := b.Retry(t.Context(), "raised", math.MaxInt)
	testbed.Must(t, err)

	for _, batch := range []string{"b", "raised"} {
		b.whole(batch, jobs)
		if status := b.wait(batch); status.MaxStates != math.MaxInt || status.ExpiresAt.Before(time.Now()) {
			t.Errorf("got %+v", status)
		}
	}
}
