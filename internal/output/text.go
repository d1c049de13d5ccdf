package output

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/puzzleq/puzzleq/tasks"
)

// The columns of text. The detail is last, because its length has no bound.
const (
	idColumn = iota
	labelColumn
	kindColumn
	statusColumn
	movesColumn
	detailColumn
	columns
)

const (
	maxPath   = 40 // letters shown of a path
	maxColumn = 40 // a wider cell pushes only its own line
)

// A table holds lines until they are drained, so that it can align them. Its
// columns never narrow, which keeps a long stream steady.
type table struct {
	lines  []line
	widths [detailColumn]int
	size   int // roughly, in bytes
}

type line struct {
	cells [columns]string
	board []byte
}

func (t *table) add(r *tasks.Result, board bool) {
	l := line{cells: [columns]string{
		idColumn:     r.ID.String(),
		labelColumn:  Printable(cmp.Or(r.Name, source(r))),
		kindColumn:   kindName(r),
		statusColumn: string(r.Status),
		detailColumn: Printable(r.Error),
	}}
	if r.Status.HasPath() {
		l.cells[movesColumn], l.cells[detailColumn] = Moves(r.Moves()), ShortPath(r.Path)
	}
	if board && len(r.Puzzle.Cells) > 0 {
		l.board = AppendCase(nil, r.Puzzle)
	}
	for column := range t.widths {
		t.widths[column] = max(t.widths[column], min(displayWidth(l.cells[column]), maxColumn))
	}
	t.lines = append(t.lines, l)
	t.size += 64 + len(l.cells[labelColumn]) + len(l.cells[detailColumn]) + len(l.board)
}

func (t *table) drain(dst []byte, color bool) []byte {
	for i := range t.lines {
		dst = t.appendLine(dst, &t.lines[i], color)
	}
	t.lines, t.size = t.lines[:0], 0
	return dst
}

func (t *table) appendLine(dst []byte, l *line, color bool) []byte {
	styles := [columns]string{idColumn: "2", kindColumn: "2", statusColumn: statusStyle(tasks.Status(l.cells[statusColumn]))}
	for column, room := range t.widths {
		cell := l.cells[column]
		if room == 0 {
			continue
		}
		padding := max(room-displayWidth(cell), 0)
		if column == movesColumn {
			// Right-aligned, with the numbers of "1 move" and "2 moves" in line.
			before := max(padding-strings.Count(cell+".", "move."), 0)
			dst, padding = append(dst, strings.Repeat(" ", before)...), padding-before
		}
		if color && styles[column] != "" {
			cell = "\x1b[" + styles[column] + "m" + cell + "\x1b[0m"
		}
		dst = append(append(dst, cell...), strings.Repeat(" ", padding+2)...)
	}
	dst = append(bytes.TrimRight(append(dst, l.cells[detailColumn]...), " "), '\n')
	for row := range bytes.Lines(l.board) {
		dst = append(append(dst, "    "...), row...)
	}
	if l.board != nil {
		dst = append(dst, '\n')
	}
	return dst
}

func statusStyle(status tasks.Status) string {
	switch status {
	case tasks.Solved:
		return "32"
	case tasks.OverLimit:
		return "33"
	case tasks.Unsolvable:
		return "36"
	case tasks.Invalid, tasks.Failed:
		return "31"
	default:
		return "2"
	}
}

// Moves returns a number of moves in words, such as "1 move".
func Moves(count int) string {
	if count == 1 {
		return "1 move"
	}
	return strconv.Itoa(count) + " moves"
}

// ShortPath leaves out the middle of a path that is too long to read.
func ShortPath(path string) string {
	if len(path) <= maxPath {
		return path
	}
	return fmt.Sprintf("%s...%s", path[:maxPath-13], path[len(path)-10:])
}

// displayWidth is how many terminal columns printable text takes.
func displayWidth(text string) int {
	total := 0
	for _, r := range text {
		if r <= unicode.MaxASCII {
			total++
		} else if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			total += 2
		} else if !unicode.In(r, unicode.Mn, unicode.Cf) {
			total++
		}
	}
	return total
}
