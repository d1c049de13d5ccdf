package input_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/tasks"
)

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestFolder(t *testing.T) {
	t.Parallel()
	folder := folderOf(t, map[string]string{
		"case10.in": marbleText, "case9.in": marbleText, "Case011.txt.gz": gzipped(marbleText),
		"more/1.json": pacmanJSON, "with-answers-inline.txt": marbleText,
		"case9.out": "1 1\n", "output2.txt": "2 3\n", "README.md": marbleText,
		".git/config": marbleText, "Makefile": "all:\n",
	})
	var warnings, got []string
	var read, size int64
	jobs, err := collect(input.Files([]string{folder}, nil, input.Options{
		Warn:     func(warning string) { warnings = append(warnings, warning) },
		Progress: func(r, s int64) { read, size = r, s },
	}))
	for _, job := range jobs {
		got = append(got, filepath.ToSlash(job.File[len(folder)+1:]))
	}
	want := []string{"case9.in", "case10.in", "Case011.txt.gz", "more/1.json", "with-answers-inline.txt"}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("error %v, files (-want +got):\n%s", err, diff)
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0], "passed over 5 files") {
		t.Errorf("got warnings %q, want one that counts 5 files", warnings)
	}
	if read != size || size == 0 {
		t.Errorf("progress ended at %d of %d", read, size)
	}
}

func TestPathsWithoutPuzzles(t *testing.T) {
	t.Parallel()
	good := folderOf(t, map[string]string{"1.in": marbleText})
	jobs, err := collect(input.Files([]string{good, filepath.Join(good, "absent")}, nil, input.Options{}))
	if len(jobs) > 0 || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing path: got %d jobs and %v, want the error first", len(jobs), err)
	}
	for _, files := range []map[string]string{{}, {"1.out": "3\n"}, {"1.in": marbleText, "2.in": ""}} {
		_, err := collect(input.Files([]string{good, folderOf(t, files)}, nil, input.Options{}))
		if !errors.Is(err, tasks.ErrInvalid) {
			t.Errorf("a folder of %q: got %v, want ErrInvalid", files, err)
		}
	}
}

func TestStdin(t *testing.T) {
	t.Parallel()
	for _, paths := range [][]string{nil, {"-"}} {
		jobs, err := collect(input.Files(paths, strings.NewReader("\n"+marbleText), input.Options{}))
		if err != nil || len(jobs) != 1 || jobs[0].File != "stdin" || jobs[0].Line != 2 {
			t.Errorf("paths %q: got %+v and %v, want one job at stdin:2", paths, jobs, err)
		}
	}
}

func TestSavedInputs(t *testing.T) {
	t.Parallel()
	folder := os.Getenv("PUZZLEQ_TEST_INPUTS")
	if folder == "" {
		t.Skip("PUZZLEQ_TEST_INPUTS does not name a folder of inputs with an expected.tsv")
	}
	table, err := os.ReadFile(filepath.Join(folder, "expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range strings.Split(strings.TrimRight(string(table), "\n"), "\n")[1:] {
		fields := strings.Split(row, "\t") // file, results, exit code, a word of the error
		t.Run(fields[0], func(t *testing.T) {
			t.Parallel()
			var got []string
			exit := "0"
			jobs := input.Files([]string{filepath.Join(folder, fields[0])}, nil, input.Options{})
			for result, err := range chunk.SolveAll(t.Context(), jobs, 1<<20) {
				if err != nil {
					t.Fatal(err)
				}
				outcome := string(result.Status)
				if result.Status.HasPath() {
					outcome = strconv.Itoa(result.Moves())
				}
				got = append(got, outcome)
				if result.Status != tasks.Invalid {
					continue
				}
				exit = "1"
				if !strings.Contains(strings.ToLower(result.Error), strings.ToLower(fields[3])) {
					t.Errorf("the error %q does not mention %q", result.Error, fields[3])
				}
			}
			if diff := cmp.Diff(fields[1:3], []string{strings.Join(got, " "), exit}); diff != "" {
				t.Errorf("results and exit code (-want +got):\n%s", diff)
			}
		})
	}
}
