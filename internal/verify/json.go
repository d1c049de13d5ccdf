package verify

import (
	"bytes"
	"math"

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

// isJSON reports whether answers are JSON. Its first lines may be a fence or junk.
func isJSON(text []byte) bool {
	head := bytes.TrimSpace(text[:min(len(text), 4096)])
	opensValue := bytes.HasPrefix(head, []byte("{")) || bytes.HasPrefix(head, []byte("["))
	return opensValue || bytes.Contains(head, []byte(`{"`))
}

// parseJSON reads an array, or objects that run over several lines, if all of it is well formed. It reads anything
// else as JSON Lines, in which a broken line costs only itself.
func parseJSON(text []byte) []Attempt {
	if !startsAsJSONLines(text) {
		if answers, ok := parseValues(text); ok {
			return answers
		}
	}
	return parseLines(text)
}

// startsAsJSONLines reports whether the first line is one whole object.
func startsAsJSONLines(text []byte) bool {
	first, _, _ := bytes.Cut(text, []byte("\n"))
	record := loosejson.NewReader(scan.OfText(first), answerJSON).ReadLine()
	value, ok := valueOf(record)
	return ok && value.IsObject()
}

// parseValues reports whether the text holds nothing but JSON values and code fences.
func parseValues(text []byte) ([]Attempt, bool) {
	scanner := scan.OfText(text)
	reader := loosejson.NewReader(scanner, answerJSON)
	answers := []Attempt{}
	wellFormed := true
	add := func(record *loosejson.Record) bool {
		if record.Stray && isFence(record.Text) {
			return true
		}
		value, ok := valueOf(record)
		if !ok {
			wellFormed = false
			return false
		}
		answers = append(answers, ParseAttempt(value))
		return true
	}
	for len(scanner.Window(1)) > 0 {
		if err := reader.Read(add); err != nil || !wellFormed {
			return nil, false
		}
	}
	return answers, true
}

// parseLines makes one answer of each line that is not blank or a code fence.
func parseLines(text []byte) []Attempt {
	scanner := scan.OfText(text)
	reader := loosejson.NewReader(scanner, answerJSON)
	answers := make([]Attempt, 0, bytes.Count(text, []byte("\n"))+1)
	for {
		line, ok := scanner.PeekLine(0)
		if !ok {
			return answers
		}
		line = bytes.TrimSpace(line) // It stays valid, since a scanner never moves a text in memory.
		if len(line) == 0 || isFence(line) {
			scanner.SkipLine()
			continue
		}
		value, ok := valueOf(reader.ReadLine())
		if ok && value.IsObject() {
			answers = append(answers, ParseAttempt(value))
		} else {
			answers = append(answers, notAnObject(line))
		}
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
