package chunk

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// compactMeta gives a job a compact copy of its meta, or a fault if that is not JSON.
func compactMeta(job *tasks.Job) {
	if len(job.Meta) == 0 {
		return
	}
	var compact bytes.Buffer
	err := json.Compact(&compact, job.Meta)
	if err != nil && job.Fault == nil {
		job.Fault = &tasks.Fault{Line: job.Line, Cause: "meta is not JSON: " + err.Error()}
	}
	job.Meta = compact.Bytes()
}

// validateForQueue validates jobs that will be stored, where a kind is only its name.
func validateForQueue(jobs []tasks.Result) {
	accepted := map[*grid.Kind]bool{}
	for i := range jobs {
		job := &jobs[i].Job
		kind := job.Puzzle.Kind
		if job.Fault == nil && kind != nil && !accepted[kind] {
			if err := solver.CheckKindName(kind); err != nil {
				job.Fault = &tasks.Fault{Line: job.Line, Cause: err.Error()}
			} else {
				accepted[kind] = true
			}
		}
		validate(job)
	}
}

// validate sets the fault of a job whose puzzle is malformed, so that later code can trust every job that has no fault.
// It removes the board of any job with a fault.
func validate(job *tasks.Job) {
	if job.Fault == nil {
		if err := checkJob(job); err != nil {
			job.Fault = &tasks.Fault{Line: job.Line, Cause: err.Error()}
		}
	}
	if job.Fault != nil {
		job.Puzzle = solver.Puzzle{Kind: job.Puzzle.Kind}
		job.Recipe = nil
	}
}

// checkJob turns a panic in a kind's own Check into an error. It may run on a timer's goroutine, where the
// caller could not recover.
func checkJob(job *tasks.Job) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the check of the puzzle panicked: %v", cause)
		}
	}()
	if job.Recipe != nil {
		return job.Recipe.Check(job.Puzzle.Kind)
	}
	return job.Puzzle.Check()
}
