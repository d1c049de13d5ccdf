// Package chunk cuts a stream of jobs into chunks, and solves them.
package chunk

import (
	"bytes"
	"encoding/json"
	"iter"
	"slices"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// A chunk is closed once it reaches any of these. They are part of the stored
// format: a resumed submit must cut its input where the first one did.
const (
	MaxJobs  = 2048 // more would hold Redis too long while it grows its key table
	maxBytes = 512 << 10
	maxWork  = 6 << 20 // states; some tens of milliseconds
)

// Split numbers the jobs of a batch and groups them into chunks. Where it cuts depends on the jobs alone.
//
// Split reuses its memory. A chunk stays valid until its own yield has returned, and the yields of the next kept
// chunks too, so a consumer that keeps no chunk passes 0.
func Split(batch string, jobs iter.Seq2[tasks.Job, error], kept int) iter.Seq2[[]tasks.Result, error] {
	return func(yield func([]tasks.Result, error) bool) {
		builders := make([]builder, kept+1)
		current := &builders[0]
		chunks, number := 0, 0
		for job, err := range jobs {
			if err != nil {
				yield(nil, err)
				return
			}
			number++
			if current.full() {
				current = &builders[chunks%len(builders)]
				current.reset()
			}
			current.add(tasks.JobID{Batch: batch, Number: number}, &job)
			if !current.full() {
				continue
			}
			chunks++
			if !yield(current.results, nil) {
				return
			}
		}
		if len(current.results) > 0 && !current.full() {
			yield(current.results, nil)
		}
	}
}

// A builder gathers one chunk at a time, as Pending results with their own copies of the boards.
type builder struct {
	results []tasks.Result
	cells   []byte // of all the boards
	size    int    // in bytes
	work    int    // in states
}

func (b *builder) full() bool {
	return len(b.results) == MaxJobs || b.size >= maxBytes || b.work >= maxWork
}

// reset empties the builder and keeps its memory.
func (b *builder) reset() {
	// The memory is in another core's cache. Clearing it in one pass is faster than a cache miss for each job.
	clear(b.results)
	clear(b.cells)
	*b = builder{results: b.results[:0], cells: b.cells[:0]}
}

func (b *builder) add(id tasks.JobID, job *tasks.Job) {
	validate(job)
	if job.Fault == nil {
		p := &job.Puzzle
		b.work += p.Kind.Work(p.Board)
		start := len(b.cells)
		b.cells = grow(b.cells, len(p.Cells))
		b.cells = append(b.cells, p.Cells...)
		p.Cells = slices.Clip(b.cells[start:])
	}
	b.size += len(job.Puzzle.Cells) + len(job.Name) + len(job.Meta)
	b.results = grow(b.results, 1)
	b.results = append(b.results, tasks.Result{ID: id, Job: *job, Outcome: tasks.Outcome{Status: tasks.Pending}})
}

// grow makes room for more items. It takes larger steps than append does, because
// earlier jobs still point into the old array, so it cannot be freed.
func grow[T any](items []T, more int) []T {
	needed := len(items) + more
	if needed <= cap(items) {
		return items
	}
	capacity := max(needed, min(16*len(items), maxBytes))
	return append(make([]T, 0, capacity), items...)
}

// validate compacts a job's meta. If the job is malformed, it sets its fault and removes
// its board, so that later code can trust every job that has no fault.
func validate(job *tasks.Job) {
	if len(job.Meta) > 0 {
		var compact bytes.Buffer
		err := json.Compact(&compact, job.Meta)
		if err != nil && job.Fault == nil {
			job.Fault = &tasks.Fault{Line: job.Line, Cause: "meta is not JSON: " + err.Error()}
		}
		job.Meta = compact.Bytes()
	}
	if job.Fault == nil {
		if err := job.Puzzle.Check(); err != nil {
			job.Fault = &tasks.Fault{Line: job.Line, Cause: err.Error()}
		}
	}
	if job.Fault != nil {
		job.Puzzle = solver.Puzzle{Kind: job.Puzzle.Kind}
	}
}
