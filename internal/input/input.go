package input

import (
	"errors"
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
	// Strict gives a fault to each board that its kind's judge could not send.
	Strict bool
	// Warn, if set, gets notes and warnings, one line each.
	Warn func(string)
	// Progress, if set, is told after each read how many raw bytes of all the
	// files are consumed. The size is 0 if it is unknown.
	Progress func(read, size int64)
	// MaxBytes, if positive, bounds the decompressed bytes of all the files.
	MaxBytes int64
	// Reserve, if set, is told before each read how many bytes of text have come since the last job. The reader's
	// memory goes by the most that has been, and lasts until its end. Reserve may wait, and its error ends the input.
	Reserve func(bytes int) error

	hooks *testHooks
}

// testHooks let tests read the same text in other configurations.
type testHooks struct {
	moreKinds    []*grid.Kind      // as if they were in the solver's list
	noFormats    bool              // as if no kind had a format of its own
	tolerantOnly bool              // the strict reader of judge text is not used
	trace        func(rule string) // is told of each rule that decides something
}

// ErrTooLarge is input beyond Options.MaxBytes.
var ErrTooLarge = errors.New("the input is too large")

// ErrResultsCSV is a file of results in CSV, given where puzzles were expected. It matches tasks.ErrInvalid too.
var ErrResultsCSV error = contentError("results in CSV cannot be read as puzzles")

const (
	errNoPuzzle contentError = "no puzzle found"
	errNotText  contentError = "no puzzle found: this is not a text file"
)

// A contentError is input that was read, and is of no use.
type contentError string

func (e contentError) Error() string { return string(e) }
func (contentError) Unwrap() error   { return tasks.ErrInvalid }

// Read yields the puzzles in r, with name as their File.
func Read(name string, r io.Reader, opts Options) iter.Seq2[tasks.Job, error] {
	return func(yield func(tasks.Job, error) bool) {
		s := newStream(opts, yield)
		s.size = sizeOf(r)
		err := s.read(name, r)
		s.close(err)
	}
}
