package output

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"

	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// The columns of text. The detail is last, because its length has no bound.
const (
	idColumn = iota
	labelColumn
	kindColumn
	statusColumn
	movesColumn
	pathsColumn
	detailColumn
	columns
)

const (
	maxPath   = 40 // letters of a shortened path
	maxColumn = 40 // a wider cell pushes only its own line
	columnGap = 2

	oneMove = "1 move"
	onePath = "1 path"
)

// The styles, as a terminal's escape codes.
const (
	dim     = "\x1b[2m"
	red     = "\x1b[31m"
	green   = "\x1b[32m"
	yellow  = "\x1b[33m"
	cyan    = "\x1b[36m"
	noStyle = "\x1b[0m"
)

// A table holds lines until they are drained, so that it can align them. Its
// columns never narrow, which keeps a long stream steady.
type table struct {
	lines  []line
	widths [detailColumn]int
	size   int // roughly, in bytes
}

// A line is one result.
type line struct {
	cells  [columns]string
	widths [detailColumn]int
	board  []byte // shown below it, unless nil
}

func (t *table) add(r *tasks.Result, opts Options) {
	l := line{cells: [columns]string{
		idColumn:     r.ID.String(),
		labelColumn:  Printable(cmp.Or(r.Name, source(r))),
		kindColumn:   r.KindName(),
		statusColumn: string(r.Status),
		detailColumn: Printable(r.Error),
	}}
	if r.Status.HasPath() {
		l.cells[movesColumn] = Moves(r.Moves())
		l.cells[pathsColumn] = pathCount(r.Paths)
		l.cells[detailColumn] = r.Path
		if opts.ShortPaths {
			l.cells[detailColumn] = ShortPath(r.Path)
		}
	}
	if opts.Puzzles && len(r.Puzzle.Cells) > 0 {
		l.board = AppendCase(nil, r.Puzzle)
	}
	for column := range t.widths {
		l.widths[column] = Width(l.cells[column])
		t.widths[column] = max(t.widths[column], min(l.widths[column], maxColumn))
	}
	t.lines = append(t.lines, l)
	const otherCells = 64
	t.size += otherCells + len(l.cells[labelColumn]) + len(l.cells[detailColumn]) + len(l.board)
}

// drain appends all the lines, and empties the table.
func (t *table) drain(dst []byte, color bool) []byte {
	for i := range t.lines {
		dst = t.appendLine(dst, &t.lines[i], color)
		dst = appendBoard(dst, t.lines[i].board)
	}
	t.lines = t.lines[:0]
	t.size = 0
	return dst
}

func (t *table) appendLine(dst []byte, l *line, color bool) []byte {
	var styles [columns]string
	if color {
		styles[idColumn] = dim
		styles[kindColumn] = dim
		styles[statusColumn] = statusStyle(tasks.Status(l.cells[statusColumn]))
	}
	for column, width := range t.widths {
		if width == 0 {
			continue
		}
		cell := l.cells[column]
		padding := max(width-l.widths[column], 0)
		indent := 0
		if column == movesColumn || column == pathsColumn {
			indent = countIndent(cell, padding)
		}
		dst = appendSpaces(dst, indent)
		dst = appendStyled(dst, cell, styles[column])
		dst = appendSpaces(dst, padding-indent+columnGap)
	}
	dst = append(dst, l.cells[detailColumn]...)
	dst = bytes.TrimRight(dst, " ")
	return append(dst, '\n')
}

// countIndent aligns a number of moves or paths to the right. "1 move" ends a column
// early, so that its number is in line with that of "2 moves".
func countIndent(cell string, padding int) int {
	if cell == oneMove || cell == onePath {
		return max(padding-1, 0)
	}
	return padding
}

func appendSpaces(dst []byte, count int) []byte {
	for range count {
		dst = append(dst, ' ')
	}
	return dst
}

func appendStyled(dst []byte, text, style string) []byte {
	if style == "" {
		return append(dst, text...)
	}
	dst = append(dst, style...)
	dst = append(dst, text...)
	return append(dst, noStyle...)
}

// appendBoard indents a board, and ends it with an empty line.
func appendBoard(dst, board []byte) []byte {
	if board == nil {
		return dst
	}
	for row := range bytes.Lines(board) {
		dst = append(dst, "    "...)
		dst = append(dst, row...)
	}
	return append(dst, '\n')
}

func statusStyle(status tasks.Status) string {
	switch status {
	case tasks.Solved:
		return green
	case tasks.OverLimit:
		return yellow
	case tasks.Unsolvable:
		return cyan
	case tasks.Invalid, tasks.Failed:
		return red
	default:
		return dim
	}
}

// Moves returns a number of moves in words, such as "1 move".
func Moves(count int) string {
	if count == 1 {
		return oneMove
	}
	return strconv.Itoa(count) + " moves"
}

// pathCount returns a number of shortest paths in words, or nothing if they were not counted.
func pathCount(count int) string {
	switch count {
	case 0:
		return ""
	case 1:
		return onePath
	case grid.MaxPaths:
		return strconv.Itoa(count) + "+ paths"
	}
	return strconv.Itoa(count) + " paths"
}

// ShortPath leaves out the middle of a path that is too long to read.
func ShortPath(path string) string {
	if len(path) <= maxPath {
		return path
	}
	const (
		ellipsis = "..."
		tail     = 10
		head     = maxPath - len(ellipsis) - tail
	)
	start, end := path[:head], path[len(path)-tail:]
	if strings.Contains(start, " ") { // No word is cut in two.
		start = start[:strings.LastIndex(start, " ")+1]
		end = end[max(strings.Index(end, " "), 0):]
	}
	return start + ellipsis + end
}
