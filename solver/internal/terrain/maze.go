package terrain

import "github.com/puzzleq/puzzleq/solver/grid"

// loopOdds is one in how many walls between two rooms gives way to a loop.
const loopOdds = 8

// maze returns connected corridors. Rooms sit where row and column are both
// even, and a random depth-first walk opens the doors between them.
func (t Builder) maze(rows, cols int) grid.Board {
	b := filled((rows-1)|1, (cols-1)|1, t.Wall)
	b.Cells[0] = t.Floor
	for trail := []int{0}; len(trail) > 0; {
		at := trail[len(trail)-1]
		var doors [4]int
		count := 0
		for dir := range grid.Direction(4) {
			down, right := dir.Delta()
			if row, col := at/b.Cols+2*down, at%b.Cols+2*right; b.Contains(row, col) && b.At(row, col) == t.Wall {
				doors[count] = down*b.Cols + right
				count++
			}
		}
		if count == 0 {
			trail = trail[:len(trail)-1]
			continue
		}
		step := doors[t.IntN(count)]
		b.Cells[at+step], b.Cells[at+2*step] = t.Floor, t.Floor
		trail = append(trail, at+2*step)
	}
	for door := 1; door < len(b.Cells); door += 2 {
		if t.IntN(loopOdds) == 0 {
			b.Cells[door] = t.Floor
		}
	}
	return stretch(b, rows, cols)
}

// stretch fits a maze, whose sides are odd, to an even side by doubling a line
// of doors near its middle.
func stretch(maze grid.Board, rows, cols int) grid.Board {
	from := func(at, side int) int {
		if side%2 == 0 && at > min((side/2-1)|1, side-2) {
			return at - 1
		}
		return at
	}
	b := filled(rows, cols, 0)
	for row := range rows {
		for col := range cols {
			b.Row(row)[col] = maze.At(from(row, rows), from(col, cols))
		}
	}
	return b
}
