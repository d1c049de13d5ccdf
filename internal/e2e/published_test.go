//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/solver"
)

// TestPublishedCases takes a folder of KIND/PROBLEM-NAME.in, each with the judge's answer in a .out beside it.
func TestPublishedCases(t *testing.T) {
	folder := os.Getenv("PUZZLEQ_TEST_CASES")
	if folder == "" {
		t.Skip("PUZZLEQ_TEST_CASES names no folder of published cases")
	}
	u, _ := setUp(t)
	u.worker()
	u.worker()
	files, err := filepath.Glob(filepath.Join(folder, "*", "*.in"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases in %s: %v", folder, err)
	}
	for _, file := range files {
		problem, _, _ := strings.Cut(filepath.Base(file), "-")
		got := u.want(0, "submit", "--wait", "--problem", problem, file).out.String()
		published := readFile(t, strings.TrimSuffix(file, ".in")+".out")
		checkJudgeOutput(t, file, strings.Fields(got), strings.Fields(published))
	}
	t.Logf("checked %d files", len(files))
}

// checkJudgeOutput compares the words of two outputs for a file. A path may be any that wins and is as short.
func checkJudgeOutput(t *testing.T, file string, got, want []string) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: got %v, want %v", file, got, want)
	}
	puzzles := readPuzzles(t, file)
	number := 0 // It counts the cases, each of which has one answer and perhaps a path.
	for i := range want {
		if isAnswer(want[i]) {
			number++
			if got[i] != want[i] {
				t.Errorf("%s, case %d: got %s, want %s", file, number, got[i], want[i])
			}
			continue
		}
		won, err := puzzles[number-1].Replay(got[i], nil)
		if !won || len(got[i]) != len(want[i]) {
			t.Errorf("%s, case %d: the path %s is wrong: %v", file, number, got[i], err)
		}
	}
}

// isAnswer tells a judge's answer from the path that may follow it.
func isAnswer(word string) bool {
	_, err := strconv.Atoi(word)
	return err == nil || word == "IMPOSSIBLE"
}

func readPuzzles(t testing.TB, file string) []solver.Puzzle {
	t.Helper()
	var puzzles []solver.Puzzle
	for job, err := range input.Files([]string{file}, nil, input.Options{}) {
		testbed.Must(t, err)
		job.Puzzle.Cells = slices.Clone(job.Puzzle.Cells) // The reader reuses its memory.
		puzzles = append(puzzles, job.Puzzle)
	}
	return puzzles
}
