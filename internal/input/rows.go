package input

import (
	"fmt"

	"github.com/puzzleq/puzzleq/internal/input/scan"
)

// A rowVerdict is what a line after a board's row does to the board.
type rowVerdict uint8

const (
	endsBoard      rowVerdict = iota
	addsRow                   // It is a row, though perhaps a faulty one.
	addsUnclearRow            // It is a row of this board or of the next.
	skippedInside             // It is text, and the size line shows that the board goes on.
	splitsRows                // It is text, and the board seems to go on, though no size line says so.
)

// rowRules say whether a line is another row of the board. A board takes every row that adjoins it, however many its
// size line promised, so that no part of one is skipped.
var rowRules = []rule[rowVerdict]{
	// The first three rules are the common cases. The next board's "10 10" is one.
	{"size line after the rows", func(r *reader) bool { return r.line.width() == 0 && r.line.isNumbers() }, endsBoard},
	// "#..#" right under "####"
	{"plain row", (*reader).isPlainRow, addsRow},
	// `{"grid":`
	{"JSON after the rows", func(r *reader) bool { return r.line.json }, endsBoard},
	// A line too long to read has no cells if it starts with that much space.
	{"overlong row", func(r *reader) bool { return r.line.width() == 0 && r.line.long }, addsRow},
	// "Rows:" or "-----" before the size line's rows are all there
	{"text among the rows", (*reader).isTextAmongRows, skippedInside},

	// Numbers could be cells, the closing numbers, an answer, or the next count or size.

	// "1 7 1" where the size line wants a row of three
	{"damaged row of digits", (*reader).isDamagedDigitRow, addsRow},
	// "3 4", or "1 1" under a marble board
	{"numbers that are not cells", (*reader).isCountingButNotCells, endsBoard},
	// "1 1 1 1 1 1" in a grid six wide, if rows are missing or closing numbers follow
	{"row like the closing numbers", (*reader).isRowLikeParams, addsRow},
	// "1 1 1 1 1 1" otherwise
	{"closing numbers like a row", func(r *reader) bool { return r.line.counting && r.hasParamCount() }, endsBoard},
	// "1 1" where the size line wants more rows
	{"wanted row of ones", func(r *reader) bool { return r.line.counting && r.board.lacksRows() }, addsRow},
	// "1 1 1" of the board's width, unless it starts the closing numbers of a full board
	{"further row of ones", (*reader).isFurtherRowOfOnes, addsRow},
	// "11111", which is longer than any side
	{"ones too long for a number", (*reader).isOnesTooLongForNumber, addsRow},
	// "1 1" under a full board
	{"ones that are numbers", func(r *reader) bool { return r.line.counting }, endsBoard},
	// "0 7 9" where the size line wants a row of three
	{"wanted row of foreign digits", (*reader).isWantedRowOfForeignDigits, addsRow},
	// "0 0" under a pacman board
	{"foreign digits", func(r *reader) bool { return r.line.isNumbers() && !r.isAlike() }, endsBoard},
	// "1 1 1 0 1 1" under a grid that is not six wide
	{"closing numbers with a zero", (*reader).isParamsWithZero, endsBoard},

	// The rest are no numbers, or are digits that can only be cells.

	// "#.#", "????" or `row = "#..#"` where the size line wants more rows
	{"wanted row", func(r *reader) bool { return r.board.lacksRows() }, addsRow},
	// "...." with a blank line and a whole board on either side
	{"row between two boards", (*reader).isRowBetweenBoards, addsUnclearRow},
	// "..XP" after a blank line that does not end the board
	{"row after a blank line", (*reader).isRowAfterGap, addsRow},
	// Anything else after a blank line, unless the puzzle has closing numbers to come
	{"line after a blank line", (*reader).followsGap, endsBoard},
	// "#.?#" or "#.#" under "####"
	{"damaged or ragged row", (*reader).isDamagedRow, addsRow},
	// "??X?", as wide as the rows above it
	{"badly damaged row", (*reader).isBadlyDamagedRow, addsRow},
	// `and then "#..#"`
	{"row inside text", func(r *reader) bool { return r.abc.holdsRow(&r.line, r.board.Cols) }, addsRow},
	// "^ red starts here" between two parts that make one board
	{"text that splits a board", (*reader).splitsBoard, splitsRows},
	// "Output"
	{"text after the rows", always, endsBoard},
}

