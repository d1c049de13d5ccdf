package input

import (
	"fmt"
	"strings"

	"github.com/puzzleq/puzzleq/internal/input/loosejson"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
)

// readOwnGrid reads the rows of a kind outside the alphabet of judge text. They are its cells exactly, as results
// are written, or else lines in its own format.
func (r *reader) readOwnGrid(rows loosejson.Value, kind *grid.Kind) {
	b := &r.board
	lines, ok := gridLines(rows)
	if !ok {
		b.fail(b.line, "each row must be a string, or an array of single cells")
		return
	}
	r.readOwnLines(lines, kind)
}

func (r *reader) readOwnLines(lines []string, kind *grid.Kind) {
	plain, fault := plainBoard(lines)
	isPlain := fault == "" && isBoardOf(kind, plain)
	if !isPlain && kind.ReadText != nil {
		if reading, ok := readLines(kind, lines, true); ok {
			r.setBoard(reading.Board, reading.Fault)
			return
		}
	}
	r.setBoard(plain, fault)
}

// isGridOf reports whether lines are exactly the cells of a valid board, or one puzzle in the kind's own format.
func isGridOf(kind *grid.Kind, lines []string) bool {
	plain, fault := plainBoard(lines)
	if fault == "" && (solver.Puzzle{Kind: kind, Board: plain}).Check() == nil {
		return true
	}
	_, isOnePuzzle := readLines(kind, lines, false)
	return isOnePuzzle
}

var withLF = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// gridLines returns the rows of a grid as they were written, and reports whether each is text or single cells.
func gridLines(rows loosejson.Value) ([]string, bool) {
	if rows.IsString() {
		text := withLF.Replace(string(rows.Text()))
		return strings.Split(strings.Trim(text, "\n"), "\n"), true
	}
	var lines []string
	for row := range rows.Elements {
		if row.IsString() {
			lines = append(lines, string(row.Text()))
			continue
		}
		if !row.IsArray() {
			return nil, false
		}
		var cells []byte
		for cell := range row.Elements {
			text := cellText(cell)
			if len(text) != 1 {
				return nil, false
			}
			cells = append(cells, text[0])
		}
		lines = append(lines, string(cells))
	}
	for len(lines) > 1 && lines[len(lines)-1] == "" { // Splitting a text at its line ends leaves such a row.
		lines = lines[:len(lines)-1]
	}
	return lines, true
}

// plainBoard makes a board with a cell for each byte, or says why the lines make none.
func plainBoard(lines []string) (board grid.Board, fault string) {
	for i, line := range lines {
		if i == 0 {
			board.Cols = len(line)
		}
		if len(line) != board.Cols {
			cells := plural(len(line), "cell")
			return grid.Board{}, fmt.Sprintf("row %d has %s, but row 1 has %d", i+1, cells, board.Cols)
		}
		board.Rows++
		board.Cells = append(board.Cells, line...)
	}
	return board, ""
}

// isBoardOf reports whether a board has only the kind's symbols, and is within its size.
func isBoardOf(kind *grid.Kind, board grid.Board) bool {
	symbols := 0
	for _, symbol := range kind.Symbols {
		symbols += board.Count(symbol.Char)
	}
	return symbols == len(board.Cells) && max(board.Rows, board.Cols) <= kind.MaxSide
}

// readLines has a kind's format read the lines of a grid, and reports whether they are all one puzzle.
func readLines(kind *grid.Kind, lines []string, expected bool) (grid.Reading, bool) {
	reading := kind.ReadText(grid.Lines(lines, expected))
	return reading, reading.Lines == len(lines) && !isNotes(&reading)
}
