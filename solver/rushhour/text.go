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
	if text.Expected && hasDamagedWord(first) {
		return grid.Reading{Lines: 1, Fault: "the line is not a rushhour board, with nothing but numbers beside it"}
	}
	if side, ok := squareSizeIn(first); ok {
		return readRows(text, 1, side)
	}
	return readRows(text, 0, maxBlock)
}

// fieldsOf splits a line at spaces, and at the commas and quotes of a table. It leaves out a comment at the end.
func fieldsOf(line string) []string {
	line, _, _ = strings.Cut(line, " #")
	line, _, _ = strings.Cut(line, " //")
	return strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune(" \t,;\"", c) })
}

// wordIn returns a line's one long run of cells, if all else on it is numbers.
func wordIn(line string) (word string, ok bool) {
	for _, field := range fieldsOf(line) {
		switch {
		case isNumber(field):
		case word == "" && len(field) >= minWord && isMostlyCells(field):
			word = field
		default:
			return "", false
		}
	}
	return word, word != ""
}

// hasDamagedWord reports whether a line has a board among other text, or part of one after a number.
func hasDamagedWord(line string) bool {
	fields := fieldsOf(line)
	for i, field := range fields {
		isLong := len(field) >= minWord || i == 1 && len(field) >= minSide && isNumber(fields[0])
		if isLong && isMostlyCells(field) && strings.ContainsAny(field, "o.") {
			return true
		}
	}
	return false
}

func isNumber(text string) bool { return strings.Trim(text, "0123456789") == "" }

func squareSizeIn(line string) (side int, ok bool) {
	fields := strings.Fields(line)
	if len(fields) != 2 || fields[0] != fields[1] {
		return 0, false
	}
	side, err := strconv.Atoi(fields[0])
	return side, err == nil && checkSize(side, side) == nil
}

func isCell(c byte) bool { return isVehicle(c) || c == empty || c == '.' || c == wall }

// isMostlyCells allows for a slip, so that a damaged board is invalid and not passed over.
func isMostlyCells(text string) bool {
	cells := 0
	for _, c := range []byte(text) {
		if isCell(c) {
			cells++
		}
	}
	return 3*cells >= 2*len(text)
}

// isOurs tells cells from a word in capitals, and from a board of another kind.
func isOurs(cells string, expected bool) bool {
	hasRoom := strings.ContainsAny(cells, "o.")
	if strings.Contains(cells, "AA") {
		return true
	}
	isOtherKind := strings.Trim(cells, "PXG.") == "" || strings.Trim(cells, "RBO#.") == ""
	return hasRoom && !isOtherKind && (expected || strings.Contains(cells, "ooo"))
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
	if len(rows) < 2 || startsWithHeading(rows) || !isOurs(strings.Join(rows, ""), text.Expected) {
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
		if !isRow(row, rows) {
			break
		}
		rows = append(rows, row)
		if len(rows) == len(rows[0]) && !isOurs(strings.Join(rows, ""), text.Expected) {
			break
		}
	}
	return rows
}

// isRow allows a digit or a # only in a line that is as wide as the rows above it, or has some room.
func isRow(line string, above []string) bool {
	if len(line) < 3 || len(line) >= minWord || !isMostlyCells(line) {
		return false
	}
	isAsWide := len(above) > 0 && len(line) == len(above[0])
	return isAsWide || strings.Count(line, "o") > 1 || !strings.ContainsAny(line, "0123456789:#")
}

// startsWithHeading tells a word such as EASY from a full row. The rows below are whole boards without it.
func startsWithHeading(rows []string) bool {
	isWord := !strings.ContainsAny(rows[0], "o.x")
	return isWord && (len(rows)-1)%len(rows[1]) == 0
}

func boardOf(cells string, cols int) grid.Board {
	return grid.Board{Rows: len(cells) / cols, Cols: cols, Cells: []byte(strings.ReplaceAll(cells, ".", "o"))}
}
