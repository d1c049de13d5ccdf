package tasks

import (
	"encoding/json"
	"strconv"
)

// Results are written by hand rather than by encoding/json, which would take
// longer than solving a small puzzle does.

// AppendJSON appends the object that the job's result key holds. With puzzle
// set, it adds the fields that make the object valid input.
func (r *Result) AppendJSON(dst []byte, puzzle bool) []byte {
	dst = append(r.ID.Append(append(dst, `{"id":"`...)), '"')
	if r.Puzzle.Kind != nil {
		dst = append(append(append(dst, `,"kind":"`...), r.Puzzle.Kind.Name...), '"')
	}
	if r.Name != "" {
		dst = appendString(append(dst, `,"name":`...), r.Name)
	}
	dst = append(append(append(dst, `,"status":"`...), r.Status...), '"')
	if r.Status.HasPath() {
		dst = strconv.AppendInt(append(dst, `,"moves":`...), int64(r.Moves()), 10)
		dst = append(append(append(dst, `,"path":"`...), r.Path...), '"')
	}
	if r.Error != "" {
		dst = appendString(append(dst, `,"error":`...), r.Error)
	}
	if r.File != "" {
		dst = appendString(append(dst, `,"source":`...), r.File)
		dst[len(dst)-1] = ':'
		dst = append(strconv.AppendInt(dst, int64(r.Line), 10), '"')
	}
	if puzzle {
		dst = r.appendPuzzle(dst)
	}
	return r.closeWithMeta(dst)
}

// MarshalJSON returns the object that the job's result key holds, with the
// puzzle's fields if the result has its board.
func (r Result) MarshalJSON() ([]byte, error) { return r.AppendJSON(nil, true), nil }

// MarshalJSON returns the job as one object of JSON input.
func (j Job) MarshalJSON() ([]byte, error) {
	dst := []byte(`{"kind":null`)
	if j.Puzzle.Kind != nil {
		dst = appendString(dst[:len(`{"kind":`)], j.Puzzle.Kind.Name)
	}
	if j.Name != "" {
		dst = appendString(append(dst, `,"name":`...), j.Name)
	}
	return j.closeWithMeta(j.appendPuzzle(dst)), nil
}

// appendPuzzle appends nothing for a job without a board. Any other has passed
// Check, so its cells need no escaping.
func (j *Job) appendPuzzle(dst []byte) []byte {
	p := &j.Puzzle
	if len(p.Cells) == 0 {
		return dst
	}
	dst = append(dst, `,"grid":[`...)
	for row := range p.Rows {
		dst = append(append(append(dst, '"'), p.Row(row)...), '"', ',')
	}
	dst[len(dst)-1] = ']'
	numbers := p.Params
	for _, param := range p.Kind.Params {
		dst = append(appendString(append(dst, ','), param.Name), ':')
		if param.Len == 1 {
			dst = strconv.AppendInt(dst, int64(numbers[0]), 10)
		} else {
			dst = append(dst, '[')
			for _, number := range numbers[:param.Len] {
				dst = append(strconv.AppendInt(dst, int64(number), 10), ',')
			}
			dst[len(dst)-1] = ']'
		}
		numbers = numbers[param.Len:]
	}
	if j.MaxMoves != 0 {
		dst = strconv.AppendInt(append(dst, `,"max_moves":`...), int64(j.Limit()), 10)
	}
	return dst
}

func (j *Job) closeWithMeta(dst []byte) []byte {
	if len(j.Meta) > 0 {
		dst = append(append(dst, `,"meta":`...), j.Meta...)
	}
	return append(dst, '}')
}

func appendString(dst []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			quoted, _ := json.Marshal(text) // a string always marshals
			return append(dst, quoted...)
		}
	}
	return append(append(append(dst, '"'), text...), '"')
}
