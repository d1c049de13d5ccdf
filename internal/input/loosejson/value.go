package input

import (
	"bytes"
	"encoding/json"
)

// A value is valid JSON with no space between its tokens, or nil for none.
// Walking it in place is several times quicker than encoding/json, and keeps
// numbers as they were written.
type value []byte

// A member is one field of an object.
type member struct {
	key   []byte
	value value
}

// text returns a string's contents, and any other value as it is written.
func (v value) text() []byte {
	if len(v) == 0 || v[0] != '"' {
		return v
	}
	if bytes.IndexByte(v, '\\') < 0 {
		return v[1 : len(v)-1]
	}
	var text string
	_ = json.Unmarshal(v, &text) // v is a valid string
	return []byte(text)
}

// elements yields those of an array, or an object's keys and values in turn.
func (v value) elements(yield func(value) bool) {
	start, depth := 1, 0
	for i := 1; i < len(v)-1; i++ {
		switch v[i] {
		case '"':
			for i++; v[i] != '"'; i++ {
				if v[i] == '\\' {
					i++
				}
			}
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		case ',', ':':
			if depth > 0 {
				continue
			}
			if !yield(v[start:i]) {
				return
			}
			start = i + 1
		}
	}
	if start < len(v)-1 {
		yield(v[start : len(v)-1])
	}
}

// members yields those of an object.
func (v value) members(yield func(member) bool) {
	var key value
	for element := range v.elements {
		if key == nil {
			key = element
			continue
		}
		if !yield(member{key.text(), element}) {
			return
		}
		key = nil
	}
}
