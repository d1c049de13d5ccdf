package puzzlefile_test

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzleq/puzzleq/puzzlefile"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// cellsOf reads all the jobs first, and then returns the cells of each.
func cellsOf(jobs iter.Seq2[tasks.Job, error]) ([]string, error) {
	var kept []tasks.Job
	for job, err := range jobs {
		if err != nil {
			return nil, err
		}
		kept = append(kept, job)
	}
	var cells []string
	for _, job := range kept {
		cells = append(cells, string(job.Puzzle.Cells))
	}
	return cells, nil
}

func expectCells(t *testing.T, jobs iter.Seq2[tasks.Job, error], want ...string) {
	t.Helper()
	got, err := cellsOf(jobs)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestJobsCanBeKept(t *testing.T) {
	text := strings.NewReader("1 3\nP.P\n1 3\nRBO\n" + `{"grid":"PP."}`)
	expectCells(t, puzzlefile.Read("f", text, puzzlefile.Options{}), "P.P", "RBO", "PP.")
}

func TestReadPath(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{"9.in": "1 3\nP.P\n", "10.in": "1 3\nRBO\n", "9.out": "1\n"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var warnings []string
	opts := puzzlefile.Options{Warn: func(warning string) { warnings = append(warnings, warning) }}
	expectCells(t, puzzlefile.ReadPath(folder, opts), "P.P", "RBO")
	if len(warnings) != 1 || !strings.Contains(warnings[0], "9.out") {
		t.Errorf("got the warnings %q, want one that names 9.out", warnings)
	}
}

func TestErrors(t *testing.T) {
	for _, path := range []string{"absent.txt", "-"} {
		if _, err := cellsOf(puzzlefile.ReadPath(path, puzzlefile.Options{})); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: got %v, want ErrNotExist", path, err)
		}
	}
	_, err := cellsOf(puzzlefile.Read("f", strings.NewReader("Hello.\n"), puzzlefile.Options{}))
	if !errors.Is(err, tasks.ErrInvalid) {
		t.Errorf("text without a puzzle: got %v, want ErrInvalid", err)
	}
}

func TestAKindWithItsOwnFormat(t *testing.T) {
	word := &grid.Kind{Name: "word", MaxSide: 9}
	word.ReadText = func(text grid.Text) grid.Reading {
		line, _ := text.Line(0)
		return grid.Reading{Lines: 1, Board: grid.Board{Rows: 1, Cols: len(line), Cells: []byte(line)}}
	}
	text := strings.NewReader(" a, B\n\n4 7\n")
	expectCells(t, puzzlefile.Read("f", text, puzzlefile.Options{Kind: word}), " a, B", "4 7")
}
