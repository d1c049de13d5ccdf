package rushhour

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/puzzleq/puzzleq/solver/grid"
)

const (
	minWord  = 12  // A run of cells this long is a whole board, and a shorter one is a row.
	maxBlock = 840 // rows that are looked at in one go, which any side divides
)

func writeText(b grid.Board) string { return string(b.Cells) + "\n" }

// readText reads a board that is one word, alone or between numbers, or that is rows, with or without their size above.
func readText(text grid.Text) grid.Reading {
	first, _ := text.Line(0)
	if word, ok := wordIn(first); ok {
		return readWord(word, text.Expected)
	}
	if side, ok := squareSizeIn(first); ok {
		return readRows(text, 1, side)
	}
	return readRows(text, 0, maxBlock)
}

// fieldsOf splits a line at spaces, and at the commas and quotes of a table.
func fieldsOf(line string) []string {
	return strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune(" \t,;\"", c) })
}

// wordIn returns a line's one long run of cells, if all else on it is numbers.
func wordIn(line string) (word string, ok bool) {
	for _, field := range fieldsOf(line) {
		switch {
		case strings.Trim(field, "0123456789") == "":
		case word == "" && len(field) >= minWord && isMostlyCells(field):
			word = field
		default:
			return "", false
		}
	}
	return word, word != ""
}

func squareSizeIn(line string) (side int, ok bool) {
	fields := strings.Fields(line)
	if len(fields) != 2 || fields[0] != fields[1] {
		return 0, false
	}
	side, err := strconv.Atoi(fields[0])
	return side, err == nil && checkSize(side, side) == nil
}

func isCell(c byte) bool { return red <= c && c <= 'Z' || c == empty || c == '.' || c == wall }

// isMostlyCells allows for a slip, so that a damaged board is invalid and not passed over.
func isMostlyCells(text string) bool {
	cells := 0
	for _, c := range []byte(text) {
		if isCell(c) {
			cells++
		}
	}
	return 3*cells >= 2*len(text) && !strings.Contains(text, "#")
}

// isOurs tells cells from a word in capitals, and from a board of another kind.
func isOurs(cells string, expected bool) bool {
	hasRoom := strings.ContainsAny(cells, "o.")
	if strings.Contains(cells, "AA") {
		return true
	}
	isPacman := strings.Trim(cells, "PXG.") == ""
	return hasRoom && !isPacman && (expected || strings.Contains(cells, "ooo"))
}

func readWord(word string, expected bool) grid.Reading {
	if !isOurs(word, expected) {
		return grid.Reading{}
	}
	side := int(math.Sqrt(float64(len(word))))
	if side*side != len(word) {
		fault := fmt.Sprintf("the board has %d cells, but a rushhour board has 16, 25, 36, 49 or 64", len(word))
		return grid.Reading{Lines: 1, Fault: fault}
	}
	return grid.Reading{Lines: 1, Board: boardOf(word, side)}
}

// readRows reads the rows from a line on. Boards may follow each other with no line between them.
func readRows(text grid.Text, first, most int) grid.Reading {
	rows := rowsFrom(text, first, most)
	if len(rows) < 2 || !isOurs(strings.Join(rows, ""), text.Expected) {
		return grid.Reading{}
	}
	side := len(rows[0])
	if len(rows)%side == 0 {
		rows = rows[:side]
	}
	reading := grid.Reading{Lines: first + len(rows), Line: first}
	for i, row := range rows {
		if len(row) != side {
			reading.Line += i
			reading.Fault = fmt.Sprintf("row %d has %d cells, but row 1 has %d", i+1, len(row), side)
			return reading
		}
	}
	reading.Board = boardOf(strings.Join(rows, ""), side)
	return reading
}

// rowsFrom returns the cells of each row. It stops early at what may be a board of Pac-Men, so as not to wait for more.
func rowsFrom(text grid.Text, first, most int) []string {
	var rows []string
	for len(rows) < most {
		line, _ := text.Line(first + len(rows))
		row := strings.Join(strings.Fields(line), "")
		if len(row) < 3 || len(row) >= minWord || !isMostlyCells(row) || strings.ContainsAny(row, "0123456789:") {
			break
		}
		rows = append(rows, row)
		if len(rows) == len(rows[0]) && !isOurs(strings.Join(rows, ""), text.Expected) {
			break
		}
	}
	return rows
}

func boardOf(cells string, cols int) grid.Board {
	return grid.Board{Rows: len(cells) / cols, Cols: cols, Cells: []byte(strings.ReplaceAll(cells, ".", "o"))}
}
