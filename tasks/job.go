// Package tasks is what producers and workers agree on: jobs, their results,
// batches, and the IDs of each.
package tasks

import (
	"encoding/json"

	"github.com/puzzleq/puzzleq/solver"
)

// NoLimit is the MaxMoves that lifts the move limit.
const NoLimit = -1

// A Job is one puzzle to solve, with the labels that come back in its result.
type Job struct {
	Puzzle   solver.Puzzle
	MaxMoves int             // 0 for the kind's default, or NoLimit
	Name     string          // the caller's own key
	Meta     json.RawMessage // any JSON value, on one line
	File     string          // where the puzzle came from, if from a file
	Line     int             // where it starts there
	Fault    *Fault          // set if the puzzle could not be read; Puzzle then holds at most its Kind

	CountPaths bool // asks for the Paths of its outcome

	// Recipe, if set, asks for a board to be found, and Puzzle then needs only its Kind.
	// The result always has that board, unless the job has failed or is not finished.
	Recipe *Recipe
}

// A Fault is why a puzzle could not be read.
type Fault struct {
	Line  int // in the job's File
	Cause string
}

// KindName returns the name of the job's kind, or "" for an invalid job of no known kind.
func (j *Job) KindName() string {
	if j.Puzzle.Kind == nil {
		return ""
	}
	return j.Puzzle.Kind.Name
}

// Limit returns the move limit in force, or 0 if there is none.
func (j *Job) Limit() int {
	kind := j.Puzzle.Kind
	if j.MaxMoves == 0 && kind != nil && len(kind.Problems) > 0 {
		return kind.Problems[0].MaxMoves
	}
	return max(j.MaxMoves, 0)
}
