package input

import (
	"github.com/puzzleq/puzzleq/internal/input/scan"
	"github.com/puzzleq/puzzleq/tasks"
)

// readInputField reads the puzzle from the field "input", in which data sets keep a judge's test. It reports false,
// and leaves the field to join the meta, if there is no such field or it holds no puzzle.
func (r *reader) readInputField(job *tasks.Job) bool {
	b := &r.board
	text := r.object.peek("input")
	if !text.IsString() {
		return false
	}
	var found tasks.Job
	side := r.side(r.forcing(job.Puzzle.Kind), func(job tasks.Job) bool {
		found = job
		return true
	})
	inner := newReader(side, "", scan.OfText(text.Text()))
	inner.json = nil
	if err := inner.readAll(); err != nil {
		return false
	}
	r.object.remove("input")
	switch {
	case side.jobs > 1:
		b.failf(b.line, `"input" holds %d puzzles; give each an object of its own`, side.jobs)
	case found.Fault != nil:
		b.failf(b.line, `line %d of "input": %s`, found.Fault.Line, found.Fault.Cause)
	default:
		r.setBoard(found.Puzzle.Board, "")
	}
	job.Puzzle.Kind = found.Puzzle.Kind
	return true
}
