package marble

import (
	"errors"
	"math/rand/v2"

	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/solver/internal/terrain"
)

// generate makes a board with a walled border. A tricky one lines the marbles
// up with the hole, so that the obvious tilt drops both.
func generate(rng *rand.Rand, shape grid.Shape) (grid.Board, error) {
	shape.Rows -= 2
	shape.Cols -= 2
	if shape.Rows < 1 || shape.Rows*shape.Cols < 3 {
		return grid.Board{}, errors.New("two marbles and a hole need 3 cells inside the border")
	}
	t := terrain.Builder{Rand: rng, Floor: empty, Wall: wall}
	b := t.Walls(shape, 0.1, 0.35)
	aligned := false
	if shape.Tricky {
		aligned = t.Align(b, blue, red, hole)
	}
	if !aligned {
		t.Place(b, red, blue, hole)
	}
	return t.Frame(b), nil
}
