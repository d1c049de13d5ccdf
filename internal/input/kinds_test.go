package input_test

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/puzzleq/puzzleq/solver/grid"
)

// These kinds exist only to be read. Between them they have letters, digits, spaces and punctuation as symbols.
var (
	// crates has ragged rows in which leading spaces matter, run-length rows, and titles.
	crates = &grid.Kind{Name: "crates", Symbols: symbols("# .$*@+"), MaxSide: 20, ReadText: readCrates}
	// cars is a square of letters in which case matters, written as rows or as one word between numbers.
	cars = &grid.Kind{Name: "cars", Symbols: symbols("oxABCDEFGHIJKLMNOPQRSTUVWXYZ"), MaxSide: 6, ReadText: readCars}
	// tiles has no format of its own.
	tiles = &grid.Kind{Name: "tiles", Symbols: symbols("0123456789abcdefghijklmnopqrstuvwxyz-/>,"), MaxSide: 9}
	// greedy calls any line a malformed puzzle of its own.
	greedy = &grid.Kind{Name: "greedy", Symbols: symbols("?"), MaxSide: 1, ReadText: readGreedily}

	carefulKinds = []*grid.Kind{crates, cars, tiles}
)

func symbols(chars string) []grid.Symbol {
	var all []grid.Symbol
	for _, c := range []byte(chars) {
		all = append(all, grid.Symbol{Char: c, Name: "cell"})
	}
	return all
}

func readGreedily(grid.Text) grid.Reading { return grid.Reading{Lines: 1, Fault: "mine"} }

var (
	cratesRow = regexp.MustCompile(`^[-# .$*@+|\d]*#[-# .$*@+|]*$`)
	cratesRun = regexp.MustCompile(`\d+.`)
)

func readCrates(text grid.Text) grid.Reading {
	var reading grid.Reading
	first, _ := text.Line(0)
	if title, ok := strings.CutPrefix(first, "; "); ok {
		reading = grid.Reading{Name: title, Line: 1, Lines: 1}
	}
	var rows []string
	line, _ := text.Line(reading.Lines)
	for cratesRow.MatchString(line) {
		rows = append(rows, expandCratesRow(line)...)
		reading.Lines++
		line, _ = text.Line(reading.Lines)
	}
	if title, ok := strings.CutPrefix(line, "Title: "); ok {
		reading.Name = title
		reading.Lines++
	}
	cells := strings.Join(rows, "")
	switch {
	case len(rows) == 0: // It is a comment, or no line at all.
	case !text.Expected && !strings.ContainsAny(cells, "$*"):
		return grid.Reading{}
	case !strings.ContainsAny(cells, "@+"):
		reading.Fault = "the level has no player"
	default:
		reading.Board = paddedBoard(rows)
	}
	return reading
}

func expandCratesRow(line string) []string {
	line = cratesRun.ReplaceAllStringFunc(line, func(run string) string {
		count, _ := strconv.Atoi(run[:len(run)-1])
		return strings.Repeat(run[len(run)-1:], min(count, 100))
	})
	return strings.Split(strings.ReplaceAll(line, "-", " "), "|")
}

func paddedBoard(rows []string) grid.Board {
	board := grid.Board{Rows: len(rows)}
	for _, row := range rows {
		board.Cols = max(board.Cols, len(row))
	}
	for _, row := range rows {
		board.Cells = fmt.Appendf(board.Cells, "%-*s", board.Cols, row)
	}
	return board
}

var (
	carsWord = regexp.MustCompile(`^(?:\d+ )?([oxA-Z.]{16})(?: \d+)?$`)
	carsRow  = regexp.MustCompile(`^[oxA-Z.]{4}$`)
)

func readCars(text grid.Text) grid.Reading {
	const side = 4
	var reading grid.Reading
	var cells string
	first, _ := text.Line(0)
	if match := carsWord.FindStringSubmatch(first); match != nil {
		cells = match[1]
		reading.Lines = 1
	}
	for len(cells) < side*side {
		row, _ := text.Line(reading.Lines)
		if !carsRow.MatchString(row) {
			return grid.Reading{}
		}
		cells += row
		reading.Lines++
	}
	switch {
	case strings.Contains(cells, "AA"):
		reading.Board = grid.Board{Rows: side, Cols: side}
		reading.Board.Cells = bytes.ReplaceAll([]byte(cells), []byte("."), []byte("o"))
	case text.Expected:
		reading.Fault = "the board has no red car"
	default:
		return grid.Reading{}
	}
	return reading
}
