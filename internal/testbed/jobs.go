package testbed

import (
	"iter"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// Puzzle makes a valid puzzle from rows that have spaces between them.
func Puzzle(t testing.TB, kind, rows string, params ...int) solver.Puzzle {
	t.Helper()
	p, err := solver.NewPuzzle(kind, strings.Fields(rows), params...)
	Must(t, err)
	return p
}

// Jobs returns the same random square boards for the same arguments. Mazes are for pacman.
func Jobs(t testing.TB, kindName string, side, count int) []tasks.Job {
	t.Helper()
	kind, err := solver.KindNamed(kindName)
	Must(t, err)
	random := rand.New(rand.NewPCG(uint64(side), uint64(count)))
	shape := grid.Shape{Rows: side, Cols: side, Density: -1, Maze: kindName == "pacman"}
	jobs := make([]tasks.Job, count)
	for i := range jobs {
		board, err := kind.Generate(random, shape)
		Must(t, err)
		jobs[i] = tasks.Job{Puzzle: solver.Puzzle{Kind: kind, Board: board}, File: "boards.txt", Line: i + 1}
	}
	return jobs
}

// Undisturbed returns the JSON Lines that a batch of the jobs must give.
func Undisturbed(t testing.TB, batch string, jobs []tasks.Job) string {
	t.Helper()
	var lines []byte
	for result, err := range chunk.SolveAll(t.Context(), producer.Jobs(jobs...), 0) {
		Must(t, err)
		result.ID.Batch = batch
		lines = result.AppendJSON(lines, false)
		lines = append(lines, '\n')
	}
	return string(lines)
}

// Lines returns results as JSON Lines, and the error that ended them.
func Lines(results iter.Seq2[tasks.Result, error]) (string, error) {
	var lines []byte
	for result, err := range results {
		if err != nil {
			return string(lines), err
		}
		lines = result.AppendJSON(lines, false)
		lines = append(lines, '\n')
	}
	return string(lines), nil
}

// SameLines fails the test at the first line that differs.
func SameLines(t testing.TB, got, want string) {
	t.Helper()
	if got == want {
		return
	}
	gotLines := append(strings.Split(got, "\n"), "(no more)")
	wantLines := append(strings.Split(want, "\n"), "(no more)")
	at := 0
	for gotLines[at] == wantLines[at] {
		at++
	}
	t.Fatalf("line %d:\ngot  %.300s\nwant %.300s", at+1, gotLines[at], wantLines[at])
}
