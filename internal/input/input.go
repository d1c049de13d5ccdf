// Package input reads puzzles as people save them: judge format or JSON, in
// files, folders and streams. It knows a kind only by its grid.Kind.
//
// A malformed puzzle is a job with a Fault, so that results stay aligned with
// the input. An error means that the input is unreadable, and ends the stream.
// A job without a Fault has yet to pass Puzzle.Check. Its cells are valid only
// until the next job, since fresh memory would cost more than reading does.
package input

import (
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// Options adjust how input is read. The zero value is ready to use.
type Options struct {
	// Kind forces a kind; nil recognises it from the content.
	Kind *grid.Kind
	// MaxMoves, unless 0, outranks a puzzle's own max_moves. It may be tasks.NoLimit.
	MaxMoves int
	// Warn, if set, gets notes and warnings, one line each.
	Warn func(string)
	// Progress, if set, is told after each read how many raw bytes of all the
	// files are consumed. The size is 0 if it is unknown.
	Progress func(read, size int64)
	// MaxBytes, if positive, bounds the decompressed bytes of all the files.
	MaxBytes int64
}

// ErrTooLarge is input beyond Options.MaxBytes.
var ErrTooLarge = errors.New("the input is too large")

// A contentError is input that was read, and is of no use.
type contentError string

func (e contentError) Error() string { return string(e) }
func (contentError) Unwrap() error   { return tasks.ErrInvalid }

const (
	errNoPuzzle contentError = "no puzzle found"
	errNotText  contentError = "no puzzle found: this is not a text file"
)

// ErrResultsCSV is a file of results in CSV, given where puzzles were expected. It matches tasks.ErrInvalid too.
var ErrResultsCSV error = contentError("results in CSV cannot be read as puzzles")

// Read yields the puzzles in r, with name as their File.
func Read(name string, r io.Reader, opts Options) iter.Seq2[tasks.Job, error] {
	return func(yield func(tasks.Job, error) bool) {
		s := newStream(opts, sizeOf(r), yield)
		s.close(s.read(name, r))
	}
}

// A stream is what the files of one input share.
type stream struct {
	Options
	abc     *alphabet
	yield   func(tasks.Job, error) bool
	stopped bool // yield wants no more
	jobs    int

	buffer  []byte // each file's scanner uses it in turn
	scratch []byte // each board's cells in turn

	size, raw, decoded int64
	skipped            skips
}

// skips counts the lines that were part of no puzzle, and places the first.
type skips struct {
	count int
	file  string
	line  int
}

func newStream(opts Options, size int64, yield func(tasks.Job, error) bool) *stream {
	if opts.Warn == nil {
		opts.Warn = func(string) {}
	}
	return &stream{Options: opts, abc: newAlphabet(opts.Kind), yield: yield, size: size, buffer: make([]byte, 2*maxLine)}
}

// read yields the puzzles of one file.
func (s *stream) read(name string, raw io.Reader) error {
	text, err := Decode(readFunc(func(p []byte) (int, error) {
		n, err := raw.Read(p)
		if s.raw += int64(n); s.Progress != nil {
			s.Progress(s.raw, s.size)
		}
		return n, err
	}))
	if err == nil {
		r := reader{stream: s, name: name, before: s.jobs, scanner: scanner{src: s.bounded(text), buf: s.buffer, lineNo: 1}}
		err = r.run()
	}
	if err != nil && name != "" {
		return fmt.Errorf("%s: %w", name, err)
	}
	return err
}

func (s *stream) bounded(text io.Reader) io.Reader {
	if s.MaxBytes <= 0 {
		return text
	}
	return readFunc(func(p []byte) (int, error) {
		n, err := text.Read(p)
		if s.decoded += int64(n); s.decoded > s.MaxBytes {
			return 0, fmt.Errorf("%w: the limit is %d bytes", ErrTooLarge, s.MaxBytes)
		}
		return n, err
	})
}

// close ends the stream, with err if there is one.
func (s *stream) close(err error) {
	switch {
	case s.stopped:
	case err != nil:
		s.yield(tasks.Job{}, err)
	case s.skipped.count > 0:
		s.Warn(fmt.Sprintf("skipped %s of text outside the puzzles, starting at %s:%d",
			plural(s.skipped.count, "line"), s.skipped.file, s.skipped.line))
	}
}

type readFunc func([]byte) (int, error)

func (f readFunc) Read(p []byte) (int, error) { return f(p) }

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
