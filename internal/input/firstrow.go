package input

import "github.com/puzzleq/puzzleq/internal/input/judge"

// firstRowNoteRules are for a line between puzzles that begins like a row. They see it as the rules in notes.go do.
var firstRowNoteRules = []rule[noteVerdict]{
	// "## #..#"
	{"first row without a note", (*reader).isWholeFirstRow, keepWhole},
	// "####4 7" again, which is now the next puzzle's size line
	{"size line joined to a row", (*reader).isJoinedToNextPuzzle, keepWhole},
	// "#..#?" or "0 0 z" above rows that are a cell shorter
	{"stray cell above rows", (*reader).hasStrayCellAboveRows, refuseNote},
	// "#..#?" or "0 0 z" otherwise
	{"first row with a stray cell", (*reader).hasStrayCell, keepWhole},
	// "#### top", if the board would have no top wall or too few rows without it
	{"top wall with a note", (*reader).isTopWallWithNote, dropNote},
	// "#### Example 1"
	{"heading before a board", func(r *reader) bool { return r.cut.note == headingNote }, keepWhole},
	// "P is Pac-Man" between "3 1" and three rows
	{"legend after a size line", (*reader).isLegendAfterSize, keepWhole},
	// "P..G <- start" after "3 4"
	{"row with a note after a size line", (*reader).isNotedRowAfterSize, dropNote},
	// "R is red" above "B is blue", or "100 boards" above "101 answers"
	{"legend", (*reader).isLegend, keepWhole},
	// "0 0 NaN" above "0 1 NaN", which could be a damaged column
	{"first row or damaged column", (*reader).isDamagedColumn, refuseNote},
	// "... and so on" above rows of three
	{"first row or sentence", (*reader).isFirstRowOrSentence, refuseNote},
	// "P..G <- start" above more rows
	{"row with a note above rows", (*reader).isNotedRowAboveRows, dropNote},
	// "P.G <- start" right above "P..G"
	{"ragged first row with a note", (*reader).isRaggedFirstRowWithNote, refuseNote},
	// "P..P <- one row", or "0 0 0 <- one row" above the closing numbers
	{"only row with a note", (*reader).isOnlyRowWithNote, dropNote},
	// "P..G is the second row."
	{"text that begins like a row", always, keepWhole},
}

// cutNoteOfFirstRow removes the note from the line peeked at, if it is a first row with a note.
func (r *reader) cutNoteOfFirstRow() {
	if r.line.json && r.inJSON {
		return
	}
	want := shape{kinds: judge.AnyKind, cols: r.heldCols()}
	found := r.cutNote(want)
	if !found {
		return
	}
	if want.cols == 0 && r.cut.note != headingNote {
		want.cols = r.widthOfRowsBelow()
		r.cutNote(want)
	}
	isRow := r.applyNoteRules(firstRowNoteRules)
	if isRow {
		r.swapCut()
	}
}

// widthOfRowsBelow returns the width of the rows that come next, or 0 if none do. A row counts for more if it is
// clear where it ends.
func (r *reader) widthOfRowsBelow() int {
	width, rows := 0, 0
	for next := range r.rowsAhead(shape{kinds: judge.AnyKind}) {
		if next.exact && (next.note == noNote || next.note == markedNote) {
			return next.width()
		}
		if rows == 0 {
			width = next.width()
		}
		rows++
		if rows == fewRows {
			break
		}
	}
	return width
}

func (r *reader) isWholeFirstRow() bool {
	l := &r.line
	if cols := r.heldCols(); cols != 0 {
		return l.isWholeRow(cols)
	}
	if !l.even() || !l.isWholeRow(l.width()) {
		return false
	}
	next := r.following()
	return next != nil && next.fits(l.width()) && (l.exact || next.exact)
}

func (r *reader) isTopWallWithNote() bool {
	if r.cut.note != headingNote || r.cut.width() <= len("##") {
		return false
	}
	if cols := r.heldCols(); cols != 0 {
		return r.cut.fits(cols) && r.walledRowsFollow(anyGap) && !r.enoughRowsFollow(r.heldRows(), anyGap)
	}
	return r.walledRowsFollow(0) && !r.wallFollows()
}

