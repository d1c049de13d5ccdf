//go:build unix

package e2e

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

const (
	submitters  = 20
	batchesEach = 500
	allBatches  = submitters * batchesEach
)

// BenchmarkBatches takes a million jobs through the queue as 10,000 batches, from 20 submitters.
func BenchmarkBatches(b *testing.B) {
	b.Run("submit-and-read", func(b *testing.B) {
		medians(b, 3, func() figures { return costOfManyBatches(b) })
	})
	b.Run("expiry", expiryOfManyBatches)
	b.Run("views", viewsOfManyBatches)
}

func costOfManyBatches(b *testing.B) figures {
	r := newUser(b, nowhere(b)).startRig(1)
	defer r.stop()
	self, err := os.FindProcess(os.Getpid()) // The submitters run in this process.
	testbed.Must(b, err)
	submitterCPU := startCPUMeter(self)
	workerCPU := startCPUMeter(r.workers[0].cmd.Process)
	redisCPU := startCPUMeter(r.redis.Process)
	wall := r.timeSubmitters(submitAndRead)
	cpu := submitterCPU.seconds() + workerCPU.seconds() + redisCPU.seconds()
	return figures{
		"s":                  wall,
		"batches/s":          allBatches / wall,
		"cpu-ms/batch":       1000 * cpu / allBatches,
		"redis-cpu-%":        100 * redisCPU.seconds() / cpu,
		"slowest-command-ms": r.slowestCommandMillis(),
	}
}

// A submitterFunc is the work of one submitter, whose batches all have the same jobs.
type submitterFunc func(context.Context, *producer.Client, []tasks.Job) error

func (r *rig) timeSubmitters(work submitterFunc) float64 {
	jobs := testbed.Jobs(r.t, "marble", 10, million/allBatches)
	return seconds(func() {
		var group errgroup.Group
		for range submitters {
			client := testbed.Connect(r.t, r.redis.Config())
			group.Go(func() error { return work(r.t.Context(), client, jobs) })
		}
		testbed.Must(r.t, group.Wait())
	})
}

func submitMany(
	ctx context.Context, client *producer.Client, jobs []tasks.Job, opts producer.SubmitOptions,
) (ids []string, err error) {
	for range batchesEach {
		batch, err := client.Submit(ctx, producer.Jobs(jobs...), opts)
		if err != nil {
			return nil, err
		}
		ids = append(ids, batch.ID)
	}
	return ids, nil
}

func submitAndRead(ctx context.Context, client *producer.Client, jobs []tasks.Job) error {
	ids, err := submitMany(ctx, client, jobs, producer.SubmitOptions{})
	if err != nil {
		return err
	}
	for _, id := range ids {
		lines, err := testbed.Lines(client.Results(ctx, id, producer.Query{Wait: true}))
		if err != nil {
			return err
		}
		if got := strings.Count(lines, "\n"); got != len(jobs) {
			return fmt.Errorf("the batch %s has %d results, want %d", id, got, len(jobs))
		}
	}
	return nil
}

// expiryOfManyBatches compares how fast batches expire with how fast they were submitted and solved.
// They all expire at the same moment, once all have ended.
func expiryOfManyBatches(b *testing.B) {
	r := newUser(b, nowhere(b)).startRig(1)
	defer r.stop()
	const index = "puzzleq:{index}:"
	arriving := r.timeSubmitters(func(ctx context.Context, client *producer.Client, jobs []tasks.Job) error {
		ids, err := submitMany(ctx, client, jobs, producer.SubmitOptions{})
		if err != nil {
			return err
		}
		_, err = client.Wait(ctx, ids[len(ids)-1])
		return err
	})

	pipe := r.redis.Client.Pipeline()
	for _, id := range r.redis.Client.ZRange(b.Context(), index+"batches", 0, -1).Val() {
		pipe.HSet(b.Context(), recordKey(id), "retention", 1)
	}
	pipe.Do(b.Context(), "ZUNIONSTORE", index+"due", 1, index+"due", "WEIGHTS", 0)
	_, err := pipe.Exec(b.Context())
	testbed.Must(b, err)
	began := time.Now()
	testbed.Eventually(b, "all have expired", func() bool {
		return r.redis.Client.ZCard(b.Context(), index+"batches").Val() == 0
	})
	expiring := time.Since(began).Seconds()
	report(b, figures{"batches/s": allBatches / expiring, "x-arrival": arriving / expiring})
}

// viewsOfManyBatches compares the time of the default views among 50,000 batches with that among 50:
// first while all wait for a worker, and then once all are done.
func viewsOfManyBatches(b *testing.B) {
	few := startViewedRig(b, 50)
	defer few.stop()
	many := startViewedRig(b, 50_000)
	defer many.stop()

	found := figures{}
	compare := func(name string, view func(viewedRig)) {
		ratios := make([]float64, 51)
		for i := range ratios {
			ratios[i] = seconds(func() { view(many) }) / seconds(func() { view(few) })
		}
		slices.Sort(ratios)
		found["x-50-"+name] = ratios[len(ratios)/2]
	}
	compare("status-waiting", viewedRig.showStatus)
	compare("dashboard-waiting", viewedRig.loadDashboard)
	few.finishAll()
	many.finishAll()
	compare("status-done", viewedRig.showStatus)
	compare("dashboard-done", viewedRig.loadDashboard)
	found["rare-state-s"] = seconds(func() { many.want(0, "status", "--state", "canceled") })
	report(b, found)
}

// A viewedRig has batches of one job and a server, and at first no worker.
type viewedRig struct {
	*rig
	url string
}

func startViewedRig(b *testing.B, batches int) viewedRig {
	r := newUser(b, nowhere(b)).startRig(0)
	client := testbed.Connect(b, r.redis.Config())
	jobs := testbed.Jobs(b, "marble", 10, 1)
	var group errgroup.Group
	group.SetLimit(submitters)
	for range batches {
		group.Go(func() error {
			_, err := client.Submit(b.Context(), producer.Jobs(jobs...), producer.SubmitOptions{})
			return err
		})
	}
	testbed.Must(b, group.Wait())
	return viewedRig{rig: r, url: r.server()}
}

func (r viewedRig) finishAll() {
	r.addWorkers(1)
	client := testbed.Connect(r.t, r.redis.Config())
	for batch, err := range client.Batches(r.t.Context(), "") {
		testbed.Must(r.t, err)
		_, err = client.Wait(r.t.Context(), batch.ID)
		testbed.Must(r.t, err)
	}
}

func (r viewedRig) showStatus() { r.want(0, "status") }

// loadDashboard makes the requests of the dashboard's first page.
func (r viewedRig) loadDashboard() {
	const page = "batches?limit=20"
	for _, route := range []string{"workers", page, page + "&state=running", page + "&state=submitting,running"} {
		reply, err := http.Get(r.url + "/v1/" + route)
		testbed.Must(r.t, err)
		_, err = io.Copy(io.Discard, reply.Body)
		testbed.Must(r.t, errors.Join(err, reply.Body.Close()))
		if reply.StatusCode != http.StatusOK {
			r.t.Fatalf("%s: got %s", route, reply.Status)
		}
	}
}
