package input

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"unicode/utf8"

	"github.com/puzzleq/puzzleq/internal/input/loosejson"
	"github.com/puzzleq/puzzleq/internal/input/scan"
	"github.com/puzzleq/puzzleq/tasks"
)

// An Entry is a line of JSON Lines that holds a puzzle among fields of the caller's. It is valid until the next one.
type Entry struct {
	Job    tasks.Job       // its Meta is the field "meta" alone
	Object loosejson.Value // nil if the line is not a JSON object, and then the job's Fault says why
}

const maxEntryBytes = 40 << 20

// entryLimits leave room for the caller's fields.
var entryLimits = loosejson.Options{MaxBytes: maxEntryBytes, MaxString: maxEntryBytes, MaxDepth: 1000}

// Entries yields exactly one entry for each line of r that is not blank, whatever it holds, with name as its File.
// Only '\n' ends a line, and nothing after it is waited for. So a sender may wait for its answer to each line.
func Entries(name string, r io.Reader, opts Options) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		s := newStream(opts, nil)
		text, err := decodeMarked(r)
		if err != nil {
			yield(Entry{}, fmt.Errorf("%s: %w", name, err))
			return
		}
		lines := lineSplitter{text: bufio.NewReader(s.withReserve(s.bounded(text)))}
		reader := &reader{stream: s, name: name}
		for number := 1; ; number++ {
			line, err := lines.next()
			s.bytesSinceJob = 0
			var entry Entry
			switch {
			case errors.Is(err, io.EOF):
				return
			case errors.Is(err, errLongLine):
				entry = reader.faultyEntry(number, err.Error())
			case err != nil:
				yield(Entry{}, fmt.Errorf("%s: %w", name, err))
				return
			case len(line) == 0:
				continue
			default:
				entry = reader.readEntry(number, line)
			}
			if !yield(entry, nil) {
				return
			}
		}
	}
}

// decodeMarked is Decode for a text that starts with the mark of gzip or of UTF-16. Any other passes as it is, since
// Decode could wait for more than its first line.
func decodeMarked(r io.Reader) (io.Reader, error) {
	text := bufio.NewReader(r)
	head, err := text.Peek(2)
	switch {
	case errors.Is(err, io.EOF):
		return bytes.NewReader(head), nil
	case err != nil:
		return nil, err
	case hasAnyPrefix(head, []string{gzipMagic, "\xff\xfe", "\xfe\xff"}):
		return Decode(text)
	}
	return text, nil
}

var errLongLine = fmt.Errorf("the line is over the limit of %d MiB", maxEntryBytes>>20)

// A lineSplitter cuts a text at each '\n'.
type lineSplitter struct {
	text  *bufio.Reader
	line  []byte
	ended bool
}

// next returns a line without a byte-order mark or space at its ends, or else io.EOF. It goes on after errLongLine.
func (l *lineSplitter) next() ([]byte, error) {
	if l.ended {
		return nil, io.EOF
	}
	l.line = l.line[:0]
	length := 0
	err := bufio.ErrBufferFull
	for errors.Is(err, bufio.ErrBufferFull) {
		var part []byte
		part, err = l.text.ReadSlice('\n')
		length += len(part)
		if length <= maxEntryBytes {
			l.line = append(l.line, part...)
		}
	}
	l.ended = errors.Is(err, io.EOF)
	switch {
	case err != nil && !l.ended:
		return nil, err
	case length > maxEntryBytes:
		return nil, errLongLine
	}
	return bytes.TrimSpace(bytes.TrimPrefix(l.line, []byte(byteOrderMark))), nil
}

func (r *reader) faultyEntry(line int, cause string) Entry {
	job := tasks.Job{File: r.name, Line: line, Fault: &tasks.Fault{Line: line, Cause: cause}}
	job.Puzzle.Kind = r.forced
	return Entry{Job: job}
}

func (r *reader) readEntry(line int, text []byte) Entry {
	object, fault := parseEntry(text)
	if fault != "" {
		return r.faultyEntry(line, fault)
	}
	b := r.newBoard(line)
	job := tasks.Job{Line: line}
	job.Puzzle.Kind = r.forced
	job.Meta = bytes.Clone(r.readFields(object, &job))
	if b.fault == nil { // The caller's fields may be like any of a puzzle's, but for the one that changes its outcome.
		r.object.absent = append(r.object.absent[:0], "max_moves")
	}
	r.checkSpelling()
	r.fillJob(&job)
	r.applyOptions(&job)
	return Entry{Job: job, Object: object}
}

// parseEntry returns the object on a line that is not blank, or says why there is none.
func parseEntry(text []byte) (object loosejson.Value, fault string) {
	if text[0] != '{' {
		return nil, fmt.Sprintf("%.40q is not a JSON object", text)
	}
	if !utf8.Valid(text) { // A reply that was cut off may end within a character.
		text = bytes.ToValidUTF8(text, []byte("\uFFFD"))
	}
	if bytes.IndexByte(text, '\r') >= 0 { // A scanner would end the line there.
		text = bytes.ReplaceAll(text, []byte("\r"), []byte(" "))
	}
	record := loosejson.NewReader(scan.OfText(text), entryLimits).ReadLine()
	if record.Fault != "" {
		return nil, record.Fault
	}
	object, err := loosejson.Parse(record.Text)
	if err != nil {
		return nil, "malformed JSON: " + err.Error()
	}
	return object, ""
}
