// Package loosejson reads JSON as people save it: a value a line, values over many lines, or arrays of them, with
// trailing commas, odd spaces and comment lines. A broken value costs only itself.
//
// A Reader is the tolerant half. It cuts the text into records by brackets alone. Parse is the strict half, which
// makes a Value of a record's text.
package loosejson

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/puzzleq/puzzleq/internal/input/scan"
)

// sniffLen is the most bytes that are looked at to tell whether a text opens as JSON.
const sniffLen = 512

// Options adjust a Reader.
type Options struct {
	// MaxBytes bounds a record, without the space between its tokens.
	MaxBytes int
	// MaxString bounds a run of bytes in a string without an escape, such as one line of it.
	MaxString int
	// MaxDepth bounds the nesting of a record.
	MaxDepth int

	// AnyValue makes records of numbers, strings and the elements of any array too. Without it, only objects and
	// arrays that open with one are JSON, and the rest is stray text.
	AnyValue bool
	// AnyIndent lets a record go on over a line that opens an object, however that is indented. Without it, such a
	// line starts the next record unless it is indented further than this one, which was then cut short.
	AnyIndent bool
}

// A Record is the text of one value, which may yet prove not to be JSON, or else stray text up to a line's end.
// It is valid until the Reader goes on.
type Record struct {
	Text    []byte // a value's text has no space between its tokens, and no trailing commas
	Line    int    // where it starts
	Fault   string // why Text is incomplete, if it is
	Stray   bool   // it is not a value
	First   bool   // nothing came before it in this call of Read
	InArray bool
}

// An UnclosedError is an array that is still open at the end of the text.
type UnclosedError struct{ Line int }

func (e *UnclosedError) Error() string {
	return fmt.Sprintf("the JSON array that starts on line %d is never closed", e.Line)
}

// A Reader reads records at a Scanner's position. Between calls, the caller may read lines from the Scanner itself.
type Reader struct {
	opts    Options
	scanner *scan.Scanner
	record  Record
	text    []byte // of the record being framed
}

// NewReader returns a Reader of s.
func NewReader(s *scan.Scanner, opts Options) *Reader {
	return &Reader{opts: opts, scanner: s}
}

// Read yields the records up to the next line end that is outside any value or array, until yield returns false.
// Each element of an outermost array is a record. The only error is an *UnclosedError.
func (r *Reader) Read(yield func(*Record) bool) error {
	s := r.scanner
	arrayLine := 0 // where the open array starts, if one is open
	indent := r.skipSpace()
	for first := true; len(s.Window(1)) > 0; first = false {
		inArray := arrayLine > 0
		switch c := s.Buffered()[0]; {
		case c == '\n':
			s.SkipLine()
			if !inArray {
				return nil
			}
			indent = r.skipSpace()
		case c == ',', c == '>': // A '>' marks a quoted line, as in a mail.
			s.Advance(1)
		case c == ']' && inArray:
			s.Advance(1)
			arrayLine = 0
		case c == '[' && !inArray && r.opensArray():
			s.Advance(1)
			arrayLine = s.Line()
		case r.opensValue(c, inArray):
			r.record = Record{Line: s.Line(), First: first, InArray: inArray}
			r.frame(indent)
			if !yield(&r.record) {
				return nil
			}
		default:
			text, _ := s.PeekLine(0)
			r.record = Record{Text: text, Line: s.Line(), Stray: true, First: first, InArray: inArray}
			more := yield(&r.record)
			s.SkipLine()
			if !more || !inArray {
				return nil
			}
		}
		r.skipSpace()
	}
	if arrayLine > 0 && s.Err() == nil {
		return &UnclosedError{Line: arrayLine}
	}
	return nil
}

// ReadLine reads the rest of the line as one record, for JSON Lines in which each line must count once, whatever
// it holds.
func (r *Reader) ReadLine() *Record {
	s := r.scanner
	r.skipSpace()
	r.record = Record{Line: s.Line(), First: true}
	r.frame(oneLine)
	r.skipSpace()
	if rest, _ := s.PeekLine(0); len(bytes.Trim(rest, ", \t")) > 0 {
		r.fail("the line has more text after its value")
	}
	s.SkipLine()
	return &r.record
}

func (r *Reader) opensArray() bool {
	return r.opts.AnyValue || OpensAt(r.scanner, 0)
}

func (r *Reader) opensValue(c byte, inArray bool) bool {
	switch c {
	case '{':
		return true
	case '/', '#', '`': // These open a comment or a code fence.
		return false
	}
	return inArray || r.opts.AnyValue
}

// OpensAt reports whether an object or an array of objects starts offset bytes after the scanner's position. A brace in
// source code, or around a row of cells, does not start one. It consumes nothing, and waits only for what decides it.
func OpensAt(s *scan.Scanner, offset int) bool {
	decides := func(text []byte) bool {
		_, rest := opens(text[offset:])
		mayOpenComment := string(rest) == "/"
		return utf8.FullRune(rest) && !mayOpenComment
	}
	text := s.WindowUntil(min(offset+sniffLen, scan.MaxLine), decides)
	found, _ := opens(text[offset:])
	return found
}

// opens is OpensAt for a text. It also returns the rest of the text from the character that decided.
func opens(text []byte) (found bool, rest []byte) {
	if inArray, ok := bytes.CutPrefix(text, []byte("[")); ok {
		text = trimCommentLines(inArray)
	}
	inObject, ok := bytes.CutPrefix(text, []byte("{"))
	if !ok {
		return false, text
	}
	key := bytes.TrimLeftFunc(inObject, scan.IsSpace)
	if len(key) == 0 {
		return false, key
	}
	return key[0] == '"' || key[0] == '\'' || inObject[0] == '}', key
}

func trimCommentLines(text []byte) []byte {
	text = bytes.TrimLeftFunc(text, scan.IsSpace)
	for bytes.HasPrefix(text, []byte("//")) {
		_, text, _ = bytes.Cut(text, []byte("\n"))
		text = bytes.TrimLeftFunc(text, scan.IsSpace)
	}
	return text
}

// skipSpace consumes the spaces that come next on this line, and returns their length in bytes.
func (r *Reader) skipSpace() int {
	for n := 0; ; {
		text := r.scanner.Window(1)
		if len(text) == 0 || text[0] == '\n' {
			return n
		}
		c, size := rune(text[0]), 1
		if c >= utf8.RuneSelf {
			c, size = utf8.DecodeRune(r.scanner.Window(utf8.UTFMax))
		}
		if !scan.IsSpace(c) {
			return n
		}
		r.scanner.Advance(size)
		n += size
	}
}
