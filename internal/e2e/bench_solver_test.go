//go:build unix

package e2e

import (
	"bytes"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/internal/reference"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
)

// A family is boards of one character, at the judge's largest size.
type family struct {
	name, kind string
	count      int
	shape      grid.Shape
	rework     func(*rand.Rand, *grid.Board) // optional
}

func families() []family {
	return []family{
		{"marble", "marble", 400_000, grid.Shape{Rows: 10, Cols: 10, Density: -1}, nil},
		{"pacman-open", "pacman", 200, grid.Shape{Rows: 50, Cols: 50, Density: -1}, nil},
		{"pacman-maze", "pacman", 400, grid.Shape{Rows: 49, Cols: 49, Density: -1, Maze: true}, nil},
		{"pacman-worst", "pacman", 12, grid.Shape{Rows: 50, Cols: 50}, hauntedWall},
		{"rectangle-open", "rectangle", 100, grid.Shape{Rows: 1000, Cols: 1000, Density: -1}, nil},
		{"rectangle-snake", "rectangle", 100, grid.Shape{Rows: 1000, Cols: 1000}, switchbacks},
	}
}

// hauntedWall lets the two reach nearly every pair of cells, but never merge.
func hauntedWall(random *rand.Rand, b *grid.Board) {
	b.Cells = bytes.Repeat([]byte("."), len(b.Cells))
	wall := (10+random.IntN(30))*b.Cols + 10 + random.IntN(30)
	b.Cells[0], b.Cells[1+random.IntN(5*b.Cols)], b.Cells[wall] = 'P', 'P', 'X'
	for _, away := range []int{2, -2, 2 * b.Cols, -2 * b.Cols} {
		b.Cells[wall+away] = 'G'
	}
}

// switchbacks makes the one way from top to bottom cross the grid in every lane.
func switchbacks(random *rand.Rand, b *grid.Board) {
	side := 1 + random.IntN(5)
	pitch := side + 1 + random.IntN(3)
	b.Cells = bytes.Repeat([]byte("0"), len(b.Cells))
	for lane := 1; lane*pitch+side <= b.Rows; lane++ {
		copy(b.Row(lane*pitch - 1)[lane%2*side:], bytes.Repeat([]byte("1"), b.Cols-side))
	}
	b.Params = []int{side, side, 1, 1, b.Rows - side + 1, 1}
}

// write puts the family in boards.txt.
func (f family) write(u *user) (puzzles []solver.Puzzle) {
	kind, err := solver.KindNamed(f.kind)
	testbed.Must(u.t, err)
	text, random := output.AppendCount(nil, kind, f.count), rand.New(rand.NewPCG(1, 1))
	for range f.count {
		board, err := kind.Generate(random, f.shape)
		if testbed.Must(u.t, err); f.rework != nil {
			f.rework(random, &board)
		}
		puzzles = append(puzzles, solver.Puzzle{Kind: kind, Board: board})
		text = output.AppendCase(text, puzzles[len(puzzles)-1])
	}
	u.write("boards.txt", string(text))
	return puzzles
}

// BenchmarkSolver holds a whole solve process, reading and writing included,
// against the reference solver's search alone.
func BenchmarkSolver(b *testing.B) {
	for _, f := range families() {
		b.Run(f.name, func(b *testing.B) {
			u := newUser(b, "")
			puzzles := f.write(u)
			plain := seconds(func() {
				for _, p := range puzzles {
					reference.Shortest(p)
				}
			})
			runtime.GC()
			medians(b, 5, func() figures {
				one := u.via("", "GOMAXPROCS=1").measure("solve", "--format", "judge", "boards.txt")
				two := u.via("", "GOMAXPROCS=2").measure("solve", "--format", "judge", "boards.txt")
				u.wrote(f.count)
				return figures{"µs/puzzle": 1e6 * one.cpu / float64(f.count), "x-reference": plain / one.cpu, "x-on-2-cores": one.wall / two.wall, "MiB": one.peakMiB}
			})
		})
	}
}

// BenchmarkCapacity finds what a job costs Redis and a worker, from submit to export.
func BenchmarkCapacity(b *testing.B) {
	for _, f := range families() {
		b.Run(f.name, func(b *testing.B) {
			u, jobs := newUser(b, ""), float64(f.count)
			f.write(u)
			medians(b, 3, func() (found figures) {
				u.fresh(1, func(u *user, redis *testbed.Redis, workers []*process) {
					redisIdle, workerIdle := cpuSeconds(redis.Process), cpuSeconds(workers[0].cmd.Process)
					u.measure("submit", "--wait", "--json", "boards.txt")
					inRedis, inWorker := cpuSeconds(redis.Process)-redisIdle, cpuSeconds(workers[0].cmd.Process)-workerIdle
					found = figures{
						"redis-µs/job": 1e6 * inRedis / jobs, "worker-µs/job": 1e6 * inWorker / jobs,
						"cores/redis": inWorker / inRedis, "bytes/job": keyBytes(b, redis) / jobs,
					}
				})
				return found
			})
		})
	}
}
