package input

import (
	"fmt"
	"io"
	"sync"

	"github.com/puzzleq/puzzleq/internal/input/scan"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// A stream is what the files of one input share.
type stream struct {
	opts Options
	testHooks
	catalog

	yield   func(tasks.Job, error) bool
	stopped bool // yield wants no more
	jobs    int
	skipped lineCount // the lines that were part of no puzzle
	noted   lineCount // the rows with a note, where no size line confirms that they are rows

	scratch []byte // each board's cells in turn

	size, rawBytes, decodedBytes int64
	bytesSinceJob                int
}

// A lineCount counts the lines that one warning is about, and places the first.
type lineCount struct {
	count int
	file  string
	line  int
}

func (c *lineCount) add(file string, line int) {
	isFirst := c.count == 0
	isEarlier := c.file == file && line < c.line
	if isFirst || isEarlier {
		c.file, c.line = file, line
	}
	c.count++
}

// spareBuffers are for scanners. A fresh one would cost more than reading and solving a small input does.
var spareBuffers = sync.Pool{New: func() any { return new([scan.BufferSize]byte) }}

func newStream(opts Options, yield func(tasks.Job, error) bool) *stream {
	s := &stream{opts: opts, yield: yield}
	if opts.hooks != nil {
		s.testHooks = *opts.hooks
	}
	kinds := append(solver.Kinds(), s.moreKinds...)
	s.catalog = newCatalog(kinds).forcing(opts.Kind)
	if s.noFormats {
		s.formats = nil
	}
	return s
}

// side returns a stream for a reading on the side, which gives its jobs to found and warns of nothing.
func (s *stream) side(kinds catalog, found func(tasks.Job) (more bool)) *stream {
	return &stream{
		testHooks: testHooks{tolerantOnly: s.tolerantOnly},
		catalog:   kinds,
		yield:     func(job tasks.Job, _ error) bool { return found(job) },
	}
}

// read yields the puzzles of one file.
func (s *stream) read(name string, raw io.Reader) error {
	pauses := &pauseWatcher{raw: raw}
	if sizeOf(raw) == 0 { // A regular file has no pauses, however slow its disk.
		raw = pauses
	}
	text, err := Decode(s.withProgress(raw))
	if err == nil {
		buffer := spareBuffers.Get().(*[scan.BufferSize]byte)
		r := newReader(s, name, scan.New(refusingBinary(s.withReserve(s.bounded(text))), buffer[:]))
		pauses.reader = r
		err = r.readFile()
		if !s.stopped { // Otherwise a read into it may be under way.
			spareBuffers.Put(buffer)
		}
	}
	if err != nil && name != "" {
		return fmt.Errorf("%s: %w", name, err)
	}
	return err
}

func (s *stream) withProgress(raw io.Reader) io.Reader {
	if s.opts.Progress == nil {
		return raw
	}
	return readFunc(func(p []byte) (int, error) {
		n, err := raw.Read(p)
		s.rawBytes += int64(n)
		s.opts.Progress(s.rawBytes, s.size)
		return n, err
	})
}

func (s *stream) bounded(text io.Reader) io.Reader {
	if s.opts.MaxBytes <= 0 {
		return text
	}
	return readFunc(func(p []byte) (int, error) {
		n, err := text.Read(p)
		s.decodedBytes += int64(n)
		if s.decodedBytes > s.opts.MaxBytes {
			return 0, fmt.Errorf("%w: the limit is %d bytes", ErrTooLarge, s.opts.MaxBytes)
		}
		return n, err
	})
}

func (s *stream) withReserve(text io.Reader) io.Reader {
	if s.opts.Reserve == nil {
		return text
	}
	return readFunc(func(p []byte) (int, error) {
		if err := s.opts.Reserve(s.bytesSinceJob); err != nil {
			return 0, err
		}
		n, err := text.Read(p)
		s.bytesSinceJob += n
		return n, err
	})
}

// close ends the stream, with err if there is one.
func (s *stream) close(err error) {
	switch {
	case s.stopped:
	case err != nil:
		s.yield(tasks.Job{}, err)
	default:
		s.warnOfLines()
	}
}

func (s *stream) warnOfLines() {
	if s.skipped.count > 0 {
		s.warnf("skipped %s of text outside the puzzles, starting at %s:%d",
			plural(s.skipped.count, "line"), s.skipped.file, s.skipped.line)
	}
	if s.noted.count > 0 {
		s.warnf("took %s for a row with a note after it, starting at %s:%d; a size line would confirm that",
			plural(s.noted.count, "line"), s.noted.file, s.noted.line)
	}
}

func (s *stream) warnf(format string, args ...any) {
	if s.opts.Warn != nil {
		s.opts.Warn(fmt.Sprintf(format, args...))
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
