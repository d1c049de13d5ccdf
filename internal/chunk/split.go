package chunk

import (
	"iter"

	"github.com/puzzleq/puzzleq/tasks"
)

// Split also closes a chunk at either of these.
const (
	splitBytes = 512 << 10
	splitWork  = 6 << 20 // states; some tens of milliseconds
)

// Split numbers the jobs of a batch and groups them into chunks. Where it cuts depends on the jobs alone.
//
// Split reuses its memory. A chunk stays valid until its own yield has returned, and the yields of the next kept
// chunks too, so a consumer that keeps no chunk passes 0.
func Split(batch string, jobs iter.Seq2[tasks.Job, error], kept int) iter.Seq2[[]tasks.Result, error] {
	return func(yield func([]tasks.Result, error) bool) {
		builders := make([]builder, kept+1)
		current := &builders[0]
		chunks, number, work := 0, 0, 0
		full := func() bool { return current.full(splitBytes) || work >= splitWork }
		for job, err := range jobs {
			if err != nil {
				yield(nil, err)
				return
			}
			number++
			if full() {
				current = &builders[chunks%len(builders)]
				current.reset()
				work = 0
			}
			compactMeta(&job)
			validate(&job)
			current.add(tasks.JobID{Batch: batch, Number: number}, &job)
			if job.Fault == nil {
				work += job.Puzzle.Kind.Work(job.Puzzle.Board)
			}
			if !full() {
				continue
			}
			chunks++
			if !yield(current.results, nil) {
				return
			}
		}
		if len(current.results) > 0 && !full() {
			yield(current.results, nil)
		}
	}
}