// A rowFault says what is wrong with row n.
type rowFault func(n int) string

func faultOfRow(format string) rowFault {
	return func(n int) string { return fmt.Sprintf(format, n) }
}

func unclearBoard(int) string {
	return "a blank line leaves it unclear which board this row belongs to; remove it, or add size lines"
}

func overlongLine(int) string {
	return fmt.Sprintf("the line is over the limit of %d KiB", scan.MaxLine>>10)
}

// rowFaultRules find the faults in how a row is written. Those in its cells are left to addRow.
var rowFaultRules = []rule[rowFault]{
	// "0 0 0" after a blank line. Without a size line or pieces, nothing shows whether a new grid starts.
	{"blank line in a grid without pieces", (*reader).isGapWithoutPieces, unclearBoard},
	// A line of 128 KiB
	{"row that was cut off", func(r *reader) bool { return r.line.long }, overlongLine},
	// "#R.# -> #.R#"
	{
		"row with an unclear note", func(r *reader) bool { return r.line.note == unclearNote },
		faultOfRow(`row %d shares its line with what could be more cells; write one row a line, and // before a note`),
	},
	// "// P..G" among bare rows
	{
		"row that was commented out", (*reader).isCommentedOut,
		faultOfRow("row %d is behind a comment mark, and row 1 is not; remove the mark or the row"),
	},
	// ".X.. P..G"
	{
		"rows on one line", func(r *reader) bool { return !r.board.sized && !r.line.even() },
		faultOfRow("row %d has spaces between some cells only; write one row a line"),
	},
}

// readRows reads lines for as long as they belong to the board.
func (r *reader) readRows() {
	b := &r.board
	for {
		if b.lacksRows() && r.mayReadStrictly() {
			r.abc.ReadRows(r.scanner, &b.Board, b.rowsWithRoom())
		}
		if b.Kinds.Single() && b.Rows > 0 && r.judgeKind == nil {
			b.kind = r.abc.First(b.Kinds)
		}
		l := r.peek()
		if l == nil {
			return
		}
		if l.blankFor(b.Cols) {
			b.gap++
			r.take()
			continue
		}
		verdict := r.decideOnRow()
		switch verdict {
		case endsBoard:
			return
		case addsRow:
			r.takeRow()
		case addsUnclearRow:
			b.fail(r.scanner.Line(), unclearBoard(b.Rows+1))
			r.takeRow()
		case skippedInside:
			r.skip()
		case splitsRows:
			b.fail(r.scanner.Line(), "text stands between the rows of a board; remove it, or add a size line")
			r.take()
		}
	}
}

func (r *reader) mayReadStrictly() bool {
	return !r.peeked && r.board.fault == nil && r.board.gap == 0 && !r.tolerantOnly
}

// decideOnRow decides on the line peeked at. If it is a row with a note, it leaves the line without the note.
func (r *reader) decideOnRow() rowVerdict {
	if r.board.Rows == 0 { // The rules between puzzles have decided on the first row.
		return addsRow
	}
	hasNote := r.cutNoteOfRow()
	if hasNote {
		r.swapCut()
		if verdict := decide(r, rowRules); verdict == addsRow || verdict == addsUnclearRow {
			return verdict
		}
		r.swapCut()
	}
	return decide(r, rowRules)
}

// takeRow adds the line peeked at to the board.
func (r *reader) takeRow() {
	b, l := &r.board, &r.line
	switch b.Rows {
	case 0:
		b.marked = l.marked
		b.spaced = l.spaced()
	case 1:
		b.spacing = b.gap
	}
	if fault := decide(r, rowFaultRules); fault != nil && b.fault == nil {
		b.fail(r.scanner.Line(), fault(b.Rows+1))
	}
	if l.note != noNote && !b.sized && b.fault == nil {
		r.noted.add(r.name, r.scanner.Line())
	}
	cells := l.cells
	if b.hashed && len(cells) == b.Cols+1 && cells[0] == '#' { // The size line showed that this '#' is a mark.
		cells = cells[1:]
	}
	r.addRow(cells, r.scanner.Line())
	b.gap = 0
	r.take()
}