// walledRowsFollow reports whether rows come next whose kind has walls like r.cut. A row of floor alone could be of
// another kind, and a row without ground could be a word, so the rows after such a one decide.
func (r *reader) walledRowsFollow(maxGap int) bool {
	for next, gap := range r.rowsAhead(shapeOf(&r.cut)) {
		if gap > maxGap || next.marked != r.cut.marked {
			return false
		}
		if next.note != headingNote && next.kinds == r.cut.kinds && r.abc.countGround(next.cells) > 0 {
			return true
		}
	}
	return false
}

// wallFollows reports whether the next row that is surely one is all walls.
func (r *reader) wallFollows() bool {
	for next := range r.rowsAhead(shapeOf(&r.cut)) {
		if next.note != headingNote {
			return allHashes(next.cells)
		}
	}
	return false
}

func (r *reader) isLegendAfterSize() bool {
	if !r.cut.fits(r.heldCols()) {
		return false
	}
	return r.abc.couldBeWords(&r.cut) && r.enoughRowsFollow(r.heldRows(), anyGap)
}

func (r *reader) isNotedRowAfterSize() bool {
	cols := r.heldCols()
	if cols == 0 {
		return false
	}
	if r.cut.fits(cols) {
		return true
	}
	return r.line.kinds == 0 && r.cut.isNearly(cols) && !r.cut.isEllipsis()
}

// isLegend holds for a line that could be words, unless a row that is surely one comes soon after it.
func (r *reader) isLegend() bool {
	if !r.abc.couldBeWords(&r.cut) {
		return false
	}
	if r.cut.isOneSymbol() {
		return true
	}
	rows := 0
	for next := range r.rowsAhead(shapeOf(&r.cut)) {
		isBare := next.note == noNote && !next.counting && next.spaced() == r.cut.spaced()
		if isBare || next.note != noNote && !r.abc.couldBeWords(next) {
			return false
		}
		rows++
		if rows == fewRows {
			break
		}
	}
	return true
}

func (r *reader) isDamagedColumn() bool {
	l := &r.line
	if l.kinds == 0 || !l.spaced() || !l.even() || r.cut.note != wordNote {
		return false
	}
	next := r.following()
	return next != nil && next.fits(l.width()) && r.isNotedRowAboveRows()
}

func (r *reader) isFirstRowOrSentence() bool { return r.cut.isEllipsis() && r.isNotedRowAboveRows() }

// isNotedRowAboveRows holds if rows written like r.cut follow it at once, or as far apart as they are themselves.
func (r *reader) isNotedRowAboveRows() bool {
	rows, firstGap := 0, 0
	for next, gap := range r.rowsAhead(shapeOf(&r.cut)) {
		if next.spaced() != r.cut.spaced() || next.marked != r.cut.marked {
			break
		}
		if rows == 0 {
			firstGap = gap
		}
		if gap != firstGap {
			return false
		}
		rows++
		if gap == 0 || rows == 2 {
			return true
		}
	}
	return rows > 0
}

func (r *reader) hasStrayCellAboveRows() bool {
	return r.heldCols() == 0 && r.hasStrayCell() && !r.isLegend() && r.isNotedRowAboveRows()
}

func (r *reader) isRaggedFirstRowWithNote() bool {
	if r.heldCols() != 0 || r.cut.isFewDots() || r.abc.countGround(r.cut.cells) == 0 {
		return false
	}
	for next, gap := range r.rowsAhead(shape{kinds: r.cut.kinds}) {
		return gap == 0 && next.isRow() && next.marked == r.cut.marked && r.cut.isNearly(next.width())
	}
	return false
}

func (r *reader) isOnlyRowWithNote() bool {
	if !r.cut.exact {
		return false
	}
	kind := r.abc.First(r.cut.kinds)
	if params := kind.ParamCount(); params > 0 {
		next := r.following()
		return next != nil && len(next.numbers) == params
	}
	return r.cut.note == markedNote && hasPiecesOf(kind, r.cut.cells)
}
