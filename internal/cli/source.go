package cli

import (
	"iter"
	"sync/atomic"

	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/tasks"
)

const aboutFiles = "\nFILE is a file, a folder or -, in a judge's format or JSON. With none, standard input is read."

// A source reads the files of a command, and knows roughly how many jobs they hold.
type source struct {
	jobs              iter.Seq2[tasks.Job, error]
	count, read, size atomic.Int64
}

// open calls every, unless it is nil, now and then while the jobs are read.
func (a *app) open(paths []string, f *puzzleFlags, every func(*source)) *source {
	s, opts := new(source), f.Options()
	count := int64(0)
	opts.Warn = a.note
	opts.Progress = func(read, size int64) {
		s.count.Store(count)
		s.read.Store(read)
		s.size.Store(size)
		if every != nil {
			every(s)
		}
	}
	s.jobs = func(yield func(tasks.Job, error) bool) {
		for job, err := range input.Files(paths, a.stdin, opts) {
			if count++; !yield(job, err) {
				return
			}
		}
		opts.Progress(1, 1)
	}
	return s
}

// total estimates the number of jobs, or returns 0 if it cannot.
func (s *source) total() int {
	return int(float64(s.count.Load()) * float64(s.size.Load()) / float64(max(s.read.Load(), 1)))
}
