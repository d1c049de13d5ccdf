//go:build unix

package e2e

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// BenchmarkGenHardest sets the search against the longest path among random boards.
func BenchmarkGenHardest(b *testing.B) {
	const boards = 6
	randomBoards := map[string]int{"rushhour": 10_000, "sokoban": 2000}
	for _, kind := range solver.Kinds() {
		b.Run(kind.Name, func(b *testing.B) {
			u := newUser(b, nowhere(b))
			search := u.measure("gen", kind.Name, "--hardest", "--count", strconv.Itoa(boards))
			moves := u.movesOfOutput()
			count := 500_000
			if kind.Rules != nil {
				count = randomBoards[kind.Name]
			}
			u.measure("gen", kind.Name, "--count", strconv.Itoa(count))
			report(b, figures{
				"least":       float64(slices.Min(moves)),
				"most":        float64(slices.Max(moves)),
				"by-chance":   float64(slices.Max(u.movesOfOutput())),
				"cpu-s/board": search.cpu / boards,
			})
		})
	}
}

// movesOfOutput solves the boards that the last measured command has printed.
func (u *user) movesOfOutput() []int {
	var moves []int
	for line := range strings.Lines(u.run("solve", "--json", measuredOutput).out.String()) {
		var result tasks.Result
		testbed.Must(u.t, json.Unmarshal([]byte(line), &result))
		moves = append(moves, result.Moves())
	}
	return moves
}

func BenchmarkGenPacks(b *testing.B) {
	for name, args := range map[string]string{
		"marble":  "gen marble --moves 5..44 --each --count 5 --unique --no-mirrors",
		"sokoban": "gen sokoban --moves 20..40 --count 100",
	} {
		b.Run(name, func(b *testing.B) {
			u := newUser(b, nowhere(b))
			medians(b, 3, func() figures { return figures{"s": u.measure(strings.Fields(args)...).wall} })
		})
	}
}

// BenchmarkGenOnWorkers compares the CPU time of a worker with those of Redis and the client.
func BenchmarkGenOnWorkers(b *testing.B) {
	r := newUser(b, nowhere(b)).startRig(1)
	defer r.stop()
	redisCPU := func() float64 { return r.infoNumber("CPU", "used_cpu_sys") + r.infoNumber("CPU", "used_cpu_user") }
	args := strings.Fields("gen marble --hardest --count 16")
	here := r.measure(args...)
	worker := startCPUMeter(r.workers[0].cmd.Process)
	redisBefore := redisCPU()
	client := r.measure(inBatch(args)...)
	report(b, figures{
		"cores/redis": worker.seconds() / (redisCPU() - redisBefore),
		"client-%":    100 * client.cpu / worker.seconds(),
		"x-local":     client.wall / here.wall,
	})
}
