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
		b = mazeWithTunnels(t, shape)
	} else {
		b = t.Walls(shape, 0.05, 0.4)
	}
	aligned := false
	if shape.Tricky {
		aligned = t.Align(b, pacman, ghost, pacman)
	}
	if !aligned {
		t.Place(b, pacman, pacman)
	}
	addGhosts(rng, b, shape.Maze)
	return b, nil
}

// addGhosts turns a random share of the walls into ghosts. In a maze they take the
// place of floor instead, and are far fewer, because each one closes a corridor.
func addGhosts(rng *rand.Rand, b grid.Board, maze bool) {
	replaced := byte(wall)
	share := rng.Float64() * 0.4
	if maze {
		replaced = empty
		share /= 20
	}
	for at, cell := range b.Cells {
		if cell == replaced && rng.Float64() < share {
			b.Cells[at] = ghost
		}
	}
}

// mazeWithTunnels returns a maze in a border, with a tunnel across each pair of edges.
func mazeWithTunnels(t terrain.Builder, shape grid.Shape) grid.Board {
	shape.Rows -= 2
	shape.Cols -= 2
	b := t.Frame(t.Walls(shape, 0, 0))
	// The first half of a side has its rooms on the odd lines.
	row := 1 + 2*t.IntN((b.Rows+1)/4)
	col := 1 + 2*t.IntN((b.Cols+1)/4)
	b.Row(row)[0] = empty
	b.Row(row)[b.Cols-1] = empty
	b.Row(0)[col] = empty
	b.Row(b.Rows - 1)[col] = empty
	return b
}
