package chunk

import (
	"iter"

	"github.com/puzzleq/puzzleq/tasks"
)

// WithCountPaths yields the same jobs, each with CountPaths set.
func WithCountPaths(jobs iter.Seq2[tasks.Job, error]) iter.Seq2[tasks.Job, error] {
	return func(yield func(tasks.Job, error) bool) {
		for job, err := range jobs {
			job.CountPaths = true
			if !yield(job, err) {
				return
			}
		}
	}
}
