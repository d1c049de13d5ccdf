package store

import (
	"encoding/json"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"
)

// fields are the fields of a Redis hash, or of a step's reply.
type fields map[string]string

// fieldsOf reads what fields.reply returns in Lua.
func fieldsOf(list []any) fields {
	f := make(fields, len(list)/2)
	for i := 0; i+1 < len(list); i += 2 {
		name, _ := list[i].(string)
		value, _ := list[i+1].(string)
		f[name] = value
	}
	return f
}

// fieldsIn reads the reply of a step that replies with fields.
func fieldsIn(reply *redis.Cmd) (fields, error) {
	list, err := reply.Slice()
	return fieldsOf(list), err
}

func (f fields) has(name string) bool { return f[name] != "" }

// int returns 0 for a field that is absent.
func (f fields) int(name string) int { return int(f.int64(name)) }

func (f fields) int64(name string) int64 {
	n, _ := strconv.ParseInt(f[name], 10, 64)
	return n
}

// time reads Unix milliseconds. It returns the zero time for a field that is absent.
func (f fields) time(name string) time.Time {
	if !f.has(name) {
		return time.Time{}
	}
	return time.UnixMilli(f.int64(name)).UTC()
}

// millis is the form in which a step takes a time.
func millis(t time.Time) string { return strconv.FormatInt(t.UnixMilli(), 10) }

// jsonList is the form in which a step takes a list.
func jsonList[T any](items []T) string {
	if len(items) == 0 {
		return "[]"
	}
	text, _ := json.Marshal(items) // Callers pass only strings and numbers.
	return string(text)
}

// increments are amounts to add to the fields of a hash.
type increments map[string]int64

// json writes the amounts as strings, because Lua would round a large number.
func (i increments) json() string {
	digits := make(map[string]string, len(i))
	for field, amount := range i {
		digits[field] = strconv.FormatInt(amount, 10)
	}
	text, _ := json.Marshal(digits) // Strings always marshal.
	return string(text)
}
