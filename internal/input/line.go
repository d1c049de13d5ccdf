package input

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/puzzleq/puzzleq/internal/input/judge"
	"github.com/puzzleq/puzzleq/internal/input/scan"
)

// maxNumbers is the most words in a line that is read as numbers.
const maxNumbers = 16

// A line is one line of text, read both as cells and as numbers. Often only its neighbours can tell which it is:
// "1 1" is a size, or two walls.
type line struct {
	cells   []byte // what is left without comment marks and separators
	ends    []int  // where each word ends in cells
	numbers []int  // the words, if all are whole numbers

	kinds    judge.KindSet // those that it may be a row of
	exact    bool          // every cell is a symbol of those kinds
	counting bool          // the numbers could be a count, a size or a position, since none has a leading zero
	blank    bool
	hashed   bool     // it was behind a '#', which is a comment mark and also a symbol
	marked   bool     // it was behind a comment mark of any sort
	loose    bool     // it is a size in a form that could also be a heading
	long     bool     // it was cut at scan.MaxLine
	json     bool     // it starts a JSON value, or is a scrap of one
	unended  bool     // it is JSON, and is read before its end has arrived
	note     noteForm // what was cut from its end, if anything
}

// reset empties the line and keeps its memory.
func (l *line) reset() { *l = line{cells: l.cells[:0], ends: l.ends[:0], numbers: l.numbers[:0]} }

func (l *line) width() int { return len(l.cells) }

// blankFor reports whether the line is blank beside rows of that width. A lone '#' is an empty comment, except in a
// board of one column.
func (l *line) blankFor(cols int) bool { return l.blank && (l.width() == 0 || cols != 1) }

// even reports whether the cells are all spaced or all unspaced.
func (l *line) even() bool { return len(l.ends) == 1 || len(l.ends) == len(l.cells) }

// spaced reports whether the line has several words.
func (l *line) spaced() bool { return len(l.ends) > 1 }

// fits reports whether the line is evenly written and has that many cells.
func (l *line) fits(cols int) bool { return l.width() == cols && l.even() }

// isRow reports whether the line is more like a row than anything else.
func (l *line) isRow() bool { return l.kinds != 0 && !l.counting && !l.blank }

// isNumbers reports whether every word is a whole number.
func (l *line) isNumbers() bool { return len(l.numbers) > 0 }

// parse fills l from text.
func (a *alphabet) parse(l *line, text []byte) {
	l.reset()
	l.long = len(text) >= scan.MaxLine
	if rows, cols, ok := looseSize(text); ok {
		l.setSize(rows, cols)
		l.loose = true
		return
	}
	start, marks := a.skipCommentMarks(text)
	text = trimComment(text[start:])
	a.split(l, text)
	a.classify(l)
	startsWithHash := len(text) > 0 && text[0] == '#'
	if startsWithHash && !a.hashIsCell(l) {
		a.split(l, bytes.TrimLeft(text, "#"))
		a.classify(l)
		l.hashed = true
	}
	l.marked = marks > 0 || l.hashed

	isRuler := marks >= len("---")
	isEmpty := l.width() == 0 && !isRuler
	isLoneHash := startsWithHash && !l.hashed && l.width() == 1
	l.blank = (isEmpty || isLoneHash) && !l.long
}

func (l *line) setSize(rows, cols int) {
	l.numbers = append(l.numbers, rows, cols)
	l.counting = true
}

// hashIsCell reports whether a line reads well with its leading '#' as a cell, as "#..#" does and "# 4 7" does not.
func (a *alphabet) hashIsCell(l *line) bool { return l.kinds&a.In['#'] != 0 && l.even() }

var looseSizeForm = regexp.MustCompile(`^(?:` +
	`([1-9]\d*) ?[xX×] ?([1-9]\d*)\s*(?:#.*)?` + `|` +
	`([1-9]\d*)\s+([1-9]\d*)\s+# .*[a-z]{2}.*` + `)$`)

// looseSize reads "5x7", and "5 7 # rows and columns".
func looseSize(text []byte) (rows, cols int, ok bool) {
	const maxLen = 80
	text = bytes.TrimSpace(text)
	if len(text) == 0 || len(text) > maxLen {
		return 0, 0, false
	}
	if !isDigit(text[0]) || !bytes.ContainsAny(text, "xX×#") {
		return 0, 0, false
	}
	match := looseSizeForm.FindSubmatch(text)
	if match == nil {
		return 0, 0, false
	}
	rows, _ = atoi(slices.Concat(match[1], match[3]))
	cols, _ = atoi(slices.Concat(match[2], match[4]))
	return rows, cols, true
}

// classify says what l's words could be.
func (a *alphabet) classify(l *line) {
	if !l.even() {
		a.respell(l)
	}
	l.readNumbers()
	l.kinds = 0
	l.exact = false
	if l.width() == 0 || l.counting && !l.even() {
		return
	}
	l.kinds = a.Having(l.cells)
	l.exact = l.kinds != 0
	if !l.exact {
		l.kinds = a.kindsOfDamagedRow(l.cells)
	}
}

// kindsOfDamagedRow returns the kinds of a row such as "#.?.#", in which three fifths of the cells are symbols and a
// third are ground. A word such as "Error" has none.
func (a *alphabet) kindsOfDamagedRow(cells []byte) judge.KindSet {
	best, symbols := a.closest(cells)
	if symbols*5 < len(cells)*3 || a.countGround(cells)*3 < len(cells) {
		return 0
	}
	return best
}

func (l *line) readNumbers() {
	l.numbers = l.numbers[:0]
	l.counting = false
	if l.width() == 0 || len(l.ends) > maxNumbers {
		return
	}
	leadingZero := false
	start := 0
	for _, end := range l.ends {
		n, ok := atoi(l.cells[start:end])
		if !ok {
			l.numbers = l.numbers[:0]
			return
		}
		l.numbers = append(l.numbers, n)
		leadingZero = leadingZero || l.cells[start] == '0'
		start = end
	}
	l.counting = !leadingZero || l.width() == 1
}

// holdsRow reports whether a line of text has a word that is a row of that width, as `row = "#..#"` has.
func (a *alphabet) holdsRow(l *line, width int) bool {
	if width <= 2 || l.isNumbers() {
		return false
	}
	start := 0
	for _, end := range l.ends {
		word := l.cells[start:end]
		if len(word) == width && a.Having(word) != 0 && a.countGround(word) > 0 {
			return true
		}
		start = end
	}
	return false
}
