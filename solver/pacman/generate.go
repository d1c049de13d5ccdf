package pacman

import (
	"bytes"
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

// longest starts the two side by side in a snake of ghosts. Only a wall can bring them closer, and the only wall is
// at its far end. A last row and column of ghosts keep them from going around the edge.
func longest(rng *rand.Rand, rows, cols int) (grid.Board, error) {
	const room = 5 // the side of the open square around the wall
	if min(rows, cols) <= 2*room {
		return grid.Board{}, errors.New("two Pac-Men have no room for a snake")
	}
	t := terrain.Builder{Rand: rng, Floor: empty, Wall: ghost}
	snake := t.Snake(rows-1, cols-1, 2)
	snake.Row(0)[1] = pacman
	snake.Row(1)[0] = pacman
	for row := snake.Rows - room; row < snake.Rows; row++ {
		copy(snake.Row(row)[snake.Cols-room:], bytes.Repeat([]byte{empty}, room))
	}
	snake.Row(snake.Rows - 1 - room/2)[snake.Cols-1-room/2] = wall
	return t.Frame(snake).Without(grid.Band{Count: 1}).Without(grid.Band{Columns: true, Count: 1}), nil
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
