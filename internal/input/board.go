package input

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/puzzleq/puzzleq/internal/input/judge"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// maxCellsAhead is the most room that is made on a size line's word. Past it, memory follows the rows that come.
const maxCellsAhead = 1 << 20

// A board is a puzzle being read. After a fault it counts rows and keeps none.
type board struct {
	judge.Board
	params []int
	line   int
	fault  *tasks.Fault

	kind        *grid.Kind // the best guess so far
	foreignLine int        // where a cell left Kinds empty

	sized    bool // a size line gave wantRows and Cols
	wantRows int
	hashed   bool // that line was behind a '#', so the rows may be too

	marked  bool // the first row was behind a comment mark
	spaced  bool // the first row had separators between its cells
	spacing int  // the blank lines between the first two rows
	gap     int  // the blank lines since the last row

	pieces  int // in Cells[:tallied]
	tallied int

	// These are for pause.go.
	takesRows bool       // its rows are being read
	fullSince time.Time  // when a read first began after the size line's last row
	early     *tasks.Job // what was emitted for it in a pause
}

// fail records the board's first fault.
func (b *board) fail(line int, cause string) {
	if b.fault == nil {
		b.fault = &tasks.Fault{Line: line, Cause: cause}
	}
}

func (b *board) failf(line int, format string, args ...any) {
	if b.fault == nil {
		b.fail(line, fmt.Sprintf(format, args...))
	}
}

func (b *board) lacksRows() bool { return b.sized && b.Rows < b.wantRows }

func (b *board) hasAllRows() bool { return b.sized && b.Rows >= b.wantRows }

// isSetApart reports whether more blank lines follow the board than stand between its rows.
func (b *board) isSetApart() bool { return b.gap > b.spacing && b.Rows > 1 }

// rowsWithRoom returns how many of the size line's rows fit in the board's memory. addRow makes room for more.
func (b *board) rowsWithRoom() int {
	if b.wantRows*b.Cols <= cap(b.Cells) {
		return b.wantRows
	}
	return b.Rows + (cap(b.Cells)-len(b.Cells))/b.Cols
}

// newBoard empties the reader's board for a puzzle that starts at a line.
func (r *reader) newBoard(line int) *board {
	r.board = board{}
	b := &r.board
	b.line = line
	b.Kinds = r.allowed
	b.Cells = r.scratch[:0]
	return b
}

// readBoard reads a puzzle in judge text, whose first row is next and is like one of the given kinds.
func (r *reader) readBoard(like judge.KindSet) error {
	r.inJSON = false
	b := r.newBoard(r.scanner.Line())
	switch {
	case like != 0:
		b.kind = r.abc.First(like)
	case r.judgeKind != nil:
		b.kind = r.judgeKind
	default:
		b.kind = r.abc.Kinds[0]
	}
	r.useHeld()
	if b.sized {
		r.checkSize(like)
	} else if r.skippedTextHeldRow() {
		b.fail(r.skippedLineAt, "a row shares its line with other text")
	}
	b.takesRows = true
	r.readRows()
	b.takesRows = false
	if b.sized && b.Rows != b.wantRows {
		b.failf(b.line, "the size line says %s, but the board has %d", plural(b.wantRows, "row"), b.Rows)
	}
	if len(b.kind.Params) > 0 {
		r.readParams()
	}
	if b.early != nil {
		return r.checkEarlyJob()
	}
	job := tasks.Job{Line: b.line}
	r.finish(&job)
	return nil
}

// checkSize makes room for the size that the size line gave, unless it is at fault.
func (r *reader) checkSize(like judge.KindSet) {
	b := &r.board
	side := max(b.wantRows, b.Cols)
	switch {
	case b.wantRows < 1 || b.Cols < 1:
		b.failf(b.line, "the size line says %d x %d; a board needs a row and a column", b.wantRows, b.Cols)
	case side > b.kind.MaxSide && like.Single():
		b.fail(b.line, r.abc.overLimit(b.kind, b.wantRows, b.Cols))
	case side > r.abc.maxSide:
		b.fail(b.line, r.abc.overLimit(nil, b.wantRows, b.Cols))
	default:
		b.Cells = slices.Grow(b.Cells, min(b.wantRows*b.Cols, maxCellsAhead))
	}
}

