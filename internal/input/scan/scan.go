package input

import (
	"bytes"
	"errors"
	"io"
)

// maxLine is the most bytes in a line of text, and the farthest look ahead.
const maxLine = 128 << 10

// A scanner is a window on text in which every line end has become '\n'.
type scanner struct {
	src      io.Reader
	buf      []byte
	pos, end int // buf[pos:end] is unread
	lineNo   int // of the byte at pos
	afterCR  bool
	ended    bool
	err      error // why it ended, unless at the end of the file
}

// window returns the unread bytes: at least n, up to maxLine, unless the input
// ends first. It may move the bytes that an earlier call returned.
func (s *scanner) window(n int) []byte {
	if s.end-s.pos < n {
		s.fill(n)
	}
	return s.buf[s.pos:s.end]
}

func (s *scanner) fill(n int) {
	for s.end-s.pos < n && !s.ended {
		if s.pos >= min(maxLine, s.end-s.pos) {
			s.pos, s.end = 0, copy(s.buf, s.buf[s.pos:s.end])
		}
		read, err := s.src.Read(s.buf[s.end:])
		s.end += s.unifyLineEnds(s.buf[s.end : s.end+read])
		if s.ended = err != nil; !errors.Is(err, io.EOF) {
			s.err = err
		}
	}
}

// unifyLineEnds rewrites CR and CRLF as LF, in place, and returns the new length.
func (s *scanner) unifyLineEnds(text []byte) int {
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

// nextLine returns the rest of the line without its end, cut at maxLine bytes.
// It consumes nothing, and reports false at the end of the input.
func (s *scanner) nextLine() ([]byte, bool) {
	for seen := 0; ; {
		text := s.window(seen + 1)
		text = text[:min(len(text), maxLine)]
		if at := bytes.IndexByte(text[seen:], '\n'); at >= 0 {
			return text[:seen+at], true
		}
		if len(text) == seen || len(text) == maxLine {
			return text, len(text) > 0
		}
		seen = len(text)
	}
}

// dropLine consumes the rest of the line, however long, and its end.
func (s *scanner) dropLine() {
	for text := s.window(1); len(text) > 0; text = s.window(1) {
		if at := bytes.IndexByte(text, '\n'); at >= 0 {
			s.pos += at + 1
			s.lineNo++
			return
		}
		s.pos = s.end
	}
}
