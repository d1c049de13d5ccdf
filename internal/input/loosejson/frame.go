package loosejson

import (
	"bytes"
	"fmt"

	"github.com/puzzleq/puzzleq/internal/input/scan"
)

// oneLine is the indent of a value that must end on the line where it starts.
const oneLine = -1

const cutShort = "the JSON object is cut short"

// frame consumes one value, by its brackets alone, and makes it the record's text. The indent is that of the line
// on which the value starts.
func (r *Reader) frame(indent int) {
	r.text = r.text[:0]
	r.frameTokens(indent)
	r.record.Text = r.text
}

func (r *Reader) frameTokens(indent int) {
	s := r.scanner
	depth := 0
	var last byte   // the last byte that was not a space
	spaced := false // there were spaces after it
	for text := s.Window(1); len(text) > 0; text = s.Window(1) {
		c := text[0]
		if depth == 0 && last != 0 && r.endsScalar(c) {
			return
		}
		if c == '\n' {
			if !r.crossLineEnd(indent) {
				r.fail(cutShort)
				return
			}
			spaced = true
			continue
		}
		s.Advance(1)
		switch c {
		case ' ', '\t', 0xC2, 0xA0: // The last two bytes are a non-breaking space.
			spaced = true
			continue
		case '{', '[':
			depth++
			if depth-1 == r.opts.MaxDepth {
				r.fail(fmt.Sprintf("the JSON is nested beyond the limit of %d levels", r.opts.MaxDepth))
			}
		case '}', ']':
			depth--
			if last == ',' && r.record.Fault == "" {
				r.text = r.text[:len(r.text)-1]
			}
		case '"', ',', ':':
		default:
			if spaced && !precedesValue(last) {
				r.add(' ') // Without it, "1 2" would become 12.
			}
		}
		r.add(c)
		last = c
		spaced = false
		if c == '"' {
			r.frameString()
		} else if depth <= 0 && (c == '}' || c == ']') {
			return
		}
	}
	if depth > 0 {
		r.fail(cutShort)
	}
}

// endsScalar reports whether c ends a value that has no brackets. Where any value may stand alone, a space does.
func (r *Reader) endsScalar(c byte) bool {
	switch c {
	case ',', ']', '\n', '{':
		return true
	case ' ', '\t', '[':
		return r.opts.AnyValue
	}
	return false
}

func precedesValue(c byte) bool { return c == ',' || c == ':' || c == '[' }

// crossLineEnd consumes a line end inside a value, and reports whether the value goes on after it.
func (r *Reader) crossLineEnd(indent int) bool {
	if indent == oneLine {
		return false
	}
	r.scanner.AdvanceLines(1, 1)
	if r.opts.AnyIndent {
		return true
	}
	next := r.scanner.WindowUntil(min(indent+1, scan.MaxLine), goesPastIndent)
	return !bytes.HasPrefix(trimIndent(next), []byte("{"))
}

func trimIndent(text []byte) []byte { return bytes.TrimLeft(text, " \t") }

func goesPastIndent(text []byte) bool { return len(trimIndent(text)) > 0 }

// frameString adds the rest of a string to the record. It stops at a line end.
func (r *Reader) frameString() {
	s := r.scanner
	run := 0 // bytes since the last escape
	for text := s.Window(1); len(text) > 0; text = s.Window(1) {
		if text[0] == '\\' {
			text = s.Window(2)
		}
		n := 0
		for n < len(text) && text[n] != '"' && text[n] != '\\' && text[n] != '\n' {
			n++
		}
		run += n
		if run > r.opts.MaxString {
			r.fail(fmt.Sprintf("a line of a JSON string is over the limit of %d MiB", r.opts.MaxString>>20))
		}
		closed := n < len(text) && text[n] == '"'
		switch {
		case closed:
			n++
		case n > 0:
		case text[0] == '\n':
			r.fail(cutShort + " inside a string")
			return
		case len(text) > 1 && text[1] != '\n': // This is an escape.
			n = 2
			run = 0
		default: // This is a backslash at the end of the line.
			n = 1
		}
		r.add(text[:n]...)
		s.Advance(n)
		if closed {
			return
		}
	}
}

// fail records the record's first fault.
func (r *Reader) fail(cause string) {
	if r.record.Fault == "" {
		r.record.Fault = cause
	}
}

// add appends to the record's text, unless the record has a fault.
func (r *Reader) add(text ...byte) {
	if r.record.Fault != "" {
		return
	}
	need := len(r.text) + len(text)
	if need > cap(r.text) {
		if need > r.opts.MaxBytes {
			r.fail(fmt.Sprintf("the JSON object is over the limit of %d MiB", r.opts.MaxBytes>>20))
			return
		}
		// Growing fourfold leaves less garbage behind a large board than append would.
		grown := make([]byte, 0, min(4*need, r.opts.MaxBytes))
		r.text = append(grown, r.text...)
	}
	r.text = append(r.text, text...)
}
