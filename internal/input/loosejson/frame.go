package input

import (
	"bytes"
	"fmt"
)

// The limits of one JSON puzzle.
const (
	maxRecord = 40 << 20 // bytes, without the space between tokens
	maxText   = 1 << 20  // bytes of a string without an escape, such as a line end
	maxDepth  = 64
)

// A record is the text of one JSON value, which may yet prove not to be JSON.
type record struct {
	text  []byte
	line  int
	fault string
}

func (rec *record) fail(cause string) {
	if rec.fault == "" {
		rec.fault = cause
	}
}

func (rec *record) add(text ...byte) {
	if rec.fault != "" {
		return
	}
	if need := len(rec.text) + len(text); need > maxRecord {
		rec.fail(fmt.Sprintf("the JSON object is over the limit of %d MiB", maxRecord>>20))
		return
	} else if need > cap(rec.text) {
		rec.text = append(make([]byte, 0, min(4*need, maxRecord)), rec.text...)
	}
	rec.text = append(rec.text, text...)
}

// opensJSON reports whether text starts with an object or an array of objects.
// A brace in source code, or around a row, does not.
func opensJSON(text []byte) bool {
	if rest, ok := bytes.CutPrefix(text, []byte("[")); ok {
		text = bytes.TrimLeftFunc(rest, isSpace)
		for bytes.HasPrefix(text, []byte("//")) {
			_, text, _ = bytes.Cut(text, []byte("\n"))
			text = bytes.TrimLeftFunc(text, isSpace)
		}
	}
	rest, ok := bytes.CutPrefix(text, []byte("{"))
	key := bytes.TrimLeftFunc(rest, isSpace)
	return ok && len(key) > 0 && (key[0] == '"' || key[0] == '\'' || rest[0] == '}')
}

// looksLikeJSON reports whether the line at the scanner's position is meant
// as JSON, well formed or not.
func (r *reader) looksLikeJSON(text []byte) bool {
	start := bytes.TrimLeftFunc(text, isSpace)
	switch {
	case len(start) == 0:
		return false
	case r.inJSON && (start[0] == '{' || start[0] == '[' || start[0] == '"' || start[len(start)-1] == '}' || string(start) == "null"),
		bytes.Contains(start, []byte(`"grid"`)):
		return true
	case start[0] != '{' && start[0] != '[':
		return false
	}
	indent := len(text) - len(start)
	ahead := r.window(min(indent+sniffLen, maxLine))
	return bytes.Contains(ahead[:len(text)], []byte("grid")) || opensJSON(ahead[indent:min(len(ahead), indent+sniffLen)])
}

// readJSON reads the values that start on the line peeked at, and every
// element if one of them is an array of puzzles.
func (r *reader) readJSON() error {
	r.peeked, r.inJSON = false, true
	array := 0 // the line of the open array
	indent, first := r.skipSpace(), true
	for text := r.window(sniffLen); len(text) > 0 && !r.stopped; text = r.window(sniffLen) {
		switch c := text[0]; {
		case c == '\n':
			if r.dropLine(); array == 0 {
				return nil
			}
			indent = r.skipSpace()
		case c == ',' || c == '>': // the latter quotes a line
			r.pos++
		case c == ']' && array > 0:
			r.pos++
			array = 0
		case c == '[' && array == 0 && opensJSON(text[:min(len(text), sniffLen)]):
			r.pos++
			array = r.lineNo
		case c == '{' || array > 0 && c != '/' && c != '#' && c != '`':
			r.frame(indent)
			r.readRecord()
		default:
			rest, _ := r.nextLine()
			if first || array == 0 && bytes.Contains(rest, []byte(`"grid"`)) {
				r.record = record{r.record.text[:0], r.lineNo, "the line is not a JSON object"}
				r.readRecord()
			} else {
				r.noteSkipped(r.lineNo)
			}
			if r.dropLine(); array == 0 {
				return nil
			}
		}
		r.skipSpace()
		first = false
	}
	if array > 0 && r.err == nil {
		return contentError(fmt.Sprintf("the JSON array that starts on line %d is never closed", array))
	}
	return nil
}

// skipSpace consumes the spaces that come next on this line, and counts them.
func (r *reader) skipSpace() (n int) {
	for {
		text := r.window(sniffLen)
		text = text[:min(len(text), sniffLen/2)]
		spaces := len(text) - len(bytes.TrimLeftFunc(text, func(c rune) bool { return c != '\n' && isSpace(c) }))
		if spaces == 0 {
			return n
		}
		r.pos, n = r.pos+spaces, n+spaces
	}
}

// frame consumes one value, by its brackets alone, and makes it the record,
// less spaces and trailing commas. A value that is cut short ends before the
// next line that starts an object and is not indented further than its own.
func (r *reader) frame(indent int) {
	rec := &r.record
	*rec = record{text: rec.text[:0], line: r.lineNo}
	depth, last, spaced := 0, byte(0), false
	for text := r.window(1); len(text) > 0; text = r.window(1) {
		c := text[0]
		if depth == 0 && last != 0 && (c == ',' || c == ']' || c == '\n' || c == '{') {
			return
		}
		r.pos++
		switch c {
		case '\n':
			r.lineNo++
			next := r.window(min(indent+1, maxLine))
			if next = bytes.TrimLeft(next[:min(len(next), indent+1)], " \t"); len(next) > 0 && next[0] == '{' {
				rec.fail("the JSON object is cut short")
				return
			}
			fallthrough
		case ' ', '\t', 0xC2, 0xA0: // the last two are a non-breaking space
			spaced = true
			continue
		case '{', '[':
			if depth++; depth == maxDepth+1 {
				rec.fail(fmt.Sprintf("the JSON is nested beyond the limit of %d levels", maxDepth))
			}
		case '}', ']':
			if depth--; last == ',' && rec.fault == "" {
				rec.text = rec.text[:len(rec.text)-1]
			}
		case '"', ',', ':':
		default:
			if spaced && last != ',' && last != ':' && last != '[' {
				rec.add(' ') // or "1 2" would become 12
			}
		}
		rec.add(c)
		if last, spaced = c, false; c == '"' {
			r.frameString()
		} else if depth <= 0 && (c == '}' || c == ']') {
			return
		}
	}
	if depth > 0 {
		rec.fail("the JSON object is cut short")
	}
}

// frameString adds the rest of a string to the record. It stops at a line end.
func (r *reader) frameString() {
	run := 0
	for text := r.window(2); len(text) > 0; text = r.window(2) {
		n := 0
		for n < len(text) && text[n] != '"' && text[n] != '\\' && text[n] != '\n' {
			n++
		}
		if run += n; run > maxText {
			r.record.fail(fmt.Sprintf("a line of a JSON string is over the limit of %d MiB", maxText>>20))
		}
		closed := n < len(text) && text[n] == '"'
		switch {
		case closed:
			n++
		case n > 0:
		case text[0] == '\n':
			r.record.fail("the JSON object is cut short inside a string")
			return
		case len(text) > 1 && text[1] != '\n':
			n, run = 2, 0
		default:
			n = 1
		}
		r.record.add(text[:n]...)
		if r.pos += n; closed {
			return
		}
	}
}
