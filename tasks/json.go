package tasks

import (
	"encoding/json"
	"strconv"
)

// The JSON here is appended piece by piece, because encoding/json would take
// longer than solving a small puzzle does.

// AppendJSON appends the object that the job's result key holds. With puzzle
// set, it adds the fields that make the object valid input.
func (r *Result) AppendJSON(dst []byte, puzzle bool) []byte {
	dst = append(dst, `{"id":"`...)
	dst = r.ID.Append(dst)
	dst = append(dst, '"')
	if r.Puzzle.Kind != nil {
		dst = append(dst, `,"kind":`...)
		dst = appendUnescaped(dst, r.Puzzle.Kind.Name)
	}
	dst = r.appendName(dst)
	dst = append(dst, `,"status":`...)
	dst = appendUnescaped(dst, r.Status)
	if r.Status.HasPath() {
		dst = append(dst, `,"moves":`...)
		dst = appendInt(dst, r.Moves())
		dst = append(dst, `,"path":`...)
		dst = appendUnescaped(dst, r.Path)
	}
	if r.Error != "" {
		dst = append(dst, `,"error":`...)
		dst = appendString(dst, r.Error)
	}
	if r.File != "" {
		dst = append(dst, `,"source":`...)
		dst = appendString(dst, r.File)
		dst[len(dst)-1] = ':' // The line number goes inside the quotes.
		dst = appendInt(dst, r.Line)
		dst = append(dst, '"')
	}
	if puzzle {
		dst = r.appendPuzzle(dst)
	}
	dst = r.appendMeta(dst)
	return append(dst, '}')
}

// MarshalJSON returns the object that the job's result key holds, with the
// puzzle's fields if the result has its board.
func (r Result) MarshalJSON() ([]byte, error) { return r.AppendJSON(nil, true), nil }

// MarshalJSON returns the job as one object of JSON input.
func (j Job) MarshalJSON() ([]byte, error) {
	dst := []byte(`{"kind":`)
	if j.Puzzle.Kind == nil {
		dst = append(dst, "null"...)
	} else {
		dst = appendString(dst, j.Puzzle.Kind.Name)
	}
	dst = j.appendName(dst)
	dst = j.appendPuzzle(dst)
	dst = j.appendMeta(dst)
	return append(dst, '}'), nil
}

func (j *Job) appendName(dst []byte) []byte {
	if j.Name == "" {
		return dst
	}
	dst = append(dst, `,"name":`...)
	return appendString(dst, j.Name)
}

func (j *Job) appendMeta(dst []byte) []byte {
	if len(j.Meta) == 0 {
		return dst
	}
	dst = append(dst, `,"meta":`...)
	return append(dst, j.Meta...)
}

// appendPuzzle appends nothing for a job without a board. Any other job has passed
// Check, so its cells need no escaping.
func (j *Job) appendPuzzle(dst []byte) []byte {
	p := &j.Puzzle
	if len(p.Cells) == 0 {
		return dst
	}
	dst = append(dst, `,"grid":[`...)
	for row := range p.Rows {
		if row > 0 {
			dst = append(dst, ',')
		}
		dst = appendUnescaped(dst, p.Row(row))
	}
	dst = append(dst, ']')

	numbers := p.Params
	for _, param := range p.Kind.Params {
		dst = append(dst, ',')
		dst = appendString(dst, param.Name)
		dst = append(dst, ':')
		dst = appendNumbers(dst, numbers[:param.Len])
		numbers = numbers[param.Len:]
	}
	if j.MaxMoves != 0 {
		dst = append(dst, `,"max_moves":`...)
		dst = appendInt(dst, j.Limit())
	}
	return dst
}

// appendNumbers appends one number as it is, and several as an array.
func appendNumbers(dst []byte, numbers []int) []byte {
	if len(numbers) == 1 {
		return appendInt(dst, numbers[0])
	}
	dst = append(dst, '[')
	for i, number := range numbers {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendInt(dst, number)
	}
	return append(dst, ']')
}

func appendInt(dst []byte, n int) []byte { return strconv.AppendInt(dst, int64(n), 10) }

func appendString(dst []byte, text string) []byte {
	for i := range len(text) {
		if needsEscaping(text[i]) {
			quoted, _ := json.Marshal(text) // A string always marshals.
			return append(dst, quoted...)
		}
	}
	return appendUnescaped(dst, text)
}

func needsEscaping(c byte) bool { return c < ' ' || c > '~' || c == '"' || c == '\\' }

// appendUnescaped quotes text that is known to need no escaping.
func appendUnescaped[Text ~string | ~[]byte](dst []byte, text Text) []byte {
	dst = append(dst, '"')
	dst = append(dst, text...)
	return append(dst, '"')
}
