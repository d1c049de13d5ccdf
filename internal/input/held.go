package input

import (
	"fmt"
	"slices"

	"github.com/puzzleq/puzzleq/tasks"
)

// Numbers between puzzles are held back until the line after them shows what they were. The last two before a row
// are its board's size, and one more before the first board is the count of cases. The others are answers, which
// are skipped like headings.

// maxHeld is room for the count, the rows and the columns.
const maxHeld = 3

// A heldLine is one number, or the two of a size.
type heldLine struct {
	first, second int
	isPair        bool
	hashed, loose bool // as in line
	line          int
}

// isSurelySize reports whether the numbers can be nothing but a size. "#1 5" could be an answer, "5x7" a heading,
// and "0 0" the mark that ends the input.
func (h *heldLine) isSurelySize() bool {
	isEndMark := h.first == 0 && h.second == 0
	return h.isPair && !h.hashed && !h.loose && !isEndMark
}

// A caseCount is a count line, if line is set.
type caseCount struct {
	want, line int
	jobsBefore int // in the stream
}

// heldCols returns the columns in the last line held if that is a size, or else 0.
func (r *reader) heldCols() int {
	if len(r.held) == 0 {
		return 0
	}
	return r.held[len(r.held)-1].second
}

// heldRows returns the rows in the size that is held.
func (r *reader) heldRows() int { return r.held[len(r.held)-1].first }

// hold takes a line of one to three numbers. If a row follows just as a judge writes it, it reads that board too.
func (r *reader) hold() error {
	l := &r.line
	n := len(l.numbers)
	if n != 2 {
		r.held = append(r.held, heldLine{first: l.numbers[0], hashed: l.hashed, line: r.scanner.Line()})
	}
	if n > 1 {
		r.held = append(r.held, heldLine{
			first:  l.numbers[n-2],
			second: l.numbers[n-1],
			isPair: true,
			hashed: l.hashed,
			loose:  l.loose,
			line:   r.scanner.Line(),
		})
	}
	if len(r.held) > maxHeld {
		r.release(len(r.held) - maxHeld)
	}
	r.take()
	if r.tolerantOnly {
		return nil
	}
	if kinds := r.abc.RowKinds(r.scanner, r.heldCols()); kinds != 0 {
		return r.readBoard(kinds)
	}
	return nil
}

func (r *reader) releaseAll() {
	if len(r.held) > 0 {
		r.release(len(r.held))
	}
}

// release gives up on the oldest n held lines. A size among them has lost its board, which is an invalid puzzle.
func (r *reader) release(n int) {
	for _, held := range r.held[:n] {
		if !held.isSurelySize() {
			r.countSkipped(held.line)
			continue
		}
		cause := r.abc.overLimit(r.forced, held.first, held.second)
		if cause == "" {
			cause = fmt.Sprintf("the size line says %d x %d, but no rows follow it", held.first, held.second)
		}
		job := tasks.Job{Line: held.line, Fault: &tasks.Fault{Line: held.line, Cause: cause}}
		job.Puzzle.Kind = r.forced
		r.emit(&job)
	}
	r.held = slices.Delete(r.held, 0, n)
}

// useHeld gives the board that starts here its size, and the file its count of cases, if the held lines have them.
func (r *reader) useHeld() {
	r.useHeldSize()
	if n := len(r.held); n > 0 && !r.held[n-1].isPair && r.expectsCount() {
		r.cases = caseCount{want: r.held[n-1].first, line: r.held[n-1].line, jobsBefore: r.jobs}
		r.held = r.held[:n-1]
	}
	r.releaseAll()
}

func (r *reader) useHeldSize() {
	b, n := &r.board, len(r.held)
	switch {
	case n > 0 && r.held[n-1].isPair: // The size is on one line.
		b.Cols = r.held[n-1].second
		n--
	case n > 1 && !r.held[n-2].isPair: // The size is on two lines.
		b.Cols = r.held[n-1].first
		n -= 2
	default:
		return
	}
	b.sized = true
	b.wantRows = r.held[n].first
	b.line = r.held[n].line
	b.hashed = r.held[n].hashed
	r.held = r.held[:n]
}

// expectsCount reports whether a number before this board counts the cases. It does before the first board, and
// where files with counts were joined.
func (r *reader) expectsCount() bool {
	if !r.hasJobs() {
		return true
	}
	return r.board.kind.Judge.Counted && r.cases.line > 0 && r.casesFound() == r.cases.want
}

func (r *reader) casesFound() int { return r.jobs - r.cases.jobsBefore }

func (r *reader) checkCount() {
	if r.cases.line > 0 && r.casesFound() != r.cases.want {
		r.warnf("%s:%d: the count line says %s, but the file has %d",
			r.name, r.cases.line, plural(r.cases.want, "case"), r.casesFound())
	}
}
