package loosejson

import (
	"bytes"
	"encoding/json"
)

// A Value is valid JSON with no space between its tokens, or nil for none.
// Walking it in place is several times quicker than encoding/json, and keeps
// numbers as they were written.
type Value []byte

// Parse is the strict check. It returns a record's text as a Value, or says why it is not JSON.
func Parse(text []byte) (Value, error) {
	if json.Valid(text) {
		return text, nil
	}
	return nil, json.Unmarshal(text, new(json.RawMessage))
}

// A Member is one field of an object.
type Member struct {
	Key   []byte
	Value Value
}

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return len(v) > 0 && v[0] == '{' }

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return len(v) > 0 && v[0] == '[' }

// IsString reports whether the value is a string.
func (v Value) IsString() bool { return len(v) > 0 && v[0] == '"' }

// IsNull reports whether the value is null.
func (v Value) IsNull() bool { return string(v) == "null" }

// Text returns a string's contents, and any other value as it is written.
func (v Value) Text() []byte {
	if !v.IsString() {
		return v
	}
	if bytes.IndexByte(v, '\\') < 0 {
		return v[1 : len(v)-1]
	}
	var text string
	_ = json.Unmarshal(v, &text) // It is a valid string.
	return []byte(text)
}

// Elements yields the elements of an array, or an object's keys and values in turn.
func (v Value) Elements(yield func(Value) bool) {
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

// Members yields the members of an object.
func (v Value) Members(yield func(Member) bool) {
	var key Value
	for element := range v.Elements {
		if key == nil {
			key = element
			continue
		}
		if !yield(Member{Key: key.Text(), Value: element}) {
			return
		}
		key = nil
	}
}