// skippedTextHeldRow reports whether the line just above the first row was skipped although it had a row in it, as
// `board = """#..#` and "3 3 1 1 1" have.
func (r *reader) skippedTextHeldRow() bool {
	if r.skippedLineAt != r.scanner.Line()-1 {
		return false
	}
	width := r.line.width()
	return r.abc.holdsRow(&r.skippedLine, width) || len(r.skippedLine.numbers) >= width
}

// addRow adds a row that was read at a line.
func (r *reader) addRow(cells []byte, line int) {
	b := &r.board
	b.Rows++
	if b.Rows == 1 && !b.sized {
		b.Cols = len(cells)
	}
	if b.Kinds != 0 {
		b.Kinds &= r.abc.Having(cells)
		b.foreignLine = line
	}
	switch {
	case b.fault != nil:
	case b.sized && b.Rows > b.wantRows: // readBoard blames the size line once it knows how many rows there are.
	case len(cells) != b.Cols && b.sized:
		b.failf(line, "row %d has %s, but the size line says %d", b.Rows, plural(len(cells), "cell"), b.Cols)
	case len(cells) != b.Cols:
		b.failf(line, "row %d has %s, but row 1 has %d", b.Rows, plural(len(cells), "cell"), b.Cols)
	default:
		if cause := r.abc.overLimit(r.onlyKind(), b.Rows, b.Cols); cause != "" {
			b.fail(line, cause)
			return
		}
		if len(b.Cells)+len(cells) > cap(b.Cells) {
			b.Cells = slices.Grow(b.Cells, len(b.Cells)) // Doubling leaves less garbage than append would.
		}
		b.Cells = append(b.Cells, cells...)
	}
}

// onlyKind returns the kind that has every cell so far, if there is exactly one, and otherwise nil.
func (r *reader) onlyKind() *grid.Kind {
	if !r.board.Kinds.Single() {
		return nil
	}
	return r.abc.First(r.board.Kinds)
}

// piecesSoFar returns how many of the board's cells are pieces.
func (r *reader) piecesSoFar() int {
	b := &r.board
	b.pieces += r.abc.countPieces(b.Cells[b.tallied:])
	b.tallied = len(b.Cells)
	return b.pieces
}

// finish emits the board as a job, which may have its kind already.
func (r *reader) finish(job *tasks.Job) {
	r.fillJob(job)
	r.emit(job)
}

// fillJob gives a job the board as its puzzle, or the board's fault.
func (r *reader) fillJob(job *tasks.Job) {
	b := &r.board
	r.scratch = b.Cells
	kind := job.Puzzle.Kind
	if kind == nil {
		kind = r.onlyKind()
	}
	if kind == nil {
		kind = r.kindOfCells(b.Cells)
	}
	job.Puzzle.Kind = kind
	job.Puzzle.Board = grid.Board{Rows: b.Rows, Cols: b.Cols, Cells: b.Cells, Params: b.params}
	switch {
	case b.fault != nil:
	case len(b.Cells) == 0:
		b.fail(b.line, "the grid is empty")
	case kind == nil:
		b.fail(b.line, "the cells do not show what kind of puzzle this is")
	case r.forced != nil && kind != r.forced:
		b.fail(b.line, r.wrongKind(kind).Error())
	case b.Kinds == 0: // Check names the foreign cell, and only the reader knows its line.
		if err := job.Puzzle.Check(); err != nil {
			b.fail(b.foreignLine, err.Error())
		}
	}
	if b.fault != nil {
		job.Fault = b.fault
		job.Puzzle = solver.Puzzle{Kind: cmp.Or(r.forced, kind)}
	}
}

// setBoard makes the board one that was read elsewhere, or gives it that reading's fault.
func (r *reader) setBoard(board grid.Board, fault string) {
	b := &r.board
	if fault != "" {
		b.fail(b.line, fault)
		return
	}
	b.Rows, b.Cols = board.Rows, board.Cols
	b.Cells = append(b.Cells[:0], board.Cells...)
	b.params = board.Params
}
