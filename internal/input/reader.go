package input

import (
	"bytes"
	"iter"

	"github.com/puzzleq/puzzleq/internal/input/judge"
	"github.com/puzzleq/puzzleq/internal/input/loosejson"
	"github.com/puzzleq/puzzleq/internal/input/scan"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// A reader finds the puzzles in one file. Its fields are all that the rules can see.
type reader struct {
	*stream
	scanner    *scan.Scanner
	name       string
	jobsBefore int // the stream's jobs before this file

	line   line // the one at the scanner's position, if peeked
	peeked bool
	cut    line // the same line without its note, if it may have one
	later  line // the last one that was looked ahead to

	skippedLine   line // the last line of text that was skipped
	skippedLineAt int

	held  []heldLine // numbers between puzzles, oldest first
	cases caseCount
	board board

	json        *loosejson.Reader // nil where the text cannot be JSON
	object      object
	inJSON      bool // the last puzzle was JSON
	warnedCP949 bool

	formatsSeen []*grid.Kind // the kinds whose own format the file has had
	offer       offer
	nextOffer   map[*grid.Kind]int // the line before which a format is offered nothing
	title       titleWait
}

func newReader(s *stream, name string, scanner *scan.Scanner) *reader {
	return &reader{
		stream:     s,
		scanner:    scanner,
		name:       name,
		jobsBefore: s.jobs,
		json:       loosejson.NewReader(scanner, jsonLimits),
	}
}

// readFile emits the puzzles of a whole file.
func (r *reader) readFile() error {
	header := []byte("id,kind,name,status,")
	differs := func(text []byte) bool { return !bytes.HasPrefix(header, text) }
	if bytes.Equal(r.scanner.WindowUntil(len(header), differs), header) {
		return ErrResultsCSV
	}
	return r.readAll()
}

func (r *reader) readAll() error {
	defer r.emitUntitled()
	for !r.stopped && r.peek() != nil {
		if err := r.readNext(); err != nil {
			return err
		}
	}
	if err := r.scanner.Err(); err != nil || r.stopped {
		return err
	}
	r.releaseAll()
	if !r.hasJobs() {
		return errNoPuzzle
	}
	r.checkCount()
	return nil
}

// hasJobs reports whether this file has given a job yet.
func (r *reader) hasJobs() bool { return r.jobs > r.jobsBefore || r.title.job != nil }

// peek returns the next line, or nil at the end of the input.
func (r *reader) peek() *line {
	if r.peeked {
		return &r.line
	}
	if r.json != nil && r.opensUnfinishedJSON() {
		r.peeked = true
		r.line.reset()
		r.line.json = true
		r.line.unended = true
		return &r.line
	}
	text, ok := r.scanner.PeekLine(0)
	if !ok {
		return nil
	}
	r.peeked = true
	if rows, cols, ok := judge.Size(text); ok && r.heldCols() == 0 && !r.tolerantOnly {
		r.line.reset()
		r.line.setSize(rows, cols)
		return &r.line
	}
	if r.json != nil && r.looksLikeJSON(text) {
		r.line.reset()
		r.line.json = true
		return &r.line
	}
	r.abc.parse(&r.line, r.scanner.Buffered()[:len(text)]) // Looking for JSON may have moved the text.
	return &r.line
}

// peekedText returns the line that peek returned, as it was written.
func (r *reader) peekedText() []byte {
	text, _ := r.scanner.PeekLine(0)
	return text
}

// take consumes the line that peek returned.
func (r *reader) take() {
	r.peeked = false
	r.scanner.SkipLine()
}

// skip takes a line that is part of no puzzle.
func (r *reader) skip() {
	r.skippedLineAt = r.scanner.Line()
	r.countSkipped(r.skippedLineAt)
	r.skippedLine, r.line = r.line, r.skippedLine
	r.take()
}

func (r *reader) countSkipped(line int) { r.skipped.add(r.name, line) }

// ahead yields the lines after the one peeked at, each valid until the next. Those that are rows of the given shape
// with a note come without the note. The zero shape leaves every line whole.
func (r *reader) ahead(rows shape) iter.Seq[*line] {
	return func(yield func(*line) bool) {
		offset := len(r.peekedText()) + 1
		for {
			text, ok := r.scanner.PeekLine(offset)
			if !ok {
				return
			}
			offset += len(text) + 1
			r.abc.parseRow(&r.later, text, rows)
			if !yield(&r.later) {
				return
			}
		}
	}
}

// following returns the first line after the one peeked at that is not blank, or nil.
func (r *reader) following() *line {
	for next := range r.ahead(shape{}) {
		if !next.blank {
			return next
		}
	}
	return nil
}

// emit yields a job, unless a failed read may have changed it.
func (r *reader) emit(job *tasks.Job) {
	r.emitUntitled()
	if !r.scanner.CutShort() {
		r.yieldJob(job)
	}
}

func (r *reader) yieldJob(job *tasks.Job) {
	if r.stopped {
		return
	}
	r.applyOptions(job)
	r.jobs++
	r.bytesSinceJob = 0
	r.stopped = !r.yield(*job, nil)
}

// applyOptions gives a job that has been read its file's name, and what the options say of every job.
func (r *reader) applyOptions(job *tasks.Job) {
	job.File = r.name
	if r.opts.MaxMoves != 0 {
		job.MaxMoves = r.opts.MaxMoves
	}
	if r.opts.Strict && job.Fault == nil {
		if err := job.Puzzle.CheckForJudge(); err != nil {
			job.Fault = &tasks.Fault{Line: job.Line, Cause: err.Error()}
			job.Puzzle = solver.Puzzle{Kind: job.Puzzle.Kind}
		}
	}
}
