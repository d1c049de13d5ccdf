package input

import (
	"bytes"
	"fmt"
	"iter"
	"slices"

	"github.com/puzzleq/puzzleq/tasks"
)

// A reader finds the puzzles in one file.
//
// It goes by what lines look like, and uses the numbers in the file only to
// check: a size line that lies costs one invalid puzzle, and never swallows
// the next. Between puzzles, numbers are held back until the line after them
// shows what they were. The last two before a row are its board's size, one
// more before the first board is the count of cases, and the others are
// answers, skipped like headings. A board then takes every row that adjoins
// it, however many its size promised, so no part of one is ever skipped.
//
// The scanner is never ahead of the line being decided, which is peeked at and
// then taken. So the JSON reader and the shortcuts for clean rows can take
// over at the start of any line.
type reader struct {
	*stream
	scanner
	name   string
	before int // the stream's jobs before this file

	line   line // at the scanner's position, if peeked
	peeked bool
	later  line // one of those that ahead yields
	prose  line // the last line skipped
	proseN int  // its number

	held   []numbers // at most maxHeld, oldest first
	cases  caseCount
	record record
	object object
	inJSON bool // the last puzzle was JSON
	recode bool // there has been a warning that the JSON is not UTF-8
}

// numbers is a line of one number, or of a size, that is held back.
type numbers struct {
	first, second int
	pair          bool
	hashed, loose bool
	line          int
}

const maxHeld = 3 // the count, the rows and the columns

// A caseCount is a count line, if line is set, and the stream's jobs before it.
type caseCount struct{ want, line, jobs int }

func (r *reader) run() error {
	if head := r.window(sniffLen); bytes.Count(head[:min(len(head), sniffLen)], []byte{0}) > 1 {
		return errNotText
	}
	if bytes.HasPrefix(r.window(sniffLen), []byte("id,kind,name,status,")) {
		return ErrResultsCSV
	}
	for l := r.peek(); l != nil && !r.stopped; l = r.peek() {
		switch {
		case l.blankFor(r.heldCols()):
			r.take()
		case l.json:
			r.release(len(r.held))
			if err := r.readJSON(); err != nil {
				return err
			}
		case r.startsBoard(l):
			r.readBoard(l.kinds)
		case r.spoilsFirstRow(l):
			r.readBoard(r.later.kinds)
		case len(l.numbers) == 2, len(l.numbers) == 3, len(l.numbers) == 1 && l.numbers[0] >= 0:
			r.hold(l)
		default:
			if r.heldCols() == 0 { // only a size line reaches across text
				r.release(len(r.held))
			}
			r.skip()
		}
	}
	if r.err != nil || r.stopped {
		return r.err
	}
	r.release(len(r.held))
	if r.jobs == r.before {
		return errNoPuzzle
	}
	r.checkCount()
	return nil
}

// peek returns the next line, or nil at the end of the input.
func (r *reader) peek() *line {
	if r.peeked {
		return &r.line
	}
	text, ok := r.nextLine()
	if !ok {
		return nil
	}
	r.peeked = true
	switch {
	case len(text) > 0 && isDigit(text[0]) && len(text) < maxNumbers:
		r.abc.parse(&r.line, text)
	case r.looksLikeJSON(text):
		r.line = line{cells: r.line.cells[:0], ends: r.line.ends[:0], numbers: r.line.numbers[:0], json: true}
	default:
		r.abc.parse(&r.line, r.buf[r.pos:r.pos+len(text)]) // looking may have moved text
	}
	return &r.line
}

// take consumes the line that peek returned.
func (r *reader) take() {
	r.peeked = false
	r.dropLine()
}

// skip takes a line that is part of no puzzle.
func (r *reader) skip() {
	r.noteSkipped(r.lineNo)
	r.prose, r.line, r.proseN = r.line, r.prose, r.lineNo
	r.take()
}

func (r *reader) noteSkipped(line int) {
	if r.skipped.count == 0 || r.skipped.file == r.name && line < r.skipped.line {
		r.skipped.file, r.skipped.line = r.name, line
	}
	r.skipped.count++
}

// ahead yields the lines after the one peeked at, as far as maxLine bytes.
func (r *reader) ahead() iter.Seq[*line] {
	return func(yield func(*line) bool) {
		text := r.window(maxLine)
		_, text, _ = bytes.Cut(text[:min(len(text), maxLine)], []byte("\n"))
		for next := range bytes.Lines(text) {
			if r.abc.parse(&r.later, bytes.TrimSuffix(next, []byte("\n"))); !yield(&r.later) {
				return
			}
		}
	}
}

// following returns the first line after the one peeked at that is not blank, or nil.
func (r *reader) following() *line {
	for next := range r.ahead() {
		if !next.blank {
			return next
		}
	}
	return nil
}

