package input

import (
	"bytes"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding/korean"

	"github.com/puzzleq/puzzleq/internal/input/loosejson"
	"github.com/puzzleq/puzzleq/internal/input/scan"
	"github.com/puzzleq/puzzleq/tasks"
)

// jsonLimits are those of one JSON puzzle.
var jsonLimits = loosejson.Options{MaxBytes: 40 << 20, MaxString: 1 << 20, MaxDepth: 64}

// looksLikeJSON reports whether the line at the scanner's position is meant as JSON, well formed or not.
func (r *reader) looksLikeJSON(text []byte) bool {
	start := bytes.TrimLeftFunc(text, scan.IsSpace)
	switch {
	case len(start) == 0, isShortNumbers(text):
		return false
	case r.inJSON && isScrapOfJSON(start), hasGridKey(start):
		return true
	case start[0] != '{' && start[0] != '[':
		return false
	case bytes.Contains(start, []byte("grid")): // The key may lack its quotes.
		return true
	}
	return loosejson.OpensAt(r.scanner, len(text)-len(start))
}

// puzzleOpening matches the start of a line that is JSON however it goes on.
var puzzleOpening = regexp.MustCompile(
	`^\[? *\{ *"(?:grid|input|kind|name|id|meta|max_moves|height|width|start|finish)" *:`)

// opensUnfinishedJSON reports whether the next line is surely JSON, and its end has not arrived. Its puzzles are read
// without waiting for that, since a whole array may be on one line.
func (r *reader) opensUnfinishedJSON() bool {
	const longestOpening = 32 // bytes
	text := r.scanner.Window(1)
	hasBracket := len(text) > 0 && (text[0] == '[' || text[0] == '{')
	if !hasBracket || bytes.IndexByte(text, '\n') >= 0 {
		return false
	}
	endsKey := func(text []byte) bool { return bytes.ContainsAny(text, ":\n") }
	return puzzleOpening.Match(r.scanner.WindowUntil(longestOpening, endsKey))
}

// isShortNumbers is for a count or a size line.
func isShortNumbers(text []byte) bool { return isDigit(text[0]) && len(text) < maxNumbers }

// isScrapOfJSON is for a line such as `P.P"]}` among JSON puzzles, which is what is left of one.
func isScrapOfJSON(text []byte) bool {
	switch text[0] {
	case '{', '[', '"':
		return true
	}
	return text[len(text)-1] == '}' || string(text) == "null"
}

// hasGridKey looks for a quote first, which is quicker and which few lines of judge text have.
func hasGridKey(text []byte) bool {
	return bytes.IndexByte(text, '"') >= 0 && bytes.Contains(text, []byte(`"grid"`))
}

// readJSON reads the values that start on the line peeked at, and every element if one is an array of puzzles.
func (r *reader) readJSON() error {
	r.peeked = false
	r.inJSON = true
	err := r.json.Read(func(record *loosejson.Record) bool {
		if record.Stray && !isBrokenPuzzle(record) {
			r.countSkipped(record.Line)
			return true
		}
		r.readRecord(record)
		return !r.stopped
	})
	if err != nil {
		return contentError(err.Error())
	}
	return nil
}

// isBrokenPuzzle reports whether stray text was meant as a puzzle. Other stray text is a comment.
func isBrokenPuzzle(stray *loosejson.Record) bool {
	return stray.First || !stray.InArray && hasGridKey(stray.Text)
}

// readRecord emits the job that a record describes.
func (r *reader) readRecord(record *loosejson.Record) {
	b := r.newBoard(record.Line)
	job := tasks.Job{Line: record.Line}
	job.Puzzle.Kind = r.forced
	switch {
	case record.Stray:
		b.fail(b.line, "the line is not a JSON object")
	case record.Fault != "":
		b.fail(b.line, record.Fault)
	default:
		r.readValue(r.asUTF8(record), &job)
	}
	r.finish(&job)
}

func (r *reader) readValue(text []byte, job *tasks.Job) {
	b := &r.board
	value, err := loosejson.Parse(text)
	switch {
	case err != nil:
		b.failf(b.line, "malformed JSON: %v", err)
	case !value.IsObject():
		b.failf(b.line, "a puzzle is a JSON object, not %.40s", text)
	default:
		r.readObject(value, job)
	}
}

// asUTF8 returns a record's text. It takes text that is not UTF-8 for CP949, and says so once a file.
func (r *reader) asUTF8(record *loosejson.Record) []byte {
	if utf8.Valid(record.Text) {
		return record.Text
	}
	if !r.warnedCP949 {
		r.warnedCP949 = true
		r.warnf("%s:%d: the JSON is not UTF-8; its names and meta were read as CP949", r.name, record.Line)
	}
	text, _ := korean.EUCKR.NewDecoder().Bytes(record.Text) // It replaces what it cannot decode.
	return text
}
