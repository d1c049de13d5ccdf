package sokoban

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/puzzleq/puzzleq/solver/grid"
)

const (
	floors    = " -_"
	cellChars = floors + "#.$*@+"
	digits    = "0123456789"
	runChars  = digits + "|()" // what the run-length form adds
	movers    = "$@+"          // '*' is left out, since it also makes banners

	marblePieces = "RBOrbo"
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
		if !isForeign(c) {
			return -1
		}
		return c
	}, line)
}

func isForeign(c rune) bool { return !strings.ContainsRune(cellChars+runChars, c) }

// parseLevel returns the board of some lines, or else a fault and the index of its line.
func parseLevel(lines []string) (b grid.Board, faultLine int, err error) {
	var rows []string
	for i, line := range lines {
		if line == "" {
			return grid.Board{}, i, errors.New("a blank line cuts the level in two")
		}
		if i > 0 && isBrokenInRow(lines[i-1], line) {
			return grid.Board{}, i, errors.New("run-length rows go on to the next line only at a |")
		}
		if foreign := foreignIn(line); foreign != "" {
			c, _ := utf8.DecodeRuneInString(foreign)
			col := utf8.RuneCountInString(line[:strings.IndexRune(line, c)]) + 1
			return grid.Board{}, i, fmt.Errorf("%q in column %d is not a sokoban cell", string(c), col)
		}
		cells, err := expandRuns(line)
		if err != nil {
			return grid.Board{}, i, err
		}
		for row := range strings.SplitSeq(strings.Trim(cells, "|"), "|") {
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

// isBrokenInRow reports whether a line of several rows may have been wrapped in the middle of one.
func isBrokenInRow(line, next string) bool {
	return strings.Contains(line, "|") && !strings.HasSuffix(line, "|") && !strings.HasPrefix(next, "|")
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
