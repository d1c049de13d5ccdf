package terrain

import "github.com/puzzleq/puzzleq/solver/grid"

// Snake returns one corridor from the first cell to the last. It winds along the diagonals, and so takes two thirds
// of a large board, where winding along the rows would take half. A turn is gap cells wide.
//
//	...#...
//	..#..#.
//	.#..#..
//	...#...
func (t Builder) Snake(rows, cols, gap int) grid.Board {
	b := filled(rows, cols, t.Floor)
	gapIsAtTop := t.IntN(2) == 0
	// The cells of a diagonal have the same sum of row and column. The last cell is a diagonal of its own.
	for sum := 2 + t.IntN(3); sum < rows+cols-2; sum += 3 {
		top, bottom := max(sum-cols+1, 0), min(sum, rows-1)
		if gapIsAtTop {
			top += gap
		} else {
			bottom -= gap
		}
		for row := top; row <= bottom; row++ {
			b.Row(row)[sum-row] = t.Wall
		}
		gapIsAtTop = !gapIsAtTop
	}
	return b
}
