package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"

	"github.com/puzzleq/puzzleq/tasks"
)

const (
	stdinPath   = "-"
	unknownSize = -1
)

// Files yields the puzzles in files and folders, in order. The path "-", or no path at all, is stdin, named "stdin".
// A missing path fails before any job.
func Files(paths []string, stdin io.Reader, opts Options) iter.Seq2[tasks.Job, error] {
	if len(paths) == 0 {
		paths = []string{stdinPath}
	}
	return func(yield func(tasks.Job, error) bool) {
		s := newStream(opts, yield)
		err := s.readPaths(paths, stdin)
		s.close(err)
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
	size     int64 // or unknownSize
	optional bool  // it is no error if it holds no puzzle
}

func (s *stream) readPaths(paths []string, stdin io.Reader) error {
	sources := make([]source, len(paths))
	for i, path := range paths {
		sources[i].path = path
		if err := sources[i].list(stdin); err != nil {
			return err
		}
	}
	s.size = totalSize(sources)
	for _, src := range sources {
		if err := s.readSource(src, stdin); err != nil || s.stopped {
			return err
		}
	}
	return nil
}

// totalSize returns the bytes in all the files, or 0 if that is unknown.
func totalSize(sources []source) int64 {
	var total int64
	for _, src := range sources {
		for _, f := range src.files {
			if f.size == unknownSize {
				return 0
			}
			total += f.size
		}
	}
	return total
}

func (s *stream) readSource(src source, stdin io.Reader) error {
	jobsBefore := s.jobs
	for _, f := range src.files {
		skippedBefore := s.skipped
		err := s.readPath(f.path, stdin)
		hasNoPuzzle := errors.Is(err, errNoPuzzle) || errors.Is(err, errNotText)
		if f.optional && hasNoPuzzle {
			s.skipped = skippedBefore
			src.passedOver = append(src.passedOver, f.path)
		} else if err != nil || s.stopped {
			return err
		}
	}
	s.warnPassedOver(src)
	if s.jobs == jobsBefore {
		return fmt.Errorf("%s: %w", src.path, errNoPuzzle)
	}
	return nil
}

func (s *stream) warnPassedOver(src source) {
	const shown = 3
	n := len(src.passedOver)
	if n == 0 {
		return
	}
	names := strings.Join(src.passedOver[:min(n, shown)], ", ")
	if n > shown {
		names += ", ..."
	}
	s.warnf("%s: passed over %s that did not look like puzzle input: %s", src.path, plural(n, "file"), names)
}

func (s *stream) readPath(path string, stdin io.Reader) error {
	if path == stdinPath {
		return s.read("stdin", stdin)
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	return s.read(path, f)
}

// list finds the source's files.
func (src *source) list(stdin io.Reader) error {
	only := file{path: src.path, size: unknownSize}
	if src.path == stdinPath {
		if size := sizeOf(stdin); size > 0 {
			only.size = size
		}
		src.files = []file{only}
		return nil
	}
	info, err := os.Stat(src.path)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return src.listFolder(src.path)
	}
	if info.Mode().IsRegular() {
		only.size = info.Size()
	}
	src.files = []file{only}
	return nil
}

// sizeOf returns the size of a reader that is a regular file or bytes in memory, and otherwise 0.
func sizeOf(r io.Reader) int64 {
	if inMemory, ok := r.(*bytes.Reader); ok {
		return int64(inMemory.Len())
	}
	f, ok := r.(*os.File)
	if !ok {
		return 0
	}
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return 0
	}
	return info.Size()
}