// startsBoard decides whether a line between puzzles is a first row.
func (r *reader) startsBoard(l *line) bool {
	const (
		longNumber = 8  // digits; no count or answer has so many
		longRow    = 12 // cells; no heading has so many symbols by chance
		patience   = 64 // lines
	)
	if l.kinds == 0 || l.counts && !l.exact {
		return l.long
	}
	if cols := r.heldCols(); cols != 0 && (l.width() == cols || l.width() > 2 || !l.counts) {
		return true
	}
	switch {
	case l.counts && (len(l.numbers) > maxHeld || l.width() >= longNumber),
		!l.counts && l.exact && l.width() > 2 && count(l.cells, &r.abc.ground) > 0,
		l.width() >= longRow:
		return true
	}
	// What remains could be a number or a word. It is a row if rows follow it.
	seen := 0
	for next := range r.ahead() {
		same := next.kinds&l.kinds != 0 && (next.width() == l.width() || !l.exact && l.even())
		if seen++; seen > patience || !next.blank && (!same || !next.exact || !next.counts) {
			params := r.abc.first(l.kinds).ParamCount()
			return same && !next.counts || l.exact && params > 0 && len(next.numbers) == params
		}
	}
	return false
}

// spoilsFirstRow reports whether a line of numbers stands between a size line
// and a row of digits that fits it. That row is then in r.later.
func (r *reader) spoilsFirstRow(l *line) bool {
	cols := r.heldCols()
	if cols == 0 || len(l.numbers) == 0 || len(l.numbers) == 2 && l.numbers[1] == cols {
		return false
	}
	next := r.following()
	return next != nil && next.exact && next.width() == cols && isDigit(next.cells[0])
}

// heldCols returns the columns in the last line held if that is a size, or else 0.
func (r *reader) heldCols() int {
	if n := len(r.held); n > 0 {
		return r.held[n-1].second
	}
	return 0
}

// hold takes a line of numbers, and the board after it if that starts cleanly.
func (r *reader) hold(l *line) {
	n := len(l.numbers)
	if n != 2 {
		r.held = append(r.held, numbers{first: l.numbers[0], hashed: l.hashed, line: r.lineNo})
	}
	if n > 1 {
		r.held = append(r.held, numbers{l.numbers[n-2], l.numbers[n-1], true, l.hashed, l.loose, r.lineNo})
	}
	r.release(len(r.held) - maxHeld)
	r.take()
	if n > 1 {
		if kinds := r.cleanRowAhead(l.numbers[n-1]); kinds != 0 {
			r.readBoard(kinds)
		}
	}
}

// release gives up on the oldest n held lines. A size among them has lost its board.
func (r *reader) release(n int) {
	if n <= 0 {
		return
	}
	for _, held := range r.held[:n] {
		if !held.pair || held.hashed || held.loose || held.first == 0 && held.second == 0 { // "#1 5" is an answer, "0 0" an end mark
			r.noteSkipped(held.line)
			continue
		}
		cause := fmt.Sprintf("the size line says %d x %d, but no rows follow it", held.first, held.second)
		if over := r.overLimit(r.Kind, held.first, held.second); over != "" {
			cause = over
		}
		job := tasks.Job{Line: held.line, Fault: &tasks.Fault{Line: held.line, Cause: cause}}
		job.Puzzle.Kind = r.Kind
		r.emit(&job)
	}
	r.held = slices.Delete(r.held, 0, n)
}

// claimHeld gives a board that starts here its size, if the held lines have one.
func (r *reader) claimHeld(b *board) {
	n := len(r.held)
	switch {
	case n > 0 && r.held[n-1].pair:
		n--
		b.sized, b.wantRows, b.cols = true, r.held[n].first, r.held[n].second
	case n > 1 && !r.held[n-2].pair:
		n -= 2
		b.sized, b.wantRows, b.cols = true, r.held[n].first, r.held[n+1].first
	}
	if b.sized {
		b.line, b.hashed = r.held[n].line, r.held[n].hashed
	}
	// Later on, a number is a count only where files with counts were joined.
	if n > 0 && !r.held[n-1].pair &&
		(r.jobs == r.before || b.kind.Judge.Counted && r.cases.line > 0 && r.jobs-r.cases.jobs == r.cases.want) {
		n--
		r.cases = caseCount{r.held[n].first, r.held[n].line, r.jobs}
	}
	r.release(n)
	r.held = r.held[:0]
}

func (r *reader) checkCount() {
	if found := r.jobs - r.cases.jobs; r.cases.line > 0 && found != r.cases.want {
		r.Warn(fmt.Sprintf("%s:%d: the count line says %s, but the file has %d",
			r.name, r.cases.line, plural(r.cases.want, "case"), found))
	}
}

// emit yields a job, unless a failed read may have cut it short.
func (r *reader) emit(job *tasks.Job) {
	if r.stopped || r.err != nil && bytes.IndexByte(r.buf[r.pos:r.end], '\n') < 0 {
		return
	}
	job.File = r.name
	if r.MaxMoves != 0 {
		job.MaxMoves = r.MaxMoves
	}
	r.jobs++
	r.stopped = !r.yield(*job, nil)
}
