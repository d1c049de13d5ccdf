package chunk

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// A builder gathers one chunk at a time, as Pending results with their own copies of the boards.
type builder struct {
	results []tasks.Result
	cells   []byte // of all the boards
	size    int    // the bytes of cells and labels
}

func (b *builder) full() bool {
	return len(b.results) == MaxJobs || b.size >= maxBytes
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
