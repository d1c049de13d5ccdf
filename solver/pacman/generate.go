package pacman

import (
	"errors"
	"math/rand/v2"

	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/solver/internal/terrain"
)

// generate makes a board on which some obstacles are ghosts. A tricky one has a
// ghost straight between the two, so that the way may lead around the edge.
func generate(rng *rand.Rand, shape grid.Shape) (grid.Board, error) {
	if shape.Rows*shape.Cols < 2 {
		return grid.Board{}, errors.New("two Pac-Men need 2 cells")
	}
	t := terrain.Builder{Rand: rng, Floor: empty, Wall: wall}
	var b grid.Board
	if shape.Maze && min(shape.Rows, shape.Cols) >= 5 {
		b = arcade(t, shape)
	} else {
		b = t.Walls(shape, 0.05, 0.4)
	}
	if !shape.Tricky || !t.Align(b, pacman, ghost, pacman) {
		t.Place(b, pacman, pacman)
	}
	// A ghost closes a corridor, so a maze gets far fewer.
	haunts, share := byte(wall), rng.Float64()*0.4
	if shape.Maze {
		haunts, share = empty, share/20
	}
	for at, cell := range b.Cells {
		if cell == haunts && rng.Float64() < share {
			b.Cells[at] = ghost
		}
	}
	return b, nil
}

// arcade is a maze in a border, with a tunnel across each pair of edges.
func arcade(t terrain.Builder, shape grid.Shape) grid.Board {
	shape.Rows, shape.Cols = shape.Rows-2, shape.Cols-2
	b := t.Frame(t.Walls(shape, 0, 0))
	// The first half of a side has its rooms on the odd lines.
	row, col := 1+2*t.IntN((b.Rows+1)/4), 1+2*t.IntN((b.Cols+1)/4)
	b.Row(row)[0], b.Row(row)[b.Cols-1] = empty, empty
	b.Row(0)[col], b.Row(b.Rows - 1)[col] = empty, empty
	return b
}
