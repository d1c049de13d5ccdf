package input

// A betweenVerdict is what to do with a line between puzzles.
type betweenVerdict uint8

const (
	skipAsText betweenVerdict = iota
	passBlank
	holdNumbers
	startJSON
	startBoard
	startBoardLikeNext // The line is too damaged to show its kind, so the row after it does.
)

// betweenRules say what a line between puzzles is.
var betweenRules = []rule[betweenVerdict]{
	// "10 10". It is by far the most common line here, so it comes first.
	{"size line", (*reader).isSizeLine, holdNumbers},
	// "", "//" or a lone "#"
	{"blank line", func(r *reader) bool { return r.line.blankFor(r.heldCols()) }, passBlank},
	// `{"grid":`
	{"JSON", func(r *reader) bool { return r.line.json }, startJSON},
	// "#..# <- start", once the rules for notes have cut it
	{"first row that had a note", func(r *reader) bool { return r.line.note != noNote }, startBoard},
	// A line too long to read is an invalid puzzle, so that no board is lost in silence.
	{"overlong line", func(r *reader) bool { return r.line.long && !r.line.mayBeFirstRow() }, startBoard},
	// "PG" or "1 1" after "2 2"
	{"row after a size line", (*reader).isRowAfterSize, startBoard},
	// "1 1 1 1" or "11111111", which no count, size or answer looks like
	{"long row of digits", (*reader).isLongRowOfDigits, startBoard},
	// "#.R.#" or "0 1 0"
	{"plain first row", (*reader).isPlainFirstRow, startBoard},
	// "#...?....R..#", since no heading has so many symbols by chance
	{"wide damaged row", (*reader).isWideRow, startBoard},
	// "PG", "1 1" or "#?#" could be a word or numbers, so the lines after it decide.
	{"doubtful row that rows follow", (*reader).isDoubtfulRowBeforeRows, startBoard},
	// "1 1 7" between "2 3" and "0 0 0"
	{"damaged first row of digits", (*reader).isDamagedRowOfDigits, startBoardLikeNext},
	// "3", "3 4" or "1 3 4"
	{"count or size", (*reader).isCountOrSize, holdNumbers},
	// "Example 1" or "-1"
	{"text between puzzles", always, skipAsText},
}

// readNext reads the line peeked at, which is between puzzles, and any puzzle that starts there.
func (r *reader) readNext() error {
	wasOwnFormat := r.readOwnFormat()
	if wasOwnFormat {
		return nil
	}
	if r.line.mayHaveNote() {
		r.cutNoteOfFirstRow()
	}
	switch decide(r, betweenRules) {
	case passBlank:
		r.take()
	case holdNumbers:
		return r.hold()
	case startJSON:
		r.releaseAll()
		return r.readJSON()
	case startBoard:
		return r.readBoard(r.line.kinds)
	case startBoardLikeNext:
		return r.readBoard(r.following().kinds)
	case skipAsText:
		if r.heldCols() == 0 { // Only a size line reaches across text.
			r.releaseAll()
		}
		r.skip()
	}
	return nil
}

// mayBeFirstRow reports whether the line has the cells of a row. Numbers must all be symbols for that.
func (l *line) mayBeFirstRow() bool { return l.kinds != 0 && (l.exact || !l.counting) }

func (r *reader) isSizeLine() bool {
	l := &r.line
	return len(l.numbers) == 2 && l.kinds == 0 && !l.long && r.heldCols() == 0
}

func (r *reader) isRowAfterSize() bool {
	l := &r.line
	cols := r.heldCols()
	if cols == 0 || !l.mayBeFirstRow() {
		return false
	}
	couldBeAnotherSize := l.counting && l.width() <= 2
	return l.width() == cols || !couldBeAnotherSize
}

func (r *reader) isLongRowOfDigits() bool {
	const longNumber = 8 // digits
	l := &r.line
	if !l.counting || !l.exact {
		return false
	}
	return len(l.numbers) > maxHeld || l.width() >= longNumber
}

func (r *reader) isPlainFirstRow() bool {
	l := &r.line
	return l.exact && !l.counting && l.width() > 2 && r.abc.countGround(l.cells) > 0
}

func (r *reader) isWideRow() bool {
	const wide = 12 // cells
	return r.line.mayBeFirstRow() && r.line.width() >= wide
}

// isDoubtfulRowBeforeRows looks past the lines that are as doubtful as this one, for a plain row or for the numbers
// that close a puzzle.
func (r *reader) isDoubtfulRowBeforeRows() bool {
	const patience = 64 // lines
	l := &r.line
	if !l.mayBeFirstRow() {
		return false
	}
	seen := 0
	for next := range r.ahead(shapeOf(l)) {
		seen++
		sameShape := l.isLike(next)
		asDoubtful := sameShape && next.exact && next.counting
		if seen <= patience && (next.blank || asDoubtful) {
			continue
		}
		if sameShape && !next.counting {
			return true
		}
		params := r.abc.First(l.kinds).ParamCount()
		return l.exact && params > 0 && len(next.numbers) == params
	}
	return false
}

// isLike reports whether next could be a row of the same board. The width of a damaged row does not count.
func (l *line) isLike(next *line) bool {
	couldBeText := next.note == headingNote || next.note != noNote && next.width() == 1
	if next.kinds&l.kinds == 0 || couldBeText {
		return false
	}
	isDamaged := !l.exact && l.even()
	return next.width() == l.width() || isDamaged
}

func (r *reader) isDamagedRowOfDigits() bool {
	l := &r.line
	cols := r.heldCols()
	if cols == 0 || !l.isNumbers() {
		return false
	}
	repeatsSize := len(l.numbers) == 2 && l.numbers[1] == cols
	if repeatsSize {
		return false
	}
	next := r.following()
	return next != nil && next.exact && next.width() == cols && isDigit(next.cells[0])
}

func (r *reader) isCountOrSize() bool {
	switch numbers := r.line.numbers; len(numbers) {
	case 1:
		return numbers[0] >= 0
	case 2, 3:
		return true
	}
	return false
}
