package terrain

import "github.com/puzzleq/puzzleq/solver/grid"

// One in loopOdds of the doors is opened in any case, which gives a maze its loops.
const loopOdds = 8

// maze returns connected corridors. The cells whose row and column are both even are rooms,
// and a cell between two rooms is a door. A random depth-first walk opens the doors.
func (t Builder) maze(rows, cols int) grid.Board {
	b := filled(oddSide(rows), oddSide(cols), t.Wall)
	b.Cells[0] = t.Floor
	trail := []int{0}
	for len(trail) > 0 {
		at := trail[len(trail)-1]
		var steps [4]int // toward the rooms that the walk has not reached
		count := 0
		for dir := range grid.Direction(4) {
			down, right := dir.Delta()
			row, col := at/b.Cols+2*down, at%b.Cols+2*right
			if b.Contains(row, col) && b.At(row, col) == t.Wall {
				steps[count] = down*b.Cols + right
				count++
			}
		}
		if count == 0 {
			trail = trail[:len(trail)-1]
			continue
		}
		step := steps[t.IntN(count)]
		door, room := at+step, at+2*step
		b.Cells[door] = t.Floor
		b.Cells[room] = t.Floor
		trail = append(trail, room)
	}
	// Rows have an odd length, so the doors are the cells with an odd index.
	for door := 1; door < len(b.Cells); door += 2 {
		if t.IntN(loopOdds) == 0 {
			b.Cells[door] = t.Floor
		}
	}
	return stretch(b, rows, cols)
}

// oddSide rounds a side down to an odd number.
func oddSide(side int) int { return (side - 1) | 1 }

// stretch fits a maze, whose sides are odd, to an even side by doubling a line of doors near its middle.
func stretch(maze grid.Board, rows, cols int) grid.Board {
	b := filled(rows, cols, 0)
	for row := range rows {
		from := maze.Row(sourceLine(row, rows))
		to := b.Row(row)
		for col := range cols {
			to[col] = from[sourceLine(col, cols)]
		}
	}
	return b
}

// sourceLine returns the row or column of a maze that stretch copies to a line of that side.
func sourceLine(line, side int) int {
	doubled := min((side/2-1)|1, side-2)
	if side%2 == 0 && line > doubled {
		return line - 1
	}
	return line
}
