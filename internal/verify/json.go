package verify

import (
	"bytes"
	"math"
	"strconv"
	"strings"

	"github.com/puzzleq/puzzleq/internal/input/loosejson"
	"github.com/puzzleq/puzzleq/internal/input/scan"
	"github.com/puzzleq/puzzleq/tasks"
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
func parseJSON(text []byte) []answer {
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
func parseValues(text []byte) ([]answer, bool) {
	scanner := scan.OfText(text)
	reader := loosejson.NewReader(scanner, answerJSON)
	answers := []answer{}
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
		answers = append(answers, parseAnswer(value))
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
func parseLines(text []byte) []answer {
	scanner := scan.OfText(text)
	reader := loosejson.NewReader(scanner, answerJSON)
	answers := make([]answer, 0, bytes.Count(text, []byte("\n"))+1)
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
			answers = append(answers, parseAnswer(value))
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

func notAnObject(text []byte) answer { return garbledf("%.40q is not a JSON object", text) }

// A field is any JSON value as text: a string's content, and otherwise its source. Null is not given.
type field struct {
	text  string
	given bool
}

func fieldOf(value loosejson.Value) field {
	if value.IsNull() {
		return field{}
	}
	return field{text: string(value.Text()), given: true}
}

// parseAnswer takes the keys of an object in any letter case. Of a key that is given twice, the last counts.
func parseAnswer(value loosejson.Value) answer {
	if !value.IsObject() {
		return notAnObject(value)
	}
	var name, id, status, moves, path field
	var meta []byte
	for member := range value.Members {
		switch string(bytes.ToLower(member.Key)) {
		case "name":
			name = fieldOf(member.Value)
		case "id":
			id = fieldOf(member.Value)
		case "status":
			status = fieldOf(member.Value)
		case "moves":
			moves = fieldOf(member.Value)
		case "path":
			path = fieldOf(member.Value)
		case "meta":
			meta = bytes.Clone(member.Value)
		}
	}
	a := parseClaim(status, moves, path)
	a.meta = meta
	a.name = name.text
	if !name.given && !isResultID(id, status) { // As in puzzles, an id serves as the name.
		a.name = id.text
	}
	return a
}

// isResultID tells a result's own ID from a key that the caller chose.
func isResultID(id, status field) bool {
	if !status.given {
		return false
	}
	_, err := tasks.ParseJobID(id.text)
	return err == nil
}

func parseClaim(status, moves, path field) answer {
	switch tasks.Status(strings.ToLower(status.text)) {
	case tasks.Unsolvable, tasks.OverLimit, "impossible":
		return answer{claim: unsolvable}
	case tasks.Invalid:
		return answer{claim: invalid}
	case tasks.Failed, tasks.Canceled, tasks.Pending:
		return answer{}
	case tasks.Solved:
	case "":
		if !moves.given && !path.given {
			return garbledf("the answer has no path, moves or status")
		}
	default:
		return garbledf("%.40q is not a status", status.text)
	}
	a := answer{claim: solvable, hasPath: path.given, isLoose: true}
	a.path = strings.TrimSpace(strings.Map(spaceForSeparator, path.text))
	if !moves.given {
		return a
	}
	count, ok := parseMoves(moves.text)
	if !ok {
		return garbledf("%.40q is not a number of moves", moves.text)
	}
	if count == -1 && a.path == "" && status.text == "" {
		return answer{claim: unsolvable}
	}
	a.hasMoves = true
	a.moves = count
	return a
}

// parseMoves reads a count of moves, or -1. Data frames write 5 as 5.0.
func parseMoves(text string) (int, bool) {
	count, err := strconv.ParseFloat(text, 64)
	if err != nil || count != math.Trunc(count) {
		return 0, false
	}
	return int(count), count >= -1 && count <= math.MaxInt32
}

// spaceForSeparator lets a path be a list or an array of moves.
func spaceForSeparator(r rune) rune {
	if strings.ContainsRune(`,"[]`, r) {
		return ' '
	}
	return r
}
