package input

import (
	"bytes"

	"github.com/puzzleq/puzzleq/internal/input/judge"
)

// A line that begins like a row of the board is a row, and the rest of it is a note. These rules see the whole line
// as r.line, and its beginning as r.cut.

const (
	anyGap   = maxNumber // blank lines between rows
	fewRows  = 16        // as far as a rule looks for a row that settles a doubt
	manyRows = 128       // as far as a rule counts rows, which is to the end of any board with walls like headings
)

// A noteVerdict says how to read a line that begins like a row.
type noteVerdict uint8

const (
	keepWhole  noteVerdict = iota
	dropNote               // It is a row with a note.
	refuseNote             // It is a row, but the rest could be cells too.
)

// rowNoteRules are for a line under a board's rows.
var rowNoteRules = []rule[noteVerdict]{
	// "## #..#" or "0 0 NaN", which have the board's width as they are, and "P..G ..XP", which is all cells
	{"row without a note", func(r *reader) bool { return r.line.isWholeRow(r.board.Cols) }, keepWhole},
	// "####4 7", from a file without a last line end and the file after it
	{"row joined to the next puzzle", (*reader).isJoinedToNextPuzzle, keepWhole},
	// "#..#?" or "0 1 z", which has a damaged cell too many
	{"row with a stray cell", (*reader).isFirstDamageToBoard, keepWhole},
	// "#### Output" or "### Output" when the board needs no such wall
	{"heading after a board", (*reader).isHeadingAfterBoard, keepWhole},
	// "#.# <- short" under "####"
	{"ragged row with a note", (*reader).isRaggedRowWithNote, dropNote},
	// ". and so on" under "P..G"
	{"text that starts with a few symbols", func(r *reader) bool { return !r.cut.fits(r.board.Cols) }, keepWhole},
	// "P is Pac-Man" in a board of one column that has no need of the row
	{"legend among narrow rows", (*reader).isLegendAmongRows, keepWhole},
	// "R B O are the pieces" under "###"
	{"text spaced unlike the rows", (*reader).isSpacedUnlikeRows, keepWhole},
	// ".... is an empty row" after a full board and a blank line, or "P.S. it wraps" right under one
	{"text after a full board", (*reader).isTextAfterFullBoard, keepWhole},
	// "... and so on", or words after a blank line, where no size line shows whether a row is due
	{"row or sentence", (*reader).isRowOrSentence, refuseNote},
	// "#..# <- red goes here"
	{"row with a note", always, dropNote},
}

// cutNoteOfRow reports whether the line peeked at is a row of the board with a note. The row is then r.cut.
func (r *reader) cutNoteOfRow() (isRow bool) {
	if !r.line.mayHaveNote() {
		return false
	}
	found := r.cutNote(r.boardShape())
	if !found {
		return false
	}
	return r.applyNoteRules(rowNoteRules)
}

// cutNote sets r.cut to the row that the line peeked at begins with, if it begins with one.
func (r *reader) cutNote(want shape) (found bool) { return r.abc.cutNote(&r.cut, r.peekedText(), want) }

// applyNoteRules reports whether the rules take the line for a row with a note. It marks a note that they refuse.
func (r *reader) applyNoteRules(rules []rule[noteVerdict]) (isRow bool) {
	verdict := decide(r, rules)
	if verdict == refuseNote {
		r.cut.note = unclearNote
	}
	return verdict != keepWhole
}

func (r *reader) swapCut() { r.line, r.cut = r.cut, r.line }

// boardShape returns the shape of the board's rows. After a foreign cell, its kind is no longer known.
func (r *reader) boardShape() shape {
	b := &r.board
	kinds := b.Kinds
	if kinds == 0 {
		kinds = r.abc.SetOf(b.kind) | r.abc.Having(b.Cells[:min(len(b.Cells), 1)])
	}
	return shape{kinds: kinds, cols: b.Cols}
}

// isWholeRow reports whether the line is best read with all that it has as cells, beside rows of that width.
func (l *line) isWholeRow(cols int) bool {
	if l.hashed {
		return l.exact && l.width() == cols
	}
	return l.exact || l.kinds != 0 && l.fits(cols)
}

func (r *reader) isJoinedToNextPuzzle() bool {
	if r.line.json {
		return bytes.Contains(r.peekedText(), []byte(`{"`))
	}
	numbers := r.line.numbers
	if !r.line.hashed || len(numbers) < 2 {
		return false
	}
	if r.cut.note == unclearNote {
		return true
	}
	next := r.following()
	return next != nil && next.kinds != 0 && next.fits(numbers[len(numbers)-1])
}

// isFirstDamageToBoard holds for a stray cell in a board that is sound so far. Once it is not, all that matters is
// that its other rows stay with it.
func (r *reader) isFirstDamageToBoard() bool {
	return r.board.fault == nil && r.board.Kinds != 0 && r.hasStrayCell()
}

