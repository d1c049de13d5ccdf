package cli

import (
	"context"
	"iter"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/tasks"
)

// The input may be windowParts ahead of the output. A part ends at partJobs or partBytes.
const (
	windowParts = 32
	partJobs    = 8192
	partBytes   = 4 << 20
)

// A window keeps the memory of the embedded Redis flat. It holds the input
// back while that is far ahead of the output, and has Redis forget what is printed.
// A nil window does neither.
type window struct {
	forget func(ctx context.Context, beforeJob int) error

	partEnds chan int      // the last job of each part that is read and not printed, but for the first
	firstEnd int           // that of the first, or 0; only notePrinted uses it
	removed  chan struct{} // closed once nothing is held back any more
}

func newWindow(forget func(ctx context.Context, beforeJob int) error) *window {
	return &window{forget: forget, partEnds: make(chan int, windowParts), removed: make(chan struct{})}
}

// pace returns the jobs, held back as needed.
func (w *window) pace(jobs iter.Seq2[tasks.Job, error]) iter.Seq2[tasks.Job, error] {
	if w == nil {
		return jobs
	}
	return func(yield func(tasks.Job, error) bool) {
		number, partStart, bytes := 0, 0, 0
		for job, err := range jobs {
			if !yield(job, err) {
				return
			}
			number++
			bytes += chunk.JobBytes(&job)
			if number-partStart < partJobs && bytes < partBytes {
				continue
			}
			select {
			case w.partEnds <- number:
			case <-w.removed:
			}
			partStart = number
			bytes = 0
		}
	}
}

// notePrinted takes each job's number in turn.
func (w *window) notePrinted(ctx context.Context, job int) error {
	if w == nil {
		return nil
	}
	if w.firstEnd == 0 && len(w.partEnds) > 0 {
		w.firstEnd = <-w.partEnds
	}
	if w.firstEnd == 0 || job < w.firstEnd {
		return nil
	}
	w.firstEnd = 0
	return w.forget(ctx, job)
}

func (w *window) remove() {
	if w != nil {
		close(w.removed)
	}
}
