package input

import (
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// A titleWait is the last puzzle, while the lines after it may yet name it.
//
// On a stream those lines may not come until the sender has the result. So the job is emitted at a pause, unless
// the file has shown that its titles follow their puzzles. Only the first such title can be missed, with a warning.
type titleWait struct {
	kind        *grid.Kind // nil if no puzzle awaits a title
	job         *tasks.Job // nil once it is emitted
	line        int
	titlesTrail bool // the file has had a title after its puzzle
}

func (w *titleWait) endsAtPause() bool { return w.job != nil && !w.titlesTrail }

func (r *reader) awaitTitle(job *tasks.Job) {
	r.emitUntitled()
	r.title.kind = job.Puzzle.Kind
	r.title.job = job
	r.title.line = job.Line
}

// giveTitle names the puzzle that awaits a title, if there is one of that kind.
func (r *reader) giveTitle(kind *grid.Kind, title string) {
	if title == "" || r.title.kind != kind {
		return
	}
	r.title.titlesTrail = true
	if r.title.job == nil {
		r.warnf("%s:%d: the puzzle's title %.40q came after a pause, too late to name it", r.name, r.title.line, title)
	} else {
		r.title.job.Name = title
	}
	r.emitUntitled()
}

// emitUntitled ends the wait for a title, if there is one.
func (r *reader) emitUntitled() {
	r.emitBeforeTitle()
	r.title.kind = nil
}

// emitBeforeTitle goes on waiting, so that a late title is not taken for the next puzzle's.
func (r *reader) emitBeforeTitle() {
	job := r.title.job
	r.title.job = nil
	if job != nil && !r.scanner.CutShort() { // A failed read may have cut its title off.
		r.yieldJob(job)
	}
}
