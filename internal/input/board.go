package input

import (
	"fmt"
	"slices"
	"strings"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

const strayBlank = "a blank line leaves it unclear which board this row belongs to; remove it, or add size lines"

// A board is a puzzle being read. After a fault it counts rows and keeps none.
type board struct {
	line       int
	sized      bool // a size line gave wantRows and cols
	hashed     bool // that line was behind a '#', so the rows may be too
	marked     bool // its first row was behind a comment mark
	wantRows   int
	rows, cols int
	cells      []byte
	params     []int
	kind       *grid.Kind // the best guess so far
	kinds      kindSet    // those that have every cell so far
	foreign    int        // the line where kinds ran out
	pieces     int        // in cells[:tallied]
	tallied    int
	spacing    int // the blank lines between its first two rows
	fault      *tasks.Fault
}

// fail records the board's first fault.
func (b *board) fail(line int, cause string) {
	if b.fault == nil && cause != "" {
		b.fault = &tasks.Fault{Line: line, Cause: cause}
	}
}

func (b *board) lacksRows() bool { return b.sized && b.rows < b.wantRows }

// readBoard reads a puzzle in judge format, whose first row is next and is
// like one of the given kinds.
func (r *reader) readBoard(like kindSet) {
	b := board{line: r.lineNo, kind: r.Kind, kinds: r.abc.allowed, cells: r.scratch[:0]}
	if like != 0 {
		b.kind = r.abc.first(like)
	} else if b.kind == nil {
		b.kind = r.abc.kinds[0]
	}
	r.claimHeld(&b)
	r.inJSON = false
	switch {
	case !b.sized:
		if r.proseN == r.lineNo-1 && (r.abc.holdsRow(&r.prose, r.line.width()) || len(r.prose.numbers) >= r.line.width()) {
			b.fail(r.proseN, "a row shares its line with other text")
		}
	case b.wantRows < 1 || b.cols < 1:
		b.fail(b.line, fmt.Sprintf("the size line says %d x %d; a board needs a row and a column", b.wantRows, b.cols))
	case max(b.wantRows, b.cols) > b.kind.MaxSide && like.single():
		b.fail(b.line, r.overLimit(b.kind, b.wantRows, b.cols))
	case max(b.wantRows, b.cols) > r.abc.maxSide:
		b.fail(b.line, r.overLimit(nil, b.wantRows, b.cols))
	default:
		b.cells = slices.Grow(b.cells, b.wantRows*b.cols)
	}
	r.readRows(&b)
	if b.sized && b.rows != b.wantRows {
		b.fail(b.line, fmt.Sprintf("the size line says %s, but the board has %d", plural(b.wantRows, "row"), b.rows))
	}
	if len(b.kind.Params) > 0 {
		r.readParams(&b)
	}
	r.scratch = b.cells
	job := tasks.Job{Line: b.line}
	r.finish(&b, &job)
}

func (r *reader) readRows(b *board) {
	for gap := 0; ; {
		if !r.peeked && b.fault == nil && b.lacksRows() && gap == 0 {
			r.cleanRows(b)
		}
		if b.kinds.single() && b.rows > 0 && r.Kind == nil {
			b.kind = r.abc.first(b.kinds)
		}
		switch l := r.peek(); {
		case l == nil || l.json:
			return
		case l.blankFor(b.cols):
			gap++
			r.take()
		case b.rows == 0 || r.continues(b, l, gap):
			if b.rows == 1 {
				b.spacing = gap
			} else if gap > b.spacing && !b.sized && piecesOf(b.kind) == 0 {
				b.fail(r.lineNo, strayBlank)
			}
			cells := l.cells
			if b.hashed && len(cells) == b.cols+1 && cells[0] == '#' {
				cells = cells[1:]
			}
			if l.long {
				b.fail(r.lineNo, fmt.Sprintf("the line is over the limit of %d KiB", maxLine>>10))
			} else if b.marked = b.marked || b.rows == 0 && l.marked; !b.sized && l.marked && !b.marked {
				b.fail(r.lineNo, fmt.Sprintf("row %d is behind a comment mark, and row 1 is not; remove the mark or the row", b.rows+1))
			} else if !b.sized && !l.even() {
				b.fail(r.lineNo, fmt.Sprintf("row %d has spaces between some cells only; write one row a line", b.rows+1))
			}
			r.addRow(b, cells, r.lineNo)
			gap = 0
			r.take()
		case b.lacksRows() && len(l.numbers) == 0:
			r.skip()
		default:
			return
		}
	}
}

// continues decides whether a line is another row of the board, after gap blank lines.
func (r *reader) continues(b *board, l *line, gap int) bool {
	if l.width() == 0 {
		return l.long
	}
	params := b.kind.ParamCount()
	fits := l.width() == b.cols && l.even()
	alike := l.kinds&(b.kinds|r.abc.setOf(b.kind)) != 0
	switch {
	case l.counts && (!alike || !l.exact):
		return fits && b.lacksRows() && len(l.numbers) > 2 && len(l.numbers) != params
	case l.counts && len(l.numbers) == params:
		return fits && (b.lacksRows() || r.paramsFollow(b))
	case l.counts && b.lacksRows():
		return true
	case l.counts:
		return fits && (!b.sized || len(l.numbers) > params || len(l.numbers) > 2 && r.paramsFollow(b)) || len(l.numbers) == 1 && l.width() > len("4096")
	case len(l.numbers) > 0 && !alike:
		return fits && b.lacksRows()
	case len(l.numbers) == params && params > 0 && !fits && (!l.exact || !b.lacksRows()):
		return false
	case b.lacksRows():
		return l.kinds != 0 || fits || r.abc.holdsRow(l, b.cols)
	case gap > 0 && params == 0:
		return alike && l.width() == b.cols && r.bridges(b, l, gap)
	}
	ground := count(l.cells, &r.abc.ground) > 0
	return l.kinds != 0 && (fits || ground && (alike || l.exact)) || !b.sized && fits && ground && !l.hashed || r.abc.holdsRow(l, b.cols)
}

// paramsFollow reports whether the board goes on after the line peeked at,
// which is then a row, although it could be the numbers that end the puzzle.
func (r *reader) paramsFollow(b *board) bool {
	gap := 0
	for next := range r.ahead() {
		if !next.blank {
			return len(next.numbers) == b.kind.ParamCount() && (next.counts || gap <= b.spacing)
		}
		gap++
	}
	return false
}

// bridges decides whether rows of the board's width, after blank lines, are
// still the same board: either all its rows are that far apart, or the two
// parts together have no more pieces than one board has.
func (r *reader) bridges(b *board, l *line, gap int) bool {
	if b.spacing > 0 {
		return gap <= b.spacing
	}
	b.pieces, b.tallied = b.pieces+count(b.cells[b.tallied:], &r.abc.piece), len(b.cells)
	room := piecesOf(b.kind) - b.pieces - count(l.cells, &r.abc.piece)
	past := false // the end of the second part
	for next := range r.ahead() {
		fits := !next.blank && (next.isRow() || next.width() == b.cols && !next.counts)
		if past && fits && room >= 0 && next.width() == b.cols && b.pieces == piecesOf(b.kind) && !b.sized {
			b.fail(r.lineNo, strayBlank) // it could as well be the top of the next board
			return true
		}
		if room < 0 || !next.blank && (past || !fits) {
			break
		}
		past = next.blank
		room -= count(next.cells, &r.abc.piece)
	}
	return room >= 0 && b.fault == nil
}

// addRow adds a row that was read at a line.
func (r *reader) addRow(b *board, cells []byte, line int) {
	if b.rows++; b.rows == 1 && !b.sized {
		b.cols = len(cells)
	}
	if b.kinds != 0 {
		b.kinds, b.foreign = b.kinds&r.abc.having(cells), line
	}
	var kind *grid.Kind
	if b.kinds.single() {
		kind = r.abc.first(b.kinds)
	}
	switch {
	case b.fault != nil || b.sized && b.rows > b.wantRows:
	case len(cells) != b.cols && b.sized:
		b.fail(line, fmt.Sprintf("row %d has %s, but the size line says %d", b.rows, plural(len(cells), "cell"), b.cols))
	case len(cells) != b.cols:
		b.fail(line, fmt.Sprintf("row %d has %s, but row 1 has %d", b.rows, plural(len(cells), "cell"), b.cols))
	default:
		if b.fail(line, r.overLimit(kind, b.rows, b.cols)); b.fault == nil {
			b.cells = append(b.cells, cells...)
		}
	}
}

// overLimit says why a size is too large for a kind, or for all if kind is nil.
// It returns "" for a size that is not.
func (r *reader) overLimit(kind *grid.Kind, rows, cols int) string {
	name, side := "size", r.abc.maxSide
	if kind != nil {
		name, side = kind.Name, kind.MaxSide
	}
	if max(rows, cols) <= side {
		return ""
	}
	return fmt.Sprintf("the board is over the %s limit of %d x %[2]d", name, side)
}

// readParams reads the numbers after the rows, from as many lines as they take.
func (r *reader) readParams(b *board) {
	want, last := b.kind.ParamCount(), max(r.lineNo-1, b.line)
	b.params = make([]int, 0, want)
	for len(b.params) < want {
		l := r.peek()
		if l == nil || l.json || l.isRow() && len(l.numbers) != want || b.sized && len(l.numbers) == 2 && r.sizesNextBoard(l) {
			break
		}
		if len(l.numbers) == 0 && !l.blank {
			r.skip()
			continue
		}
		if !l.blank {
			b.params, last = append(b.params, l.numbers...), r.lineNo
		}
		r.take()
	}
	if len(b.params) != want {
		var names []string
		for _, param := range b.kind.Params {
			names = append(names, param.Name)
		}
		b.fail(last, fmt.Sprintf("a %s puzzle takes %d numbers after its rows (%s), not %d",
			b.kind.Name, want, strings.Join(names, ", "), len(b.params)))
	}
}

// sizesNextBoard reports whether a line of two numbers has a row of that width after it.
func (r *reader) sizesNextBoard(l *line) bool {
	next := r.following()
	return next != nil && next.exact && next.width() == l.numbers[1] && (!next.counts || next.width() > 2)
}

// finish emits a job with the board as its puzzle, or with the board's fault.
func (r *reader) finish(b *board, job *tasks.Job) {
	kind := job.Puzzle.Kind
	if kind == nil && b.kinds.single() {
		kind = r.abc.first(b.kinds)
	} else if kind == nil {
		kind = r.abc.recognise(b.cells)
	}
	puzzle := solver.Puzzle{Kind: kind, Board: grid.Board{Rows: b.rows, Cols: b.cols, Cells: b.cells, Params: b.params}}
	switch {
	case b.fault != nil:
	case len(b.cells) == 0:
		b.fail(b.line, "the grid is empty")
	case kind == nil:
		b.fail(b.line, "the cells do not show what kind of puzzle this is")
	case b.kinds == 0:
		if err := puzzle.Check(); err != nil {
			b.fail(b.foreign, err.Error())
		}
	}
	if job.Fault = b.fault; b.fault == nil {
		job.Puzzle = puzzle
	}
	job.Puzzle.Kind = kind
	r.emit(job)
}
