package cli

import (
	"os"
	"strings"

	"github.com/rivo/uniseg"
)

const (
	eraseToLineEnd = "\x1b[K"
	eraseScreen    = "\x1b[H\x1b[J"
)

// takesEscapes reports whether output to a file may have escape sequences, and makes a terminal ready for them.
func takesEscapes(file *os.File) bool { return isTerminal(file) && enableEscapes(file) == nil }

// cutToWidth returns as many whole characters of a line as fit in so many columns.
func cutToWidth(line string, columns int) string {
	characters := uniseg.NewGraphemes(line)
	for characters.Next() {
		columns -= characters.Width()
		if columns < 0 {
			start, _ := characters.Positions()
			return line[:start]
		}
	}
	return line
}

// A table is rows of cells, which it aligns by their width on a terminal.
type table struct {
	rows   [][]string
	widths []int
}

func (t *table) add(cells ...string) {
	t.rows = append(t.rows, cells)
	for i, cell := range cells {
		if i == len(t.widths) {
			t.widths = append(t.widths, 0)
		}
		t.widths[i] = max(t.widths[i], uniseg.StringWidth(cell))
	}
}

// text returns the lines, with no line break after the last.
func (t *table) text() string {
	const gap = 2
	var lines []string
	for _, cells := range t.rows {
		var line strings.Builder
		for i, cell := range cells {
			line.WriteString(cell)
			if i < len(cells)-1 {
				line.WriteString(strings.Repeat(" ", t.widths[i]+gap-uniseg.StringWidth(cell)))
			}
		}
		lines = append(lines, line.String())
	}
	return strings.Join(lines, "\n")
}
