package solver_test

import (
	"bytes"
	"fmt"
	"iter"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
)

// puzzle makes a valid puzzle from rows that have spaces between them.
func puzzle(t *testing.T, kind, rows string, params ...int) solver.Puzzle {
	t.Helper()
	p, err := solver.NewPuzzle(kind, strings.Fields(rows), params...)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func describe(p solver.Puzzle) string {
	return fmt.Sprintf("%s %d x %d %.400q %v", p.Kind.Name, p.Rows, p.Cols, p.Cells, p.Params)
}

func repeatRows(cell string, rows, cols int) string {
	return strings.Repeat(strings.Repeat(cell, cols)+" ", rows)
}

// square returns a board that is full of one cell, for the caller to make valid.
func square(t *testing.T, kindName string, side int, cell byte) solver.Puzzle {
	t.Helper()
	kind, err := solver.KindNamed(kindName)
	if err != nil {
		t.Fatal(err)
	}
	cells := bytes.Repeat([]byte{cell}, side*side)
	return solver.Puzzle{Kind: kind, Board: grid.Board{Rows: side, Cols: side, Cells: cells}}
}

// randomPuzzles yields the same boards each time, from that many tries. Most are small; some are larger, or mazes.
func randomPuzzles(kind *grid.Kind, tries int) iter.Seq[solver.Puzzle] {
	return func(yield func(solver.Puzzle) bool) {
		random := rand.New(rand.NewPCG(1, 2))
		for i := range tries {
			side := 10
			if i%20 == 0 {
				side = min(max(kind.Judge.MaxSide/2, 24), 150)
			}
			shape := grid.Shape{Rows: 2 + random.IntN(side), Cols: 2 + random.IntN(side), Density: -1, Maze: i%7 == 0}
			if kind.Rules != nil {
				shape = smallShape(random, kind)
			}
			board, err := kind.Generate(random, shape)
			if err != nil {
				continue
			}
			if !yield(solver.Puzzle{Kind: kind, Board: board}) {
				return
			}
		}
	}
}

// smallShape keeps a kind with wide states within reach of the reference solver. Half its boards are tricky.
func smallShape(random *rand.Rand, kind *grid.Kind) grid.Shape {
	shape := grid.Shape{Rows: 4 + random.IntN(4), Cols: 4 + random.IntN(4), Density: -1, Tricky: random.IntN(2) == 0}
	if kind.Name == "rushhour" {
		shape.Rows = 4 + random.IntN(2)
		shape.Cols = shape.Rows
	}
	return shape
}

// hopelessPacman has many states and no path. Only its one wall can change the distance
// between the two, and there is a ghost wherever the wall could bring them together.
func hopelessPacman(t *testing.T, side int) solver.Puzzle {
	t.Helper()
	p := square(t, "pacman", side, '.')
	p.Row(0)[0] = 'P'
	p.Row(1)[2] = 'P'
	wall := 5*side + 5
	p.Cells[wall] = 'X'
	for _, step := range []int{2, -2, 2 * side, -2 * side} {
		p.Cells[wall+step] = 'G'
	}
	return p
}

// pacmanInACorner has one Pac-Man with walls to its south and east, and the other that many rows and columns away.
// The other walks to it in twice that many moves. No path is shorter, if the distance is at most half the side.
func pacmanInACorner(t *testing.T, side, distance int) solver.Puzzle {
	t.Helper()
	p := square(t, "pacman", side, '.')
	corner := side - 2
	p.Row(corner)[corner] = 'P'
	p.Row(corner + 1)[corner] = 'X'
	p.Row(corner)[corner+1] = 'X'
	p.Row(corner - distance)[corner-distance] = 'P'
	return p
}

// addSwitchbacks divides a board into lanes of that height, whose last row is a
// wall. Each wall has a gap that wide, at the right and the left end in turn.
func addSwitchbacks(p solver.Puzzle, wall byte, laneHeight, gap int) {
	walls := bytes.Repeat([]byte{wall}, p.Cols-gap)
	for lane := range p.Rows / laneHeight {
		row := p.Row((lane+1)*laneHeight - 1)
		if lane%2 == 0 {
			copy(row, walls)
		} else {
			copy(row[gap:], walls)
		}
	}
}