// fitsBoard reports whether the line has the board's width.
func (r *reader) fitsBoard() bool { return r.line.fits(r.board.Cols) }

// isAlike reports whether the line may be a row of the board's kind.
func (r *reader) isAlike() bool {
	b := &r.board
	return r.line.kinds&b.Kinds != 0 || r.line.kinds&r.abc.SetOf(b.kind) != 0
}

// hasParamCount reports whether the line has as many numbers as close a puzzle of the board's kind.
func (r *reader) hasParamCount() bool {
	return r.line.isNumbers() && len(r.line.numbers) == r.board.kind.ParamCount()
}

func (r *reader) isPlainRow() bool {
	adjoinsBoard := r.board.gap == 0
	isOnlyCells := r.line.exact && !r.line.counting
	return adjoinsBoard && isOnlyCells && r.fitsBoard() && r.isAlike()
}

func (r *reader) isTextAmongRows() bool {
	l := &r.line
	if !r.board.lacksRows() || l.isNumbers() {
		return false
	}
	if l.width() == 0 {
		return true
	}
	return l.kinds == 0 && !r.fitsBoard() && !r.abc.holdsRow(l, r.board.Cols)
}

func (r *reader) isCountingButNotCells() bool {
	return r.line.counting && (!r.line.exact || !r.isAlike())
}

func (r *reader) isDamagedDigitRow() bool {
	if !r.isCountingButNotCells() || !r.board.lacksRows() {
		return false
	}
	couldBeSize := len(r.line.numbers) <= 2
	return r.fitsBoard() && !couldBeSize && !r.hasParamCount()
}

func (r *reader) isRowLikeParams() bool {
	if !r.line.counting || !r.hasParamCount() || !r.fitsBoard() {
		return false
	}
	return r.board.lacksRows() || r.paramsFollow()
}

func (r *reader) isFurtherRowOfOnes() bool {
	if !r.line.counting || !r.fitsBoard() {
		return false
	}
	n := len(r.line.numbers)
	if !r.board.sized || n > r.board.kind.ParamCount() {
		return true
	}
	return n > 2 && r.paramsFollow()
}

func (r *reader) isOnesTooLongForNumber() bool {
	l := &r.line
	return l.counting && len(l.numbers) == 1 && l.width() > len("4096")
}

func (r *reader) isWantedRowOfForeignDigits() bool {
	return r.line.isNumbers() && !r.isAlike() && r.fitsBoard() && r.board.lacksRows()
}

func (r *reader) isParamsWithZero() bool {
	if !r.hasParamCount() || r.fitsBoard() {
		return false
	}
	isRaggedRow := r.line.exact && r.board.lacksRows()
	return !isRaggedRow
}

// paramsFollow reports whether the closing numbers come after the line peeked at, which is then a row.
func (r *reader) paramsFollow() bool {
	b := &r.board
	gap := 0
	for next := range r.ahead(shape{}) {
		if next.blank {
			gap++
			continue
		}
		startsNextGrid := !next.counting && gap > b.spacing
		return len(next.numbers) == b.kind.ParamCount() && !startsNextGrid
	}
	return false
}

func (r *reader) isDamagedRow() bool {
	l := &r.line
	if l.kinds == 0 {
		return false
	}
	if r.fitsBoard() {
		return true
	}
	return r.abc.countGround(l.cells) > 0 && (l.exact || r.isAlike())
}

func (r *reader) isBadlyDamagedRow() bool {
	l := &r.line
	return !r.board.sized && !l.hashed && r.fitsBoard() && r.abc.countGround(l.cells) > 0
}

func (r *reader) isCommentedOut() bool {
	return r.line.marked && !r.board.marked && !r.board.sized
}
