package tasks

import (
	"encoding/json"
	"strconv"
)

// The JSON here is appended piece by piece, because encoding/json would take
// longer than solving a small puzzle does.

// AppendJSON appends the object that the job's result key holds. With puzzle
// set, it adds the fields that make the object valid input. A job with a Recipe always has those.
func (r *Result) AppendJSON(dst []byte, puzzle bool) []byte {
	dst = append(dst, `{"id":`...)
	dst = appendNumbered(dst, r.ID.Batch, r.ID.Number)
	if r.Puzzle.Kind != nil {
		dst = append(dst, `,"kind":`...)
		dst = appendString(dst, r.Puzzle.Kind.Name)
	}
	dst = r.appendName(dst)
	dst = append(dst, `,"status":`...)
	dst = appendString(dst, r.Status)
	if r.Status.HasPath() {
		dst = append(dst, `,"moves":`...)
		dst = appendInt(dst, r.Moves())
		dst = append(dst, `,"path":`...)
		dst = appendString(dst, r.Path)
		if r.Paths > 0 {
			dst = append(dst, `,"paths":`...)
			dst = appendInt(dst, r.Paths)
		}
	}
	if r.Error != "" {
		dst = appendError(dst, r.Error)
	}
	if r.File != "" {
		dst = append(dst, `,"source":`...)
		dst = appendNumbered(dst, r.File, r.Line)
	}
	if (puzzle || r.Recipe != nil) && r.hasWholeBoard() {
		dst = r.appendPuzzle(dst)
	}
	dst = r.appendMeta(dst)
	return append(dst, '}')
}

// MarshalJSON returns the object that the job's result key holds, with the
// puzzle's fields if the result has its board.
func (r Result) MarshalJSON() ([]byte, error) { return r.AppendJSON(nil, true), nil }

// MarshalJSON returns the job as one object of JSON input. A job with a fault, or
// whose cells and numbers make no board, has the cause as "error" in place of its board.
func (j Job) MarshalJSON() ([]byte, error) {
	dst := []byte(`{"kind":`)
	if j.Puzzle.Kind == nil {
		dst = append(dst, "null"...)
	} else {
		dst = appendString(dst, j.Puzzle.Kind.Name)
	}
	dst = j.appendName(dst)
	switch {
	case j.Fault != nil:
		dst = appendError(dst, j.Fault.Cause)
	case j.hasWholeBoard():
		dst = j.appendPuzzle(dst)
	case len(j.Puzzle.Cells) > 0:
		dst = appendError(dst, j.Puzzle.Check().Error())
	}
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

func appendError(dst []byte, text string) []byte {
	dst = append(dst, `,"error":`...)
	return appendString(dst, text)
}

// hasWholeBoard reports whether the job has all the cells and numbers of a board, valid or not.
// Its puzzle fails Check if it does not.
func (j *Job) hasWholeBoard() bool {
	p := &j.Puzzle
	return p.Kind != nil && p.HasAllCells() && len(p.Params) == p.Kind.ParamCount()
}

// hasPlainCells reports whether each cell is a symbol that needs no escaping.
// Counting the symbols is many times faster than looking at each cell.
func (j *Job) hasPlainCells() bool {
	var counted [256]bool
	plain := 0
	for _, symbol := range j.Puzzle.Kind.Symbols {
		if !counted[symbol.Char] && !needsEscaping(symbol.Char) {
			plain += j.Puzzle.Count(symbol.Char)
		}
		counted[symbol.Char] = true
	}
	return plain == len(j.Puzzle.Cells)
}

// appendPuzzle needs a whole board.
func (j *Job) appendPuzzle(dst []byte) []byte {
	p := &j.Puzzle
	isPlain := j.hasPlainCells()
	dst = append(dst, `,"grid":[`...)
	for row := range p.Rows {
		if row > 0 {
			dst = append(dst, ',')
		}
		if isPlain {
			dst = appendUnescaped(dst, p.Row(row))
		} else {
			dst = appendString(dst, p.Row(row))
		}
	}
	dst = append(dst, ']')

	numbers := p.Params
	for _, param := range p.Kind.Params {
		dst = append(dst, ',')
		dst = appendString(dst, param.Name)
		dst = append(dst, ':')
		count := min(max(param.Len, 0), len(numbers))
		dst = appendNumbers(dst, numbers[:count])
		numbers = numbers[count:]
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

// appendNumbered appends the string TEXT:NUMBER.
func appendNumbered(dst []byte, text string, number int) []byte {
	dst = appendString(dst, text)
	dst[len(dst)-1] = ':' // The number goes inside the quotes.
	dst = appendInt(dst, number)
	return append(dst, '"')
}

func appendString[Text ~string | ~[]byte](dst []byte, text Text) []byte {
	for i := range len(text) {
		if needsEscaping(text[i]) {
			quoted, _ := json.Marshal(string(text)) // A string always marshals.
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
