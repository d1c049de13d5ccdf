package input

import "iter"

// These are the tests of rowRules for a board that a blank line or some text interrupts. They go by its pieces,
// since two parts that together have more pieces than one board are two boards.

// followsGap reports whether a blank line could have ended the board. None ends a puzzle before its closing numbers.
func (r *reader) followsGap() bool { return r.board.gap > 0 && r.board.kind.ParamCount() == 0 }

// resumesAfterGap reports whether the line follows such a blank line, and has the board's kind and width.
func (r *reader) resumesAfterGap() bool {
	return r.followsGap() && r.line.width() == r.board.Cols && r.isAlike()
}

// isRowAfterGap holds if all the board's rows are that far apart, or if the rows after the gap bring no piece too
// many.
func (r *reader) isRowAfterGap() bool {
	b := &r.board
	if !r.resumesAfterGap() {
		return false
	}
	if b.spacing > 0 {
		return b.gap <= b.spacing
	}
	return b.fault == nil && !r.partAfterGap().overfills
}

// isRowBetweenBoards holds if the rows after the gap could as well be the top of the board after them.
func (r *reader) isRowBetweenBoards() bool {
	b := &r.board
	if !r.resumesAfterGap() || b.spacing > 0 || b.sized {
		return false
	}
	return r.piecesSoFar() == piecesOf(b.kind) && r.partAfterGap().precedesRows
}

// A part describes the rows from the line peeked at to the next blank line.
type part struct {
	overfills    bool // with them, the board would have too many pieces
	precedesRows bool // it does not, and rows of the same width come after that blank line
}

func (r *reader) partAfterGap() part {
	b := &r.board
	room := piecesOf(b.kind) - r.piecesSoFar() - r.abc.countPieces(r.line.cells)
	if room < 0 {
		return part{overfills: true}
	}
	ended := false
	for next := range r.ahead(r.boardShape()) {
		if next.blank {
			ended = true
			continue
		}
		sameWidth := next.width() == b.Cols && !next.counting
		if ended {
			return part{precedesRows: sameWidth && next.note != headingNote}
		}
		if !sameWidth && !next.isRow() {
			break
		}
		room -= r.abc.countPieces(next.cells)
		if room < 0 {
			return part{overfills: true}
		}
	}
	return part{}
}

func (r *reader) isGapWithoutPieces() bool {
	b := &r.board
	return b.gap > b.spacing && !b.sized && piecesOf(b.kind) == 0
}

// splitsBoard holds if a few lines of text stand between rows that together have the pieces of exactly one board.
func (r *reader) splitsBoard() bool {
	const maxText = 3 // lines
	b := &r.board
	if b.sized || b.gap > 0 || b.spacing > 0 || r.line.isNumbers() {
		return false
	}
	want := r.boardShape()
	pieces := r.piecesSoFar()
	isWhole := pieces == piecesOf(b.kind) && pieces > 0
	text, rows := 1, 0
	for next := range r.ahead(want) {
		switch {
		case r.abc.isSureRow(next, want), rows > 0 && want.holds(next):
			rows++
			pieces += r.abc.countPieces(next.cells)
			want.kinds &= next.kinds
			if pieces > piecesOf(r.abc.First(want.kinds)) {
				return false
			}
		case rows == 0 && text < maxText && !next.blank && !next.isNumbers():
			text++
		case rows > 0 && next.blank && isWhole: // Rows without pieces may be the top of a board after the blank.
		default:
			return rows > 0 && pieces == piecesOf(r.abc.First(want.kinds))
		}
	}
	return rows > 0 && pieces == piecesOf(r.abc.First(want.kinds))
}

// isSureRow reports whether a line has the shape, and could be neither a word, a heading nor numbers.
func (a *alphabet) isSureRow(l *line, want shape) bool {
	if !want.holds(l) || !l.exact || l.counting || l.note == headingNote {
		return false
	}
	return l.width() > 2 && a.countGround(l.cells) > 0
}

// rowsAhead yields the rows of a shape that come next, each with the number of blank lines before it. It stops
// after many rows or a few headings, or else a file of headings would take time quadratic in its length.
func (r *reader) rowsAhead(want shape) iter.Seq2[*line, int] {
	return func(yield func(*line, int) bool) {
		gap, rows, headings := 0, 0, 0
		for next := range r.ahead(want) {
			if next.blankFor(want.cols) {
				gap++
				continue
			}
			if !want.holds(next) || !yield(next, gap) {
				return
			}
			gap = 0
			rows++
			if next.note == headingNote {
				headings++
			}
			if rows == manyRows || headings == fewRows {
				return
			}
		}
	}
}
