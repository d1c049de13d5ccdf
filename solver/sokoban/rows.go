package sokoban

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/puzzleq/puzzleq/solver/grid"
)

const (
	floors     = " -_"
	cellChars  = floors + "#.$*@+"
	digits     = "0123456789"
	runChars   = digits + "|()" // what the run-length form adds
	movers     = "$@+"          // '*' is left out, since it also makes banners
	maxForeign = 2              // A row may have this many other characters, and still be taken for a damaged one.
)

var errTooLarge = fmt.Errorf("the level is over the sokoban limit of %d x %[1]d", maxSide)

// withoutComment returns a line up to any semicolon, without spaces at its end.
func withoutComment(line string) string {
	line, _, _ = strings.Cut(line, ";")
	return strings.TrimRight(line, " \t")
}

// foreignIn returns the characters that no row has.
func foreignIn(line string) string {
	return strings.Map(func(c rune) rune {
		if strings.ContainsRune(cellChars+runChars, c) {
			return -1
		}
		return c
	}, line)
}

// isRow reports whether a line, without its comment, is a row of a level or a damaged one.
// Among other rows, less is asked of it.
func isRow(line string, followsRow bool) bool {
	inner := strings.Trim(line, floors+"\t")
	if line == "" || strings.ContainsAny(line[len(line)-1:], digits) { // It may be a title such as "#12".
		return false
	}
	foreign := utf8.RuneCountInString(foreignIn(line))
	if foreign == 0 {
		return strings.ContainsAny(inner, "#*"+movers) || followsRow && !strings.ContainsAny(inner, digits)
	}
	isWalled := strings.HasPrefix(inner, "#") && strings.HasSuffix(inner, "#")
	isSlip := foreign <= maxForeign && strings.Count(inner, "#") > 0 && !isComment(inner)
	return isSlip || isWalled && followsRow
}

// isComment tells "# a" from a row with a slip.
func isComment(line string) bool {
	return strings.HasPrefix(line, "# ") && strings.Count(line, "#") == 1
}

// rowLines returns the lines from the nth on that are the rows of one level, without their comments.
func rowLines(text grid.Text, n int) []string {
	var lines []string
	var hasMover, hasPlayer bool
	for {
		line, _ := text.Line(n + len(lines))
		line = withoutComment(line)
		isRule := hasPlayer && strings.Trim(line, floors) == "" && isClosedBelow(lines)
		if isRule || !isRow(line, len(lines) > 0) {
			return lines
		}
		lines = append(lines, line)
		hasMover = hasMover || strings.ContainsAny(line, movers)
		hasPlayer = hasPlayer || strings.ContainsAny(line, "@+")

		if len(lines) > maxSide && !hasMover && !text.Expected {
			return lines // It is a tall board of some other kind.
		}

		// In these two cases, waiting for another line would hold up a puzzle that is whole.
		endsRuns := hasPlayer && strings.Contains(line, "|") && !strings.HasSuffix(line, "|")
		isMarble := !text.Expected && !hasMover && strings.ContainsAny(line, "RBOrbo")
		if endsRuns || isMarble {
			return lines
		}
	}
}

// isClosedBelow reports whether the player cannot reach the last of some rows. A line of dashes after them is no row.
func isClosedBelow(lines []string) bool {
	b, _, err := parseLevel(lines)
	if err != nil || playerAt(b) < 0 {
		return true
	}
	var r room
	r.survey(b)
	return slices.Max(r.cellOf) < len(b.Cells)-b.Cols
}

// parseLevel returns the board of some lines, or else a fault and the index of its line.
func parseLevel(lines []string) (b grid.Board, faultLine int, err error) {
	var rows []string
	for i, line := range lines {
		if foreign := foreignIn(line); foreign != "" {
			c, _ := utf8.DecodeRuneInString(foreign)
			col := utf8.RuneCountInString(line[:strings.IndexRune(line, c)]) + 1
			return grid.Board{}, i, fmt.Errorf("%q in column %d is not a sokoban cell", string(c), col)
		}
		cells, err := expandRuns(line)
		if err != nil {
			return grid.Board{}, i, err
		}
		for row := range strings.SplitSeq(strings.TrimSuffix(cells, "|"), "|") {
			rows = append(rows, row)
			b.Cols = max(b.Cols, len(row))
		}
		if max(len(rows), b.Cols) > maxSide {
			return grid.Board{}, i, errTooLarge
		}
	}
	b.Rows = len(rows)
	b.Cells = bytes.Repeat([]byte{floor}, b.Rows*b.Cols)
	for i, row := range rows {
		copy(b.Row(i), asSpaces.Replace(row))
	}
	return b, 0, nil
}

var asSpaces = strings.NewReplacer("-", " ", "_", " ")

// writeText returns the rows and a blank line. A level whose open edges would be lost that way takes one line.
func writeText(b grid.Board) string {
	var rows []string
	fillsWidth := false
	for row := range b.Rows {
		rows = append(rows, strings.TrimRight(string(b.Row(row)), " "))
		fillsWidth = fillsWidth || len(rows[row]) == b.Cols
	}
	if !fillsWidth || slices.ContainsFunc(rows, func(row string) bool { return !strings.Contains(row, "#") }) {
		for row := range rows {
			rows[row] = strings.ReplaceAll(string(b.Row(row)), " ", "-")
		}
		return strings.Join(rows, "|") + "\n\n"
	}
	return strings.Join(rows, "\n") + "\n\n"
}
