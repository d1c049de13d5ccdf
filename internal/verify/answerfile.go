package verify

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"math"

	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/internal/input/loosejson"
	"github.com/puzzleq/puzzleq/internal/input/scan"
)

// answerJSON has no limits of its own, since a right path can be millions of moves long.
var answerJSON = loosejson.Options{
	MaxBytes:  math.MaxInt,
	MaxString: math.MaxInt,
	MaxDepth:  math.MaxInt,
	AnyValue:  true,
	AnyIndent: true,
}

// An answerFile is answers that can be read several times.
type answerFile struct {
	open   func() io.Reader
	copied spool // of a pipe
}

// load takes a regular file as it is, and a copy of anything else.
func (f *answerFile) load(r io.Reader) error {
	type regularFile interface {
		io.ReaderAt
		io.Seeker
	}
	if file, ok := r.(regularFile); ok {
		start, startErr := file.Seek(0, io.SeekCurrent)
		end, endErr := file.Seek(0, io.SeekEnd)
		if startErr == nil && endErr == nil && end > start {
			f.open = func() io.Reader { return io.NewSectionReader(file, start, end-start) }
			return nil
		}
	}
	f.open = f.copied.open
	_, err := io.Copy(&f.copied, r)
	return err
}

func (f *answerFile) Close() error { return f.copied.Close() }

// scanner returns the text from its first line that is not blank.
func (f *answerFile) scanner() (*scan.Scanner, error) {
	decoded, err := input.Decode(f.open())
	if err != nil {
		return nil, err
	}
	s := scan.New(decoded, make([]byte, scan.BufferSize))
	for {
		line, ok := s.PeekLine(0)
		if !ok || len(bytes.TrimSpace(line)) > 0 {
			return s, s.Err()
		}
		s.SkipLine()
	}
}

// isJSON reports whether the answers are JSON. Their first lines may be a fence or junk.
func (f *answerFile) isJSON() (bool, error) {
	const headBytes = 4096
	s, err := f.scanner()
	if err != nil {
		return false, err
	}
	head := s.Window(headBytes)
	head = bytes.TrimSpace(head[:min(len(head), headBytes)])
	opensValue := bytes.HasPrefix(head, []byte("{")) || bytes.HasPrefix(head, []byte("["))
	return opensValue || bytes.Contains(head, []byte(`{"`)), nil
}

// jsonAttempts returns the attempts of an array, or of objects that run over several lines, if all of it is well
// formed. It reads anything else as JSON Lines, in which a broken line costs only itself.
func (f *answerFile) jsonAttempts() iter.Seq2[Attempt, error] {
	if f.startsAsJSONLines() {
		return f.jsonLines
	}
	for _, err := range f.jsonValues {
		if err != nil {
			return f.jsonLines
		}
	}
	return f.jsonValues
}

// startsAsJSONLines reports whether the first line is one whole object.
func (f *answerFile) startsAsJSONLines() bool {
	s, err := f.scanner()
	if err != nil {
		return false
	}
	line, _ := s.PeekLine(0)
	if !bytes.HasPrefix(bytes.TrimSpace(line), []byte("{")) {
		return false
	}
	_, ok := valueOf(loosejson.NewReader(s, answerJSON).ReadLine())
	return ok
}

var errNotValues = errors.New("the answers hold something other than JSON values")

// jsonValues fails unless the text holds nothing but JSON values and code fences.
func (f *answerFile) jsonValues(yield func(Attempt, error) bool) {
	s, err := f.scanner()
	goOn := true
	add := func(record *loosejson.Record) bool {
		if record.Stray && isFence(record.Text) {
			return true
		}
		value, ok := valueOf(record)
		if !ok {
			yield(Attempt{}, errNotValues)
		}
		goOn = ok && yield(ParseAttempt(value), nil)
		return goOn
	}
	reader := loosejson.NewReader(s, answerJSON)
	for err == nil && goOn && len(s.Window(1)) > 0 {
		err = reader.Read(add)
	}
	if err == nil {
		err = s.Err()
	}
	if err != nil && goOn {
		yield(Attempt{}, err)
	}
}

// jsonLines makes one attempt of each line that is not blank or a code fence.
func (f *answerFile) jsonLines(yield func(Attempt, error) bool) {
	const quoted = 200 // bytes of a line that is no object
	s, err := f.scanner()
	if err != nil {
		yield(Attempt{}, err)
		return
	}
	reader := loosejson.NewReader(s, answerJSON)
	var start []byte
	for line, ok := s.PeekLine(0); ok; line, ok = s.PeekLine(0) {
		line = bytes.TrimSpace(line)
		if len(line) == 0 || isFence(line) {
			s.SkipLine()
			continue
		}
		start = append(start[:0], line[:min(len(line), quoted)]...)
		var attempt Attempt
		if value, ok := valueOf(reader.ReadLine()); ok && value.IsObject() {
			attempt = ParseAttempt(value)
		} else {
			attempt = notAnObject(start)
		}
		if !yield(attempt, nil) {
			return
		}
	}
	if err := s.Err(); err != nil {
		yield(Attempt{}, err)
	}
}

func isFence(line []byte) bool { return bytes.HasPrefix(line, []byte("```")) }

// valueOf returns a record's value, and reports whether it has one.
func valueOf(record *loosejson.Record) (loosejson.Value, bool) {
	if record.Stray || record.Fault != "" {
		return nil, false
	}
	value, err := loosejson.Parse(record.Text)
	return value, err == nil
}
