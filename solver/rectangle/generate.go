package rectangle

import (
	"math"
	"math/rand/v2"

	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/solver/internal/terrain"
)

// A trick is a case that solutions tend to get wrong.
type trick int

const (
	noTrick      trick = iota
	anySize            // the rectangle may be as large as the grid
	noMoves            // it starts on its finish
	walledFinish       // there is a wall under its finish

	trickCount = 3
)

// generate makes a board whose rectangle is small enough to get between the walls.
// A tricky board has one of the tricks.
func generate(rng *rand.Rand, shape grid.Shape) (grid.Board, error) {
	chosen := noTrick
	if shape.Tricky {
		chosen = trick(1 + rng.IntN(trickCount))
	}
	height := randomSide(rng, shape.Rows, shape, chosen)
	width := randomSide(rng, shape.Cols, shape, chosen)

	// At about this density, the places where the rectangle fits stop being connected.
	maxDensity := 0.45 / math.Pow(float64(height*width), 0.9)
	t := terrain.Builder{Rand: rng, Floor: empty, Wall: wall}
	b := t.Walls(shape, maxDensity/4, maxDensity)

	randomPlace := func() (row, col int) {
		row = 1 + rng.IntN(b.Rows-height+1)
		col = 1 + rng.IntN(b.Cols-width+1)
		return row, col
	}
	startRow, startCol := randomPlace()
	finishRow, finishCol := randomPlace()
	if chosen == noMoves {
		finishRow, finishCol = startRow, startCol
	}
	b.Params = []int{height, width, startRow, startCol, finishRow, finishCol}

	start, finish := ends(b)
	removeWalls(b, &finish)
	if chosen == walledFinish {
		row := finish.Row + rng.IntN(height)
		col := finish.Col + rng.IntN(width)
		b.Row(row)[col] = wall
	}
	removeWalls(b, &start)
	return b, nil
}

// longest leads a rectangle of one cell along a snake.
func longest(rng *rand.Rand, rows, cols int) (grid.Board, error) {
	b := terrain.Builder{Rand: rng, Floor: empty, Wall: wall}.Snake(rows, cols, 1)
	b.Params = []int{1, 1, 1, 1, rows, cols}
	return b, nil
}

// randomSide returns the rectangle's height or width, for that side of the grid.
func randomSide(rng *rand.Rand, gridSide int, shape grid.Shape, chosen trick) int {
	room := gridSide
	switch {
	case shape.Maze:
		return 1
	case chosen == anySize:
		return 1 + rng.IntN(gridSide)
	case shape.Density > 0:
		room = int(min(float64(gridSide), 3/math.Sqrt(shape.Density)))
	}
	return 1 + rng.IntN(max(room/3, 1))
}

func removeWalls(b grid.Board, under *grid.Piece) {
	for row := range under.Height {
		for col := range under.Width {
			b.Row(under.Row + row)[under.Col+col] = empty
		}
	}
}
