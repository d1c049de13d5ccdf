//go:build unix

package e2e

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

func BenchmarkLarge(b *testing.B) {
	for _, jobs := range []int{million, 10 * million} {
		b.Run(fmt.Sprint("jobs=", jobs), func(b *testing.B) { oneLargeBatch(b, jobs) })
	}
	b.Run("10000-batches-of-100-from-20-submitters", manySmallBatches)
}

func oneLargeBatch(b *testing.B, jobs int) {
	r := newUser(b, nowhere(b)).startRig(1)
	defer r.stop()
	r.marbles(jobs)
	submit := r.measure("submit", "--batch", "b", "boards.txt")
	export := r.measure("results", "b", "--wait", "--json")
	r.wrote(jobs)
	workerMiB := peakMiB(r.workers[0].cmd.Process)
	redisMiB := r.usedMemory() / (1 << 20)

	status := r.measure("status", "b")
	get := r.measure("get", fmt.Sprint("b:", jobs/2))
	deletion := r.measure("delete", "b")
	report(b, figures{
		"s":                  submit.wall + export.wall,
		"submit-MiB":         submit.peakMiB,
		"results-MiB":        export.peakMiB,
		"worker-MiB":         workerMiB,
		"redis-MiB":          redisMiB,
		"status-ms":          1000 * status.wall,
		"get-ms":             1000 * get.wall,
		"delete-s":           deletion.wall,
		"slowest-command-ms": r.slowestCommandMillis(),
	})
}

func manySmallBatches(b *testing.B) {
	const (
		submitters  = 20
		batchesEach = 500
	)
	r := newUser(b, nowhere(b)).startRig(1)
	defer r.stop()
	jobs := testbed.Jobs(b, "marble", 10, 100)
	wall := seconds(func() {
		var group errgroup.Group
		for range submitters {
			client := testbed.Connect(b, r.redis.Config())
			group.Go(func() error { return submitMany(b.Context(), client, batchesEach, jobs) })
		}
		testbed.Must(b, group.Wait())
	})
	report(b, figures{
		"s":                  wall,
		"batches/s":          submitters * batchesEach / wall,
		"slowest-command-ms": r.slowestCommandMillis(),
	})
}

// submitMany submits the same jobs as many batches, and then reads the results of each.
func submitMany(ctx context.Context, client *producer.Client, batches int, jobs []tasks.Job) error {
	var ids []string
	for range batches {
		batch, err := client.Submit(ctx, producer.Jobs(jobs...), producer.SubmitOptions{})
		if err != nil {
			return err
		}
		ids = append(ids, batch.ID)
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
