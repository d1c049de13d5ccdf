// Package chunk cuts a stream of jobs into units of work, and solves them.
package chunk

import (
	"bytes"
	"encoding/json"
	"iter"
	"strconv"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// A chunk is closed once it reaches any of these. They are part of the stored
// format: a resumed submit must cut its input where the first one did.
const (
	MaxJobs  = 4096
	maxBytes = 2 << 20
	maxWork  = 6 << 20 // states; some tens of milliseconds
)

// Split numbers the jobs of a batch and groups them, as Pending results. Where
// it cuts depends on the jobs alone. The consumer may keep a chunk, or hand its
// memory back through spare, which may be nil.
func Split(batch string, jobs iter.Seq2[tasks.Job, error], spare <-chan []tasks.Result) iter.Seq2[[]tasks.Result, error] {
	return func(yield func([]tasks.Result, error) bool) {
		var chunk []tasks.Result
		number, size, work := 0, 0, 0
		for job, err := range jobs {
			if err != nil {
				yield(nil, err)
				return
			}
			number++
			chunk = append(chunk, tasks.Result{ID: tasks.JobID{Batch: batch, Number: number}, Job: job, Outcome: tasks.Outcome{Status: tasks.Pending}})
			added := &chunk[len(chunk)-1].Job
			if vet(added); added.Fault == nil {
				work += added.Puzzle.Kind.Work(added.Puzzle.Board)
			}
			size += len(added.Puzzle.Cells) + len(added.Name) + len(added.Meta)
			if len(chunk) < MaxJobs && size < maxBytes && work < maxWork {
				continue
			}
			if !yield(chunk, nil) {
				return
			}
			select {
			case chunk = <-spare:
			default:
				chunk = make([]tasks.Result, len(chunk))
			}
			chunk, size, work = chunk[:0], 0, 0
		}
		if len(chunk) > 0 {
			yield(chunk, nil)
		}
	}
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

// FaultText is the error of an invalid job: its place, if it has one, and the cause.
func FaultText(job *tasks.Job) string {
	if job.File == "" {
		return job.Fault.Cause
	}
	return job.File + ":" + strconv.Itoa(job.Fault.Line) + ": " + job.Fault.Cause
}
