package cli

import (
	"io"
	"maps"
	"sync/atomic"

	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/tasks"
)

const aboutFiles = "\nFILE is a file, a folder or -, in a judge's format or JSON. With none, standard input is read."

// A source reads the files of a command, and knows roughly how many jobs they hold.
type source struct {
	paths      []string
	stdin      io.Reader
	opts       input.Options
	onProgress func() // if set, it is called now and then while the jobs are read

	stamp  fileStamp       // from before the first reading, if there may be another
	warned map[string]bool // the warnings of earlier readings

	// These are as of the last read. Another goroutine may look at them.
	count, bytesRead, size atomic.Int64
}

func (a *app) open(paths []string, opts input.Options) *source {
	opts.Warn = a.note
	return &source{paths: paths, stdin: a.stdin, opts: opts}
}

// jobs is the iterator over the jobs.
func (s *source) jobs(yield func(tasks.Job, error) bool) {
	var count int64
	opts := s.opts
	if s.warned != nil {
		opts.Warn = s.newWarner()
	}
	opts.Progress = func(bytesRead, size int64) {
		s.count.Store(count)
		s.bytesRead.Store(bytesRead)
		s.size.Store(size)
		if s.onProgress != nil {
			s.onProgress()
		}
	}
	for job, err := range input.Files(s.paths, s.stdin, opts) {
		count++
		if !yield(job, err) {
			return
		}
	}
	opts.Progress(1, 1) // All is read, which makes the estimate exact.
}

// prepareToReread must come before the first reading. It reports whether the jobs can be read more than once.
func (s *source) prepareToReread() bool {
	stamp, canReread := stampFiles(s.paths)
	if canReread {
		s.stamp = stamp
		s.warned = map[string]bool{}
	}
	return canReread
}

// hasChanged reports whether another reading could give other jobs than the first.
func (s *source) hasChanged() bool {
	stamp, canReread := stampFiles(s.paths)
	return !canReread || stamp != s.stamp
}

// newWarner returns the Warn function for one reading. It leaves out what an earlier reading has said.
func (s *source) newWarner() func(string) {
	earlier := maps.Clone(s.warned)
	return func(warning string) {
		if !earlier[warning] {
			s.warned[warning] = true
			s.opts.Warn(warning)
		}
	}
}

func (s *source) jobsRead() int { return int(s.count.Load()) }

// estimatedTotal returns 0 if the size of the input is unknown.
func (s *source) estimatedTotal() int {
	bytesRead := max(s.bytesRead.Load(), 1)
	return int(float64(s.count.Load()) * float64(s.size.Load()) / float64(bytesRead))
}
