//go:build unix && compose

package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

// BenchmarkScale measures the rate as workers with a CPU limit are added.
func BenchmarkScale(b *testing.B) {
	b.Run("mazes", func(b *testing.B) { scale(b, testbed.Jobs(b, "pacman", 49, 1500)) })
	b.Run("boxoban", func(b *testing.B) {
		var jobs []tasks.Job
		for _, puzzle := range readPuzzles(b, collection(b, "boxoban-hard.txt"))[:500] {
			jobs = append(jobs, tasks.Job{Puzzle: puzzle})
		}
		scale(b, jobs)
	})
}

func scale(b *testing.B, jobsPerWorker []tasks.Job) {
	s := newStack(b, todaysCompose(b))
	s.variables["WORKER_CPUS"] = "0.15"
	s.up(1)
	rateOfOne := 0.0
	for _, workers := range []int{1, 2, 4, 8} {
		s.scale(workers)
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) {
			jobs := slices.Repeat(jobsPerWorker, workers)
			wall := seconds(func() {
				batch, err := s.client.Submit(b.Context(), producer.Jobs(jobs...), producer.SubmitOptions{})
				testbed.Must(b, err)
				_, err = s.client.Wait(b.Context(), batch.ID)
				testbed.Must(b, err)
			})
			rate := float64(len(jobs)) / wall
			if workers == 1 {
				rateOfOne = rate
			}
			report(b, figures{"jobs/s": rate, "%-of-linear": 100 * rate / rateOfOne / float64(workers)})
		})
	}
}
