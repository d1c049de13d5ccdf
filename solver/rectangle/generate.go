package rectangle

import (
	"math"
	"math/rand/v2"

	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/solver/internal/terrain"
)

// generate picks a rectangle small enough to get between the walls. A tricky
// board has one of any size, or starts on its finish, or has a wall under it.
func generate(rng *rand.Rand, shape grid.Shape) (grid.Board, error) {
	const anySize, noMoves, walledFinish = 1, 2, 3
	trick := 0
	if shape.Tricky {
		trick = 1 + rng.IntN(3)
	}
	side := func(of int) int {
		switch {
		case shape.Maze:
			return 1
		case trick == anySize:
			return 1 + rng.IntN(of)
		case shape.Density > 0:
			of = int(min(float64(of), 3/math.Sqrt(shape.Density)))
		}
		return 1 + rng.IntN(max(of/3, 1))
	}
	height, width := side(shape.Rows), side(shape.Cols)
	crowded := 0.45 / math.Pow(float64(height*width), 0.9) // about where the free placements fall apart
	b := terrain.Builder{Rand: rng, Floor: empty, Wall: wall}.Walls(shape, crowded/4, crowded)
	b.Params = append(make([]int, 0, 6), height, width)
	for range 2 {
		b.Params = append(b.Params, 1+rng.IntN(b.Rows-height+1), 1+rng.IntN(b.Cols-width+1))
	}
	if trick == noMoves {
		copy(b.Params[4:], b.Params[2:])
	}
	start, finish := ends(b)
	removeWalls(b, &finish)
	if trick == walledFinish {
		b.Row(finish.Row + rng.IntN(height))[finish.Col+rng.IntN(width)] = wall
	}
	removeWalls(b, &start)
	return b, nil
}

func removeWalls(b grid.Board, under *grid.Piece) {
	for row := range under.Height {
		for col := range under.Width {
			b.Row(under.Row + row)[under.Col+col] = empty
		}
	}
}
