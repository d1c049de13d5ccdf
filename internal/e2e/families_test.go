//go:build unix

package e2e

import (
	"bytes"
	"math/rand/v2"

	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// A family is a seeded set of similar boards, at the judge's largest size if there is a judge.
type family struct {
	name   string
	kind   string
	count  int
	shape  grid.Shape
	rework func(*rand.Rand, *grid.Board) // If set, it changes each board that the kind has generated.
}

var (
	marbleRandom = family{
		name: "marble", kind: "marble", count: 400_000,
		shape: grid.Shape{Rows: 10, Cols: 10, Density: -1},
	}
	pacmanOpen = family{
		name: "pacman-open", kind: "pacman", count: 200,
		shape: grid.Shape{Rows: 50, Cols: 50, Density: -1},
	}
	pacmanLight = family{
		name: "pacman-light", kind: "pacman", count: 30_000,
		shape: grid.Shape{Rows: 50, Cols: 50, Density: 0.18}, rework: keepFewGhosts,
	}
	pacmanMaze = family{
		name: "pacman-maze", kind: "pacman", count: 400,
		shape: grid.Shape{Rows: 49, Cols: 49, Density: -1, Maze: true},
	}
	pacmanWorst = family{
		name: "pacman-worst", kind: "pacman", count: 12,
		shape: grid.Shape{Rows: 50, Cols: 50}, rework: guardOneWall,
	}
	rectangleOpen = family{
		name: "rectangle-open", kind: "rectangle", count: 100,
		shape: grid.Shape{Rows: 1000, Cols: 1000, Density: -1},
	}
	rectangleSnake = family{
		name: "rectangle-snake", kind: "rectangle", count: 100,
		shape: grid.Shape{Rows: 1000, Cols: 1000}, rework: addSwitchbacks,
	}
	rushhourRandom = family{
		name: "rushhour", kind: "rushhour", count: 400,
		shape: grid.Shape{Rows: 6, Cols: 6, Density: -1},
	}
	sokobanRandom = family{
		name: "sokoban", kind: "sokoban", count: 100,
		shape: grid.Shape{Rows: 9, Cols: 9, Density: -1},
	}

	families = []family{
		marbleRandom, pacmanOpen, pacmanMaze, pacmanWorst, rectangleOpen, rectangleSnake, rushhourRandom, sokobanRandom,
	}
)

// keepFewGhosts leaves a ghost on about one cell in fifty. Such a board takes little longer to solve than to read.
func keepFewGhosts(random *rand.Rand, b *grid.Board) {
	for at, cell := range b.Cells {
		if cell != 'G' && cell != 'X' {
			continue
		}
		b.Cells[at] = 'X'
		if random.IntN(9) == 0 {
			b.Cells[at] = 'G'
		}
	}
}

// guardOneWall leaves one wall, with a ghost two cells away on each side.
// The two Pac-Men can then reach nearly every pair of cells, but never meet.
func guardOneWall(random *rand.Rand, b *grid.Board) {
	b.Cells = bytes.Repeat([]byte("."), len(b.Cells))
	wallRow := 10 + random.IntN(30)
	wallColumn := 10 + random.IntN(30)
	wall := wallRow*b.Cols + wallColumn
	b.Cells[0] = 'P'
	b.Cells[1+random.IntN(5*b.Cols)] = 'P'
	b.Cells[wall] = 'X'
	for _, away := range []int{2, -2, 2 * b.Cols, -2 * b.Cols} {
		b.Cells[wall+away] = 'G'
	}
}

// addSwitchbacks divides the grid into lanes, so that the one way from top to bottom crosses it in each.
func addSwitchbacks(random *rand.Rand, b *grid.Board) {
	side := 1 + random.IntN(5)
	pitch := side + 1 + random.IntN(3)
	b.Cells = bytes.Repeat([]byte("0"), len(b.Cells))
	wall := bytes.Repeat([]byte("1"), b.Cols-side)
	for lane := 1; lane*pitch+side <= b.Rows; lane++ {
		row := b.Row(lane*pitch - 1)
		gapOnLeft := lane % 2 * side
		copy(row[gapOnLeft:], wall)
	}
	// A square goes from the top left to the bottom left.
	b.Params = []int{side, side, 1, 1, b.Rows - side + 1, 1}
}

func (f family) withCount(count int) family {
	f.count = count
	return f
}

// write puts the family in boards.txt, and returns its puzzles.
func (f family) write(u *user) []solver.Puzzle {
	kind, err := solver.KindNamed(f.kind)
	testbed.Must(u.t, err)
	random := rand.New(rand.NewPCG(1, 1))
	text := output.AppendCount(nil, kind, f.count)
	var puzzles []solver.Puzzle
	for range f.count {
		board, err := kind.Generate(random, f.shape)
		testbed.Must(u.t, err)
		if f.rework != nil {
			f.rework(random, &board)
		}
		puzzle := solver.Puzzle{Kind: kind, Board: board}
		puzzles = append(puzzles, puzzle)
		text = output.AppendCase(text, puzzle)
	}
	u.write("boards.txt", string(text))
	return puzzles
}

// jobs is write, and returns the puzzles as jobs.
func (f family) jobs(u *user) []tasks.Job {
	var jobs []tasks.Job
	for _, puzzle := range f.write(u) {
		jobs = append(jobs, tasks.Job{Puzzle: puzzle})
	}
	return jobs
}
