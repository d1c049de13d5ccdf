// Package output writes results as text, JSON Lines, CSV or a judge's answers.
package output

import (
	"fmt"
	"io"
	"strings"

	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// A Format is a way to write results.
type Format string

// The formats.
const (
	Text  Format = "text"
	JSONL Format = "jsonl"
	CSV   Format = "csv"
	Judge Format = "judge"
)

// ParseFormat reads a format's name, taking "json" for JSONL. It fails with
// tasks.ErrInvalid.
func ParseFormat(name string) (Format, error) {
	format := Format(strings.ToLower(name))
	switch format {
	case Text, JSONL, CSV, Judge:
		return format, nil
	case "json":
		return JSONL, nil
	}
	return "", fmt.Errorf("%w format %.40q: the formats are text, jsonl, csv and judge", tasks.ErrInvalid, name)
}

// Options say how a Writer writes. The zero value is plain text.
type Options struct {
	Format  Format
	Problem *grid.Problem // whose answers Judge gives; a kind that lacks it uses its first
	Puzzles bool          // add the puzzles; Judge then writes them in place of answers
	Paths   bool          // give CSV the column of path counts, as a first result with CountPaths also does

	// These are for Text on a terminal.
	Color      bool
	ShortPaths bool // leave out the middle of a long path
}

const bufferSize = 64 << 10

// A Writer streams results through a buffer. After a failed write, every call
// returns that error.
type Writer struct {
	w     io.Writer
	opts  Options
	buf   []byte
	table table
	err   error

	owesHeader bool // that of CSV, which waits for the first result or flush
}

// NewWriter returns a Writer that writes nothing until it is full or flushed.
func NewWriter(w io.Writer, opts Options) *Writer {
	return &Writer{w: w, opts: opts, owesHeader: opts.Format == CSV}
}

// Write adds a result, and keeps no reference to it.
func (w *Writer) Write(r *tasks.Result) error {
	if w.err != nil {
		return w.err
	}
	format := w.opts.Format
	switch {
	case format == JSONL:
		w.buf = r.AppendJSON(w.buf, w.opts.Puzzles)
		w.buf = append(w.buf, '\n')
	case format == CSV:
		w.addHeader(r.CountPaths)
		w.buf = appendCSV(w.buf, r, &w.opts)
	case format == Judge && w.opts.Puzzles:
		w.buf = AppendInput(w.buf, r.Puzzle)
	case format == Judge:
		w.buf = AppendAnswer(w.buf, r, w.opts.Problem)
	default:
		w.table.add(r, w.opts)
	}
	if len(w.buf)+w.table.size >= bufferSize {
		return w.Flush()
	}
	return nil
}

// addHeader fixes the columns of CSV, unless that has been done.
func (w *Writer) addHeader(countsPaths bool) {
	if !w.owesHeader {
		return
	}
	w.owesHeader = false
	w.opts.Paths = w.opts.Paths || countsPaths
	w.buf = appendCSVHeader(w.buf, &w.opts)
}

// Flush writes all that is buffered. It may be called often, but before the first result it fixes the columns of CSV.
func (w *Writer) Flush() error {
	w.addHeader(false)
	w.buf = w.table.drain(w.buf, w.opts.Color)
	if w.err == nil && len(w.buf) > 0 {
		_, w.err = w.w.Write(w.buf)
	}
	w.buf = w.buf[:0]
	return w.err
}
