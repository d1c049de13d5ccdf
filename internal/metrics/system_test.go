package metrics_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/puzzleq/puzzleq/internal/embedded"
	"github.com/puzzleq/puzzleq/internal/metrics"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
	"github.com/puzzleq/puzzleq/worker"
)

// scrapeSum returns the sum of the series that start with a prefix.
func scrapeSum(t *testing.T, handler http.Handler, prefix string) float64 {
	reply := httptest.NewRecorder()
	handler.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	sum := 0.0
	for line := range strings.Lines(reply.Body.String()) {
		if !strings.HasPrefix(line, prefix) {
			continue
		}
		value, err := strconv.ParseFloat(strings.Fields(line)[1], 64)
		if err != nil {
			t.Error(err)
		}
		sum += value
	}
	return sum
}

// overviewOf returns totals that are all n. At 0 they have no series, as in an empty Redis.
func overviewOf(n int) tasks.Overview {
	if n == 0 {
		return tasks.Overview{}
	}
	return tasks.Overview{Totals: tasks.Totals{
		Results:    map[tasks.KindStatus]int{{Kind: "new", Status: tasks.Solved}: n},
		SolveTime:  map[string]time.Duration{"new": time.Duration(n) * time.Second},
		Recoveries: n,
	}}
}

func TestCountersRiseOnlyWithNewWork(t *testing.T) {
	t.Parallel()
	const outage = -1
	var stored int
	handler := metrics.System(func(context.Context) (tasks.Overview, error) {
		if stored == outage {
			return tasks.Overview{}, tasks.ErrUnavailable
		}
		return overviewOf(stored), nil
	}, metrics.NewRequests())
	for _, step := range []struct{ stored, want int }{
		{100, 100}, {110, 110},
		{outage, 0}, {115, 115},
		{outage, 0}, {90, 115}, {91, 116}, {120, 145}, // a failover
		{0, 145}, {2, 147}, // a restart with no data
	} {
		stored = step.stored
		for _, series := range []string{"jobs_total", "solve_seconds_total", "recovered_jobs_total"} {
			if got := scrapeSum(t, handler, "puzzleq_"+series); got != float64(step.want) {
				t.Errorf("%s with %d in Redis: got %v, want %d", series, stored, got, step.want)
			}
		}
	}
}

func TestASlowScrapeIsNotTakenForALoss(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var stored atomic.Int64
		firstReply := make(chan struct{})
		handler := metrics.System(func(context.Context) (tasks.Overview, error) {
			n := stored.Load()
			if n == 10 {
				<-firstReply
			}
			return overviewOf(int(n)), nil
		}, metrics.NewRequests())
		var scrapes sync.WaitGroup
		for _, n := range []int64{10, 20} {
			stored.Store(n)
			scrapes.Go(func() { scrapeSum(t, handler, "puzzleq_jobs_total") })
			synctest.Wait()
		}
		close(firstReply)
		scrapes.Wait()
		if got := scrapeSum(t, handler, "puzzleq_jobs_total"); got != 20 {
			t.Errorf("got %v, want 20", got)
		}
	})
}

func TestAnyKindNameCanBeScraped(t *testing.T) {
	t.Parallel()
	results := map[tasks.KindStatus]int{}
	for _, kind := range []string{"", "unknown", "\xfe", "\xff"} {
		results[tasks.KindStatus{Kind: kind, Status: tasks.Invalid}] = 1
	}
	totals := func() tasks.Totals { return tasks.Totals{Results: results} }
	handler := metrics.Worker(totals, func() error { return nil })
	if got := scrapeSum(t, handler, "puzzleq_worker_jobs_total"); got != 4 {
		t.Errorf("got %v, want 4", got)
	}
}

func TestCountersOutlastARedisThatGoesBack(t *testing.T) {
	t.Parallel()
	redis := testbed.StartRedis(t)
	client := testbed.Connect(t, redis.Config())
	handler := metrics.System(client.Overview, metrics.NewRequests())
	solve := func(jobs int) {
		stop, err := embedded.Worker(t.Context(), worker.Options{Redis: redis.Config(), Logger: testbed.Logger(t)})
		testbed.Must(t, err)
		defer func() { testbed.Must(t, stop()) }() // A worker that stops reports its last counts.
		input := producer.Jobs(testbed.Jobs(t, "marble", 5, jobs)...)
		batch, err := client.Submit(t.Context(), input, producer.SubmitOptions{})
		testbed.Must(t, err)
		_, err = client.Wait(t.Context(), batch.ID)
		testbed.Must(t, err)
	}
	check := func(when string, want float64) {
		testbed.Eventually(t, "Redis is up", func() bool { return scrapeSum(t, handler, "puzzleq_redis_up") == 1 })
		if got := scrapeSum(t, handler, "puzzleq_jobs_total"); got != want {
			t.Errorf("%s: got %v jobs, want %v", when, got, want)
		}
	}

	solve(100)
	testbed.Must(t, redis.Client.Save(t.Context()).Err())
	solve(50)
	check("at first", 150)
	redis.Kill()
	redis.Start()
	check("after the loss", 150)
	solve(7)
	check("after new work", 157)
	handler = metrics.System(client.Overview, metrics.NewRequests())
	check("after a restart of the server", 107)
}
