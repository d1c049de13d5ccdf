package solver

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/puzzleq/puzzleq/solver/grid"
)

// A Puzzle is a board of some kind.
type Puzzle struct {
	Kind *grid.Kind
	grid.Board
}

// NewPuzzle makes a valid puzzle from its rows, one character a cell, and the
// numbers that follow them in the kind's judge format. The rows may also be in the kind's own text format.
func NewPuzzle(kind string, rows []string, params ...int) (Puzzle, error) {
	named, err := KindNamed(kind)
	if err != nil {
		return Puzzle{}, err
	}
	if named.ReadText != nil {
		reading := named.ReadText(grid.Lines(rows, true))
		if reading.Lines == len(rows) && len(reading.Board.Cells) > 0 && len(params) == 0 {
			p := Puzzle{Kind: named, Board: reading.Board}
			return p, p.Check()
		}
	}
	board := grid.Board{Rows: len(rows), Cells: []byte(strings.Join(rows, "")), Params: params}
	if len(rows) > 0 {
		board.Cols = len(rows[0])
	}
	for i, row := range rows {
		if len(row) != board.Cols {
			return Puzzle{}, fmt.Errorf("row %d has %d cells, but row 1 has %d", i+1, len(row), board.Cols)
		}
	}
	p := Puzzle{Kind: named, Board: board}
	return p, p.Check()
}

// Check says what is wrong with the puzzle, if anything is.
func (p Puzzle) Check() error {
	kind := p.Kind
	switch {
	case kind == nil:
		return errors.New("the puzzle has no kind")
	case kind.MaxSide == 0:
		return fmt.Errorf("this program knows only the name of the kind %.40q", kind.Name)
	case p.Rows > kind.MaxSide || p.Cols > kind.MaxSide:
		return fmt.Errorf("a %d x %d board is over the %s limit of %d x %[4]d",
			p.Rows, p.Cols, kind.Name, kind.MaxSide)
	case !p.HasAllCells():
		return fmt.Errorf("%d cells do not make a %d x %d board", len(p.Cells), p.Rows, p.Cols)
	}
	if err := p.checkSymbols(); err != nil {
		return err
	}
	params := kind.ParamCount()
	if len(p.Params) != params {
		return fmt.Errorf("a %s puzzle takes %d numbers after its rows, not %d", kind.Name, params, len(p.Params))
	}
	if kind.Check != nil {
		return kind.Check(p.Board)
	}
	return nil
}

// HasAllCells reports whether the board has cells, and exactly as many as its rows and columns call for.
func (p Puzzle) HasAllCells() bool {
	if p.Rows < 1 || p.Cols < 1 {
		return false
	}
	overflow, cells := bits.Mul(uint(p.Rows), uint(p.Cols))
	return overflow == 0 && cells == uint(len(p.Cells))
}

// checkSymbols names the first unknown cell, and every symbol that the board has too few or too many of.
func (p Puzzle) checkSymbols() error {
	var faults []string
	known := 0
	for i := range p.Kind.Symbols {
		symbol := &p.Kind.Symbols[i]
		count := p.Count(symbol.Char)
		known += count
		if symbol.Count > 0 && count != symbol.Count {
			faults = append(faults, fmt.Sprintf("the board needs exactly %d %c (%s) and has %d",
				symbol.Count, symbol.Char, symbol.Name, count))
		}
	}
	if known < len(p.Cells) {
		faults = slices.Insert(faults, 0, p.describeUnknownCell())
	}
	if faults != nil {
		return errors.New(strings.Join(faults, "; "))
	}
	return nil
}

// describeUnknownCell names the first cell that is none of the kind's symbols. There must be one.
func (p Puzzle) describeUnknownCell() string {
	isUnknown := func(cell byte) bool {
		return !slices.ContainsFunc(p.Kind.Symbols, func(symbol grid.Symbol) bool { return symbol.Char == cell })
	}
	at := slices.IndexFunc(p.Cells, isUnknown)
	row, col := at/p.Cols+1, at%p.Cols+1
	return fmt.Sprintf("%q in row %d, column %d is not a %s cell", p.Cells[at:at+1], row, col, p.Kind.Name)
}