func (r *reader) hasStrayCell() bool {
	l := &r.line
	if l.kinds&r.cut.kinds == 0 || l.hashed || !l.even() || l.width() <= r.cut.width() {
		return false
	}
	if r.cut.note == markedNote { // "<-" is a note, short as it is.
		return r.noteLength() == 1
	}
	return r.noteLength() <= 2
}

// noteLength returns how many characters the line has beyond the cut row, separators aside.
func (r *reader) noteLength() int {
	var whole line
	text := r.peekedText()
	start, _ := r.abc.skipCommentMarks(text)
	r.abc.split(&whole, trimComment(text[start:]))
	return whole.width() - r.cut.width()
}

func (r *reader) isHeadingAfterBoard() bool {
	b := &r.board
	switch {
	case r.cut.note != headingNote:
		return false
	case !r.cut.fits(b.Cols):
		return true
	case b.sized:
		return r.enoughRowsFollow(b.wantRows-b.Rows, b.spacing)
	}
	want := piecesOf(b.kind)
	hasMostPieces := r.piecesSoFar()*2 > want
	if !hasMostPieces {
		return false
	}
	rows, pieces := 0, 0
	for next, gap := range r.rowsAhead(shapeOf(&r.cut)) {
		if gap > b.spacing {
			break
		}
		rows++
		pieces += r.abc.countPieces(next.cells)
		if pieces*2 > want { // The next board starts under it.
			return true
		}
	}
	endsWithWall := allHashes(b.Cells[len(b.Cells)-b.Cols:])
	return rows == 0 && (endsWithWall || b.isSetApart())
}

// enoughRowsFollow reports whether n rows as wide as r.cut follow, at most maxGap blank lines apart. Lines that
// could be headings or words do not count.
func (r *reader) enoughRowsFollow(n, maxGap int) bool {
	if n <= 0 || n > manyRows {
		return n <= 0
	}
	for next, gap := range r.rowsAhead(shape{kinds: judge.AnyKind, cols: r.cut.width()}) {
		if gap > maxGap {
			return false
		}
		if next.note == noNote || next.note != headingNote && !r.abc.couldBeWords(next) {
			n--
		}
		if n == 0 {
			return true
		}
	}
	return false
}

func (r *reader) isRaggedRowWithNote() bool {
	b := &r.board
	if r.cut.fits(b.Cols) || b.gap > b.spacing || b.hasAllRows() {
		return false
	}
	isRowAlready := r.line.kinds != 0 && !r.line.hashed
	return !isRowAlready && r.cut.isNearly(b.Cols) && !r.cut.isFewDots()
}

// isNearly reports whether the line is long enough to be taken for a row of that width.
func (l *line) isNearly(cols int) bool { return l.exact && l.width() >= max(3, cols-2) }

// isEllipsis reports whether the line is dots and then words, as a sentence may start.
func (l *line) isEllipsis() bool { return l.isFewDots() && l.note == wordNote }

func (l *line) isFewDots() bool {
	return l.width() <= len("....") && len(bytes.Trim(l.cells, ".")) == 0 && !l.spaced()
}

// couldBeWords reports whether a row with a note could as well be the start of a sentence.
func (a *alphabet) couldBeWords(l *line) bool {
	if l.isOneSymbol() {
		return true
	}
	isNumber := l.counting && !l.spaced()
	isDoubtful := l.width() == 2 || isNumber || l.isEllipsis() || a.countGround(l.cells) == 0
	return isDoubtful && l.note != markedNote
}

// isOneSymbol reports whether the line is one symbol, perhaps behind a comment mark, as in "# R".
func (l *line) isOneSymbol() bool {
	return l.width() == 1 || l.width() == 2 && l.spaced() && l.cells[0] == '#'
}

func (r *reader) isLegendAmongRows() bool {
	b := &r.board
	if b.Cols > 2 || !r.abc.couldBeWords(&r.cut) {
		return false
	}
	if b.sized {
		return r.enoughRowsFollow(b.wantRows-b.Rows, b.spacing)
	}
	return b.Cols == 1 && r.cut.note != markedNote
}

func (r *reader) isSpacedUnlikeRows() bool {
	b := &r.board
	if b.sized {
		return !b.lacksRows() && r.cut.spaced() && r.abc.countGround(r.cut.cells) == 0
	}
	return r.cut.spaced() != b.spaced
}

func (r *reader) isTextAfterFullBoard() bool {
	b := &r.board
	return b.hasAllRows() && (b.gap > b.spacing || !r.cut.exact)
}

func (r *reader) isRowOrSentence() bool {
	b := &r.board
	if b.sized || r.cut.note != wordNote {
		return false
	}
	return r.cut.isEllipsis() || b.isSetApart()
}
