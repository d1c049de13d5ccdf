package input

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/puzzleq/puzzleq/tasks"
)

// Files yields the puzzles in files and folders, in order. The path "-", or no
// path at all, is stdin, named "stdin". A missing path fails before any job.
func Files(paths []string, stdin io.Reader, opts Options) iter.Seq2[tasks.Job, error] {
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	return func(yield func(tasks.Job, error) bool) {
		s := newStream(opts, 0, yield)
		s.close(s.readPaths(paths, stdin))
	}
}

// A source is one path as it was given, and the files that it stands for.
type source struct {
	path       string
	files      []file
	passedOver []string
}

type file struct {
	path     string
	size     int64 // negative if unknown
	optional bool  // it is no error if it holds no puzzle
}

func (s *stream) readPaths(paths []string, stdin io.Reader) error {
	sources, known := make([]source, len(paths)), true
	for i, path := range paths {
		sources[i].path = path
		if err := sources[i].list(stdin); err != nil {
			return err
		}
		for _, f := range sources[i].files {
			s.size, known = s.size+f.size, known && f.size >= 0
		}
	}
	if !known {
		s.size = 0
	}
	for _, src := range sources {
		if err := s.readSource(src, stdin); err != nil || s.stopped {
			return err
		}
	}
	return nil
}

func (s *stream) readSource(src source, stdin io.Reader) error {
	before := s.jobs
	for _, f := range src.files {
		skipped := s.skipped
		err := s.readFile(f.path, stdin)
		if f.optional && (errors.Is(err, errNoPuzzle) || errors.Is(err, errNotText)) {
			s.skipped, src.passedOver = skipped, append(src.passedOver, f.path)
		} else if err != nil || s.stopped {
			return err
		}
	}
	if n := len(src.passedOver); n > 0 {
		const shown = 3
		names := strings.Join(src.passedOver[:min(n, shown)], ", ")
		if n > shown {
			names += ", ..."
		}
		s.Warn(fmt.Sprintf("%s: passed over %s that did not look like puzzle input: %s", src.path, plural(n, "file"), names))
	}
	if s.jobs == before {
		return fmt.Errorf("%s: %w", src.path, errNoPuzzle)
	}
	return nil
}

func (s *stream) readFile(path string, stdin io.Reader) error {
	if path == "-" {
		return s.read("stdin", stdin)
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }() // it was only read
	return s.read(path, f)
}

func (src *source) list(stdin io.Reader) error {
	if src.path == "-" {
		src.files = []file{{path: "-", size: cmp.Or(sizeOf(stdin), -1)}}
		return nil
	}
	info, err := os.Stat(src.path)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return src.listFolder(src.path)
	case info.Mode().IsRegular():
		src.files = []file{{path: src.path, size: info.Size()}}
	default:
		src.files = []file{{path: src.path, size: -1}}
	}
	return nil
}

// listFolder follows links to files but not to folders, which could loop.
func (src *source) listFolder(folder string) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return compareNatural(a.Name(), b.Name()) })
	for _, entry := range entries {
		path := strings.TrimSuffix(folder, string(filepath.Separator)) + string(filepath.Separator) + entry.Name()
		wanted, optional := judgeName(entry.Name())
		var info fs.FileInfo
		if wanted {
			if info, err = os.Stat(path); err != nil {
				return err
			}
		}
		switch {
		case wanted && entry.IsDir():
			if err := src.listFolder(path); err != nil {
				return err
			}
		case wanted && info.Mode().IsRegular():
			src.files = append(src.files, file{path, info.Size(), optional})
		default:
			src.passedOver = append(src.passedOver, path)
		}
	}
	return nil
}

// judgeName says whether to read a folder's entry, and if so whether it may
// turn out to hold no puzzle.
func judgeName(name string) (wanted, optional bool) {
	const (
		inputs = " .in .txt .json .jsonl .ndjson .csv .tsv "
		others = " .out .ans .a .sol .expected .md .rst .html .pdf .log .bak .swp .png .jpg .svg .zip .exe" +
			" .c .cc .cpp .h .go .java .js .kt .py .rs .sh .toml .yaml .yml "
		answers = " out output outputs ans answer answers expected result results solution solutions readme license notes "
	)
	among := func(list, word string) bool { return strings.Contains(list, " "+word+" ") }
	name = strings.TrimSuffix(strings.ToLower(name), ".gz")
	ext := filepath.Ext(name)
	words := strings.FieldsFunc(strings.TrimSuffix(name, ext), func(c rune) bool { return !unicode.IsLetter(c) })
	switch {
	case strings.HasPrefix(name, "."), strings.HasPrefix(name, "__"), strings.HasSuffix(name, "~"), among(others, ext):
		return false, false
	case ext == ".in":
		return true, false
	case len(words) > 0 && among(answers, words[len(words)-1]):
		return false, false
	}
	return true, !among(inputs, ext) || slices.ContainsFunc(words, func(word string) bool { return among(answers, word) })
}

// compareNatural orders names with their numbers by value, in any letter case.
func compareNatural(a, b string) int {
	a, b = strings.ToLower(a), strings.ToLower(b)
	number := func(s string) (digits, rest string) {
		rest = strings.TrimLeft(s, "0123456789")
		return strings.TrimLeft(s[:len(s)-len(rest)], "0"), rest
	}
	for a != "" && b != "" {
		x, y := a[:1], b[:1]
		if isDigit(a[0]) && isDigit(b[0]) {
			x, a = number(a)
			y, b = number(b)
		} else {
			a, b = a[1:], b[1:]
		}
		if order := cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(x, y)); order != 0 {
			return order
		}
	}
	return cmp.Compare(a, b)
}

// sizeOf returns the size of a reader that is a regular file, and otherwise 0.
func sizeOf(r io.Reader) int64 {
	if f, ok := r.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return 0
}
