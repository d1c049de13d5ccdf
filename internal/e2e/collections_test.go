//go:build unix

package e2e

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

var wholeBudget = flag.Bool("collections.whole-budget", false, "give each level of a collection the default budget")

// collection returns the path of a published collection, and skips the test if there is no folder of those.
func collection(t testing.TB, name string) string {
	t.Helper()
	folder := os.Getenv("PUZZLEQ_TEST_COLLECTIONS")
	if folder == "" {
		t.Skip("PUZZLEQ_TEST_COLLECTIONS names no folder of published collections")
	}
	return filepath.Join(folder, name)
}

// TestCollections takes each file with another that has a line for each puzzle, which starts with its fewest moves.
func TestCollections(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		file, moves string
		mayFail     int // how many may spend the default budget
		mayFailSoon int // how many may spend the small one that keeps the test quick
	}{
		{file: "rush.txt", moves: "rush.txt"},
		{file: "boxoban-hard.txt", moves: "boxoban-hard.moves"},
		{file: "boxoban-test.txt", moves: "boxoban-test.moves"},
		{file: "microban.xsb", moves: "microban.moves", mayFail: 5, mayFailSoon: 20},
	} {
		t.Run(test.file, func(t *testing.T) {
			file := collection(t, test.file)
			u, _ := setUp(t)
			u.worker()
			u.worker()
			args := []string{"submit", "--batch", "b", file}
			if test.mayFail > 0 && !*wholeBudget {
				args = append(args, "--max-states", "200000")
				test.mayFail = test.mayFailSoon
			}
			u.want(0, args...)
			results := u.start("results", "b", "--wait", "--json")
			<-results.exited // This may take minutes, so only the timeout of go test bounds it.
			failed := checkCollection(t, file, results.out.String(), readFile(t, collection(t, test.moves)))
			t.Logf("these spent their budget: %q", failed)
			if len(failed) > test.mayFail {
				t.Errorf("want at most %d of those", test.mayFail)
			}
		})
	}
}

// checkCollection replays each path and compares its length, where that is known. It returns the jobs that failed.
func checkCollection(t *testing.T, file, results, moves string) (failed []string) {
	t.Helper()
	puzzles := readPuzzles(t, file)
	got := strings.Split(strings.TrimSpace(results), "\n")
	want := strings.Split(strings.TrimSpace(moves), "\n")
	if len(got) != len(want) || len(puzzles) != len(want) {
		t.Fatalf("got %d results of %d puzzles, want %d", len(got), len(puzzles), len(want))
	}
	for i, line := range got {
		var r tasks.Result
		testbed.Must(t, json.Unmarshal([]byte(line), &r))
		if r.Status == tasks.Failed && strings.Contains(r.Error, "spent its budget") {
			failed = append(failed, r.Name)
			continue
		}
		if won, err := puzzles[i].Replay(r.Path, nil); !won || r.Status != tasks.Solved {
			t.Errorf("%s does not win: %v", line, err)
		}
		if fewest, err := strconv.Atoi(strings.Fields(want[i])[0]); err == nil && r.Moves() != fewest {
			t.Errorf("got %s, want %d moves", line, fewest)
		}
	}
	return failed
}
