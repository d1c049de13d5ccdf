package solver

import (
	"fmt"
	"slices"

	"github.com/puzzleq/puzzleq/solver/grid"
)

// CheckForJudge is Check, and also says why the judge of the puzzle's kind could not send the board.
// It asks nothing more of a kind that has no judge.
func (p Puzzle) CheckForJudge() error {
	if err := p.Check(); err != nil {
		return err
	}
	judge := p.Kind.Judge
	fits := min(p.Rows, p.Cols) >= judge.MinSide && max(p.Rows, p.Cols) <= judge.MaxSide
	if judge.MaxSide > 0 && !fits {
		return fmt.Errorf("the board is %d x %d, and the judge's have %d to %d cells on a side",
			p.Rows, p.Cols, judge.MinSide, judge.MaxSide)
	}
	if judge.Walled {
		return p.checkBorder()
	}
	return nil
}

func (p Puzzle) checkBorder() error {
	for at, cell := range p.Cells {
		row, col := at/p.Cols, at%p.Cols
		isWall := func(symbol grid.Symbol) bool { return symbol.Char == cell && symbol.Role == grid.Wall }
		if p.OnBorder(row, col) && !slices.ContainsFunc(p.Kind.Symbols, isWall) {
			return fmt.Errorf("row %d, column %d is %q, and the judge's boards have only walls on their border",
				row+1, col+1, string(cell))
		}
	}
	return nil
}
