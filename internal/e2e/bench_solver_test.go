//go:build unix

package e2e

import (
	"runtime"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/reference"
)

// BenchmarkSolver compares a whole solve process, reading and writing included, with the reference's search alone.
func BenchmarkSolver(b *testing.B) {
	for _, f := range families {
		b.Run(f.name, func(b *testing.B) {
			u := newUser(b, nowhere(b))
			puzzles := f.write(u)
			baseline := seconds(func() {
				for _, p := range puzzles {
					reference.Shortest(p)
				}
			})
			runtime.GC()
			medians(b, 5, func() figures {
				oneCore := u.with("GOMAXPROCS=1").measure("solve", "--format", "judge", "boards.txt")
				twoCores := u.with("GOMAXPROCS=2").measure("solve", "--format", "judge", "boards.txt")
				u.wrote(f.count)
				return figures{
					"µs/puzzle":    1e6 * oneCore.cpu / float64(f.count),
					"x-reference":  baseline / oneCore.cpu,
					"x-on-2-cores": oneCore.wall / twoCores.wall,
					"MiB":          oneCore.peakMiB,
				}
			})
		})
	}
}

// BenchmarkCapacity finds what a job costs Redis and a worker, from submit to export, and how that compares with solve.
func BenchmarkCapacity(b *testing.B) {
	for _, f := range []family{
		marbleRandom,
		pacmanLight,
		pacmanOpen.withCount(5000),
		pacmanMaze.withCount(3000),
		pacmanWorst.withCount(40),
		rectangleOpen,
		rectangleSnake,
	} {
		b.Run(f.name, func(b *testing.B) {
			u := newUser(b, nowhere(b))
			f.write(u)
			medians(b, 3, func() figures { return capacity(u, float64(f.count)) })
		})
	}
	b.Run("marble-no-keys", func(b *testing.B) {
		u := newUser(b, nowhere(b))
		u.noKeys = true
		marbleRandom.write(u)
		medians(b, 3, func() figures { return capacity(u, float64(marbleRandom.count)) })
	})
}

func capacity(u *user, jobs float64) figures {
	solve := u.measure("solve", "--json", "boards.txt")
	r := u.startRig(1)
	defer r.stop()
	redisCPU := startCPUMeter(r.redis.Process)
	workerCPU := startCPUMeter(r.workers[0].cmd.Process)
	submit := r.measure("submit", "--wait", "--json", "boards.txt")
	inRedis := redisCPU.seconds()
	inWorker := workerCPU.seconds()
	return figures{
		"redis-µs/job":    1e6 * inRedis / jobs,
		"worker-µs/job":   1e6 * inWorker / jobs,
		"producer-µs/job": 1e6 * submit.cpu / jobs,
		"jobs/s":          jobs / submit.wall,
		"x-solve":         submit.wall / solve.wall,
		"cores/redis":     inWorker / inRedis,
		"bytes/job":       r.keyBytes() / jobs,
	}
}

// BenchmarkCollections takes published sets, several times over, through solve and through the queue.
func BenchmarkCollections(b *testing.B) {
	const times = 3
	for _, name := range []string{"boxoban-hard.txt", "boxoban-test.txt", "rush.txt"} {
		b.Run(name, func(b *testing.B) {
			u := newUser(b, nowhere(b))
			file := u.write("boards.txt", strings.Repeat(readFile(b, collection(b, name)), times))
			jobs := float64(len(readPuzzles(b, file)))
			medians(b, 3, func() figures {
				found := capacity(u, jobs)
				found["jobs/s-on-1-core"] = jobs / u.with("GOMAXPROCS=1").measure("solve", "--json", file).cpu
				return found
			})
		})
	}
}
