package chunk

import (
	"bytes"
	"encoding/json"

	"github.com/puzzleq/puzzleq/solver"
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

// validate sets the fault of a job whose puzzle is malformed, so that later code can trust every job that has no fault.
// It removes the board of any job with a fault.
func validate(job *tasks.Job) {
	if job.Fault == nil {
		if err := job.Puzzle.Check(); err != nil {
			job.Fault = &tasks.Fault{Line: job.Line, Cause: err.Error()}
		}
	}
	if job.Fault != nil {
		job.Puzzle = solver.Puzzle{Kind: job.Puzzle.Kind}
	}
}
