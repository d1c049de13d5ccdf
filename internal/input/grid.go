package input

import (
	"bytes"

	"github.com/puzzleq/puzzleq/internal/input/loosejson"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// readGrid reads a JSON puzzle's "grid", and recognises the kind if the job has none yet. The grid is one string,
// or an array of rows, each a string or an array of cells.
func (r *reader) readGrid(rows loosejson.Value, job *tasks.Job) {
	b := &r.board
	switch kind := job.Puzzle.Kind; {
	case rows == nil:
		b.fail(b.line, `the puzzle has no "grid"`)
	case !rows.IsString() && !rows.IsArray():
		b.failf(b.line, `"grid" must be a string or an array of rows, not %.40s`, rows)
	case kind == nil:
		job.Puzzle.Kind = r.readGridOfAnyKind(rows)
	case r.abc.SetOf(kind) != 0:
		r.readJudgeGrid(rows)
	default:
		r.readOwnGrid(rows, kind)
	}
}

// readGridOfAnyKind returns the kind of the grid, or nil. As in text, a kind's own format gets no valid puzzle of
// the judge's kinds.
func (r *reader) readGridOfAnyKind(rows loosejson.Value) *grid.Kind {
	b := &r.board
	namesUnknownKind := b.fault != nil
	r.readJudgeGrid(rows)
	kind := r.kindOfCells(b.Cells)
	if len(r.formats) == 0 || namesUnknownKind || r.isJudgeBoard(kind) {
		return kind
	}
	lines, ok := gridLines(rows)
	if !ok {
		return kind
	}
	for _, own := range r.formats {
		if isGridOf(own, lines) {
			r.newBoard(b.line)
			r.readOwnLines(lines, own)
			return own
		}
	}
	return kind
}

// isJudgeBoard reports whether the board has just the cells that a kind needs.
func (r *reader) isJudgeBoard(kind *grid.Kind) bool {
	b := &r.board
	if kind == nil || b.fault != nil || b.Kinds == 0 {
		return false
	}
	return piecesOf(kind) == 0 || hasPiecesOf(kind, b.Cells)
}

// readJudgeGrid reads rows in the alphabet of judge text.
func (r *reader) readJudgeGrid(rows loosejson.Value) {
	b := &r.board
	if rows.IsString() {
		isLineEnd := func(c rune) bool { return c == '\n' || c == '\r' }
		for text := range bytes.FieldsFuncSeq(rows.Text(), isLineEnd) {
			r.addTextRow(text)
		}
		return
	}
	for row := range rows.Elements {
		switch {
		case row.IsString():
			r.addTextRow(row.Text())
		case row.IsArray():
			r.addArrayRow(row)
		default:
			b.failf(b.line, "row %d must be a string or an array of cells, not %.40s", b.Rows+1, row)
		}
		if b.fault != nil {
			return
		}
	}
}

func (r *reader) addTextRow(text []byte) {
	b, l := &r.board, &r.later
	if r.abc.Having(text) == 0 {
		r.abc.split(l, text)
		if l.width() > 0 && !l.even() {
			b.failf(b.line, "row %d has spaces between some cells only", b.Rows+1)
		}
		text = l.cells
	}
	if len(text) > 0 {
		r.addRow(text, b.line)
	}
}

func (r *reader) addArrayRow(row loosejson.Value) {
	b := &r.board
	cells := r.later.cells[:0]
	for cell := range row.Elements {
		text := cellText(cell)
		if len(text) != 1 || r.abc.fold[text[0]] == 0 {
			b.failf(b.line, "%.40s in row %d, column %d is not one cell", cell, b.Rows+1, len(cells)+1)
			return
		}
		cells = append(cells, r.abc.fold[text[0]])
		if len(cells) > r.abc.maxSide {
			break
		}
	}
	r.later.cells = cells
	r.addRow(cells, b.line)
}

// cellText returns an element of a row as text. A data frame writes 1 as 1.0.
func cellText(cell loosejson.Value) []byte { return bytes.TrimSuffix(cell.Text(), []byte(".0")) }
