// Package chunk cuts a stream of jobs into units of work, and solves them.
package chunk

import (
	"bytes"
	"encoding/json"
	"iter"
	"slices"
	"strconv"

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

// Split numbers the jobs of a batch and groups them. Where it cuts depends on
// the jobs alone. It reuses a chunk's memory after that many further chunks
// have been yielded, so a consumer that keeps none passes 0.
func Split(batch string, jobs iter.Seq2[tasks.Job, error], kept int) iter.Seq2[[]tasks.Result, error] {
	return func(yield func([]tasks.Result, error) bool) {
		ring, count, number := make([]builder, kept+1), 0, 0
		for job, err := range jobs {
			if err != nil {
				yield(nil, err)
				return
			}
			number++
			if c := &ring[count%len(ring)]; c.add(tasks.JobID{Batch: batch, Number: number}, &job) {
				if count++; !yield(c.take(), nil) {
					return
				}
			}
		}
		if rest := ring[count%len(ring)].take(); len(rest) > 0 {
			yield(rest, nil)
		}
	}
}

// A builder gathers one chunk at a time, as Pending results with their own copies of the boards.
type builder struct {
	results    []tasks.Result
	cells      []byte
	size, work int
	taken      bool
}

func (c *builder) add(id tasks.JobID, job *tasks.Job) (full bool) {
	if c.taken {
		// Another core used this memory last. One sweep wins it back far sooner than a write per job.
		clear(c.results)
		clear(c.cells)
		*c = builder{results: c.results[:0], cells: c.cells[:0]}
	}
	if vet(job); job.Fault == nil {
		p, start := &job.Puzzle, len(c.cells)
		c.work += p.Kind.Work(p.Board)
		c.cells = append(grown(c.cells, len(p.Cells)), p.Cells...)
		p.Cells = slices.Clip(c.cells[start:])
	}
	c.size += len(job.Puzzle.Cells) + len(job.Name) + len(job.Meta)
	c.results = append(grown(c.results, 1), tasks.Result{ID: id, Job: *job, Outcome: tasks.Outcome{Status: tasks.Pending}})
	return len(c.results) == MaxJobs || c.size >= maxBytes || c.work >= maxWork
}

func (c *builder) take() []tasks.Result {
	if c.taken {
		return nil
	}
	c.taken = true
	return c.results
}

// grown makes room for more in few steps, since each leaves its memory behind.
func grown[T any](items []T, more int) []T {
	if len(items)+more <= cap(items) {
		return items
	}
	return append(make([]T, 0, max(len(items)+more, min(16*len(items), maxBytes))), items...)
}

// vet gives a malformed job its fault and takes away its board, so that all
// that follows can trust a job without one.
func vet(job *tasks.Job) {
	if len(job.Meta) > 0 {
		var compact bytes.Buffer
		if err := json.Compact(&compact, job.Meta); err != nil && job.Fault == nil {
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

// faultText is the error of an invalid job: its place, if it has one, and the cause.
func faultText(job *tasks.Job) string {
	if job.File == "" {
		return job.Fault.Cause
	}
	return job.File + ":" + strconv.Itoa(job.Fault.Line) + ": " + job.Fault.Cause
}
