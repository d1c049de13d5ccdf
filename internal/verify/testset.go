package verify

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/puzzleq/puzzleq/internal/input"
)

// A TestSet is the files of a judge's tests.
type TestSet struct {
	Tests   []Test
	Orphans []string // files of answers that have no input
}

// A Test is one file of input and the file of its answers, which is "" if there is none.
type Test struct{ Input, Answers string }

// ListTestSet pairs each NAME.in in one folder or below it with NAME.out, or else NAME.ans, in another.
// The folders may be the same.
func ListTestSet(inputFolder, answerFolder string) (TestSet, error) {
	inputs, err := filesByName(inputFolder, ".in")
	if err != nil {
		return TestSet{}, err
	}
	if len(inputs) == 0 {
		return TestSet{}, fmt.Errorf("%s has no file named NAME.in", inputFolder)
	}
	answers, err := filesByName(answerFolder, ".out", ".ans")
	if err != nil {
		return TestSet{}, err
	}
	var set TestSet
	for name, file := range inputs {
		set.Tests = append(set.Tests, Test{Input: file, Answers: answers[name]})
		delete(answers, name)
	}
	for _, file := range answers {
		set.Orphans = append(set.Orphans, file)
	}
	slices.SortFunc(set.Tests, func(a, b Test) int { return compareNames(a.Input, b.Input) })
	slices.SortFunc(set.Orphans, compareNames)
	return set, nil
}

func compareNames(a, b string) int { return cmp.Or(input.CompareNatural(a, b), strings.Compare(a, b)) }

// filesByName maps NAME to the file NAME.EXT, for the first of the extensions that there is one with.
func filesByName(folder string, extensions ...string) (map[string]string, error) {
	files := map[string]string{}
	rank := func(file string) int { return slices.Index(extensions, strings.ToLower(path.Ext(file))) }
	err := fs.WalkDir(os.DirFS(folder), ".", func(file string, entry fs.DirEntry, err error) error {
		isHidden := err == nil && file != "." && strings.HasPrefix(entry.Name(), ".")
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", folder, err)
		case isHidden && entry.IsDir():
			return fs.SkipDir
		case isHidden || entry.IsDir() || rank(file) < 0:
			return nil
		}
		name := strings.TrimSuffix(file, path.Ext(file))
		if other, ok := files[name]; !ok || rank(file) < rank(other) {
			files[name] = filepath.Join(folder, file)
		}
		return nil
	})
	return files, err
}
