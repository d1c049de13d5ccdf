// Package scan is a window on a stream of text, in which every line end has become '\n'. It reads no further than
// its caller asks to see.
package scan

import (
	"bytes"
	"errors"
	"io"
)

const (
	// MaxLine is the most bytes in a line, and the farthest that a Scanner looks ahead.
	MaxLine = 128 << 10
	// BufferSize is the length of the buffer that a Scanner needs.
	BufferSize = 2 * MaxLine
)

// ErrTooFar ends a fork that has come to the limit of the look-ahead.
var ErrTooFar = errors.New("looked too far ahead")

// A Scanner has a position in a text. The bytes that a method returns are valid until the next call that may read.
type Scanner struct {
	src      io.Reader
	buf      []byte
	pos, end int // buf[pos:end] is unread
	line     int // of the byte at pos
	afterCR  bool
	ended    bool
	err      error // why it ended, unless at the end of the text
	cutShort bool  // the caller has asked for bytes beyond a failed read
}

// New returns a Scanner of src that works in buf, whose length is BufferSize.
func New(src io.Reader, buf []byte) *Scanner {
	return &Scanner{src: src, buf: buf, line: 1}
}

// OfText returns a Scanner of a text in memory. The bytes that its methods return stay valid.
func OfText(text []byte) *Scanner {
	s := &Scanner{buf: text, line: 1, ended: true}
	if bytes.IndexByte(text, '\r') >= 0 {
		s.buf = bytes.Clone(text)
	}
	s.end = s.unifyLineEnds(s.buf)
	return s
}

// Fork returns a Scanner that works in buf and starts at s's position, which it does not move.
func (s *Scanner) Fork(buf []byte) *Scanner {
	return &Scanner{src: &lookAhead{scanner: s}, buf: buf, line: s.line}
}

// ForkShort is like Fork, for a text that ends after n bytes.
func (s *Scanner) ForkShort(buf []byte, n int) *Scanner {
	return &Scanner{src: io.LimitReader(&lookAhead{scanner: s}, int64(n)), buf: buf, line: s.line}
}

// Line returns the number of the line at the position, counted from 1.
func (s *Scanner) Line() int { return s.line }

// Err returns the error of a failed read, if there has been one.
func (s *Scanner) Err() error { return s.err }

// CutShort reports whether the caller has asked for bytes that a failed read kept from it. Whatever it has made of the
// text since then may be wrong.
func (s *Scanner) CutShort() bool { return s.cutShort }

// Buffered returns the unread bytes that have arrived. It never waits.
func (s *Scanner) Buffered() []byte { return s.buf[s.pos:s.end] }

// Window returns the unread bytes, after waiting for n of them or for the end of the text. n is at most MaxLine.
func (s *Scanner) Window(n int) []byte {
	if s.end-s.pos < n {
		s.fill(n)
	}
	return s.buf[s.pos:s.end]
}

// WindowUntil returns up to limit unread bytes, after waiting until they are enough, or reach the limit, or the text
// ends. The limit is at most MaxLine.
func (s *Scanner) WindowUntil(limit int, enough func([]byte) bool) []byte {
	for want := 1; ; {
		text := s.Window(want)
		text = text[:min(len(text), limit)]
		if len(text) < want || len(text) == limit || enough(text) {
			return text
		}
		want = len(text) + 1
	}
}

// Advance consumes n bytes within a line.
func (s *Scanner) Advance(n int) { s.pos += n }

// AdvanceLines consumes n bytes that hold the given number of line ends.
func (s *Scanner) AdvanceLines(n, lines int) {
	s.pos += n
	s.line += lines
}

// PeekLine returns the line that starts offset bytes after the position, without its end. It cuts the line off
// MaxLine bytes after the position, and reports false if there is no line.
func (s *Scanner) PeekLine(offset int) ([]byte, bool) {
	for seen := offset; seen < MaxLine; {
		text := s.Window(seen + 1)
		text = text[:min(len(text), MaxLine)]
		if len(text) <= offset {
			break
		}
		if at := bytes.IndexByte(text[seen:], '\n'); at >= 0 {
			return text[offset : seen+at], true
		}
		if len(text) == seen || len(text) == MaxLine {
			return text[offset:], true
		}
		seen = len(text)
	}
	return nil, false
}

// SkipLine consumes the rest of the line, however long, and its end.
func (s *Scanner) SkipLine() {
	for text := s.Window(1); len(text) > 0; text = s.Window(1) {
		if at := bytes.IndexByte(text, '\n'); at >= 0 {
			s.AdvanceLines(at+1, 1)
			return
		}
		s.pos = s.end
	}
}

func (s *Scanner) fill(n int) {
	for s.end-s.pos < n && !s.ended {
		// The unread bytes move to the front only once that frees as much as it copies.
		if s.pos >= min(MaxLine, s.end-s.pos) {
			s.end = copy(s.buf, s.buf[s.pos:s.end])
			s.pos = 0
		}
		read, err := s.src.Read(s.buf[s.end:])
		s.end += s.unifyLineEnds(s.buf[s.end : s.end+read])
		s.ended = err != nil
		if !errors.Is(err, io.EOF) {
			s.err = err
		}
	}
	if s.end-s.pos < n && s.err != nil {
		s.cutShort = true
	}
}

// unifyLineEnds rewrites CR and CRLF as LF, in place, and returns the new length.
func (s *Scanner) unifyLineEnds(text []byte) int {
	if !s.afterCR && bytes.IndexByte(text, '\r') < 0 {
		return len(text)
	}
	n, afterCR := 0, s.afterCR
	for _, c := range text {
		if c == '\r' {
			text[n] = '\n'
			n++
		} else if c != '\n' || !afterCR {
			text[n] = c
			n++
		}
		afterCR = c == '\r'
	}
	s.afterCR = afterCR
	return n
}

// A lookAhead reads a Scanner's unread bytes without consuming them.
type lookAhead struct {
	scanner *Scanner
	offset  int
}

func (l *lookAhead) Read(p []byte) (int, error) {
	const step = 4 << 10 // Most forks read only a few lines, so little is copied at a time.
	if l.offset == MaxLine {
		return 0, ErrTooFar
	}
	text := l.scanner.Window(l.offset + 1)
	if len(text) == l.offset {
		return 0, io.EOF
	}
	n := copy(p, text[l.offset:min(len(text), l.offset+step, MaxLine)])
	l.offset += n
	return n, nil
}
