package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/solver"
)

func checkFolderName(name string) error {
	if name == "" || name == "-" {
		return errors.New("it takes the name of a folder")
	}
	return nil
}

// checkNoTestSet fails if a folder has cases or answers, which a new set would replace or be mixed with.
func checkNoTestSet(folder string) error {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return writeError(folder, err)
	}
	for _, entry := range entries {
		if slices.Contains([]string{".in", ".out", ".ans"}, strings.ToLower(filepath.Ext(entry.Name()))) {
			return fmt.Errorf("%s may belong to an older test set; remove that set, or give --out another folder",
				filepath.Join(folder, entry.Name()))
		}
	}
	return nil
}

// writeTestSet writes the whole set or, if it fails, none of it.
func (w *genWriter) writeTestSet(ctx context.Context, jobs jobStream, folder string) error {
	perFile := output.CasesPerInput(w.opts.Kind)
	files := (w.opts.Total()-1)/perFile + 1
	set := &testSet{folder: folder, digits: max(len(strconv.Itoa(files)), 2)}
	stopTicking := w.startTicking()
	err := w.fill(ctx, set, jobs)
	stopTicking()
	if err != nil {
		return errors.Join(err, set.remove())
	}
	w.app.note(fmt.Sprintf("wrote %s.in to %s.out", set.path(1), set.path(files)))
	return nil
}

func (w *genWriter) fill(ctx context.Context, set *testSet, jobs jobStream) error {
	var cases []solver.Puzzle
	var answers []byte
	for result, err := range chunk.SolveAll(ctx, jobs, 0) {
		if err != nil {
			return err
		}
		number := result.ID.Number
		if result.Error != "" {
			return fmt.Errorf("cannot answer case %d: %s", number, result.Error)
		}
		if number == 1 {
			w.noteLostLimit(&result.Job)
		}
		cases = append(cases, chunk.Keep(result).Puzzle)
		answers = output.AppendAnswer(answers, result, w.opts.Problem)
		if len(cases) < output.CasesPerInput(w.opts.Kind) && number < w.opts.Total() {
			continue
		}
		if err := set.add(output.AppendInput(nil, cases...), answers); err != nil {
			return err
		}
		cases, answers = nil, nil
	}
	return nil
}

// A testSet is numbered pairs of files in a folder.
type testSet struct {
	folder  string
	digits  int // of each number, so that the names sort in order
	pairs   int
	created []string
}

// path returns that of a pair, without an extension.
func (s *testSet) path(number int) string {
	return filepath.Join(s.folder, fmt.Sprintf("%0*d", s.digits, number))
}

func (s *testSet) add(input, answers []byte) error {
	if err := os.MkdirAll(s.folder, 0o777); err != nil {
		return writeError(s.folder, err)
	}
	s.pairs++
	if err := s.create(s.path(s.pairs)+".in", input); err != nil {
		return err
	}
	return s.create(s.path(s.pairs)+".out", answers)
}

// create fails if the file exists.
func (s *testSet) create(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return writeError(path, err)
	}
	s.created = append(s.created, path)
	_, err = file.Write(content)
	return errors.Join(writeError(path, err), writeError(path, file.Close()))
}

func (s *testSet) remove() error {
	var errs []error
	for _, path := range s.created {
		errs = append(errs, os.Remove(path))
	}
	return errors.Join(errs...)
}
