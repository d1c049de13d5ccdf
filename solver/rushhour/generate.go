package rushhour

import (
	"bytes"
	"errors"
	"math/rand/v2"

	"github.com/puzzleq/puzzleq/solver/grid"
)

// generate parks vehicles at random, until they cover the share of cells that the density asks for or little room is
// left. Only a tricky board has walls, or a vehicle along the red car's row.
func generate(rng *rand.Rand, shape grid.Shape) (grid.Board, error) {
	if err := checkSize(shape.Rows, shape.Cols); err != nil {
		return grid.Board{}, err
	}
	if shape.Maze {
		return grid.Board{}, errors.New("a rushhour board has no room for a maze")
	}
	if shape.Density < 0 {
		shape.Density = 0.55 + 0.25*rng.Float64()
	}
	side := shape.Rows
	b := grid.Board{Rows: side, Cols: side, Cells: bytes.Repeat([]byte{empty}, side*side)}
	car := vehicle{letter: red, row: (side - 1) / 2, col: rng.IntN(side - 3), height: 1, width: 2}
	car.paint(b, red)

	covered := 0
	letter := byte(red + 1)
	for tries := 0; tries < 8*len(b.Cells) && letter <= 'Z'; tries++ {
		if float64(covered) >= shape.Density*float64(len(b.Cells)) {
			break
		}
		v := randomVehicle(rng, side)
		isAlongRed := v.isHorizontal() && v.row == car.row
		if !v.fits(b) || isAlongRed && !shape.Tricky {
			continue
		}
		covered += v.length()
		if shape.Tricky && rng.IntN(12) == 0 {
			v.paint(b, wall)
			continue
		}
		v.paint(b, letter)
		letter++
	}
	return b, nil
}

// randomVehicle returns a car, or one time in four a truck. It may reach past the edge.
func randomVehicle(rng *rand.Rand, side int) vehicle {
	v := vehicle{row: rng.IntN(side), col: rng.IntN(side), height: 1, width: 2 + rng.IntN(4)/3}
	if rng.IntN(2) == 0 {
		v.height, v.width = v.width, v.height
	}
	return v
}
