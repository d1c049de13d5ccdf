package input

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/puzzleq/puzzleq/internal/input/loosejson"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

const (
	maxFields = 1024
	maxLabels = 1 << 20 // bytes of a puzzle's name and meta, which are stored with its result
)

// resultFields are ignored, so that results with their puzzles can be read again.
var resultFields = [...]string{"moves", "path", "error", "source"}

// An object is the members of a JSON puzzle that are not accounted for yet.
type object struct {
	members []loosejson.Member
	absent  []string // the fields that were expected in vain, which another member may be a slip for
	twice   string   // a field that was given more than once
}

// load starts on a new object, and reports whether it has no more than maxFields.
func (o *object) load(value loosejson.Value) bool {
	*o = object{members: o.members[:0], absent: o.absent[:0]}
	for m := range value.Members {
		o.members = append(o.members, m)
		if len(o.members) > maxFields {
			return false
		}
	}
	return true
}

// remove removes a field and returns its value, or nil if it is absent.
func (o *object) remove(key string) loosejson.Value {
	var found loosejson.Value
	for i, m := range slices.Backward(o.members) {
		if string(m.Key) != key {
			continue
		}
		if found != nil {
			o.twice = key
		}
		found = m.Value
		o.members = slices.Delete(o.members, i, i+1)
	}
	return found
}

// take removes a field that is expected, and returns its value, or nil if it is absent or null.
func (o *object) take(key string) loosejson.Value {
	found := o.remove(key)
	if found == nil {
		o.absent = append(o.absent, key)
	}
	return unlessNull(found)
}

// peek returns a field's value and leaves it in place. It returns nil if the field is absent.
func (o *object) peek(key string) loosejson.Value {
	for _, m := range o.members {
		if string(m.Key) == key {
			return m.Value
		}
	}
	return nil
}

func unlessNull(v loosejson.Value) loosejson.Value {
	if v.IsNull() {
		return nil
	}
	return v
}

// misspelling describes a member that is one slip away from an absent field. It returns "" if there is none.
func (o *object) misspelling() string {
	for _, m := range o.members {
		for _, field := range o.absent {
			if nearMiss(string(m.Key), field) {
				return fmt.Sprintf("unknown field %.40q: did you mean %q?", m.Key, field)
			}
		}
	}
	return ""
}

// readObject fills the board and the job from a JSON puzzle.
func (r *reader) readObject(value loosejson.Value, job *tasks.Job) {
	b, o := &r.board, &r.object
	meta := r.readFields(value, job)
	r.checkSpelling()
	job.Meta = MergeMeta(meta, o.members)
	if len(job.Name)+len(job.Meta) > maxLabels {
		job.Name, job.Meta = "", nil
		b.failf(b.line, "the name and meta are over the limit of %d MiB", maxLabels>>20)
	}
}

// readFields reads the fields that a puzzle has, and returns its meta. It leaves the other members in the object.
func (r *reader) readFields(value loosejson.Value, job *tasks.Job) (meta loosejson.Value) {
	b, o := &r.board, &r.object
	if !o.load(value) {
		b.failf(b.line, "the JSON object is over the limit of %d fields", maxFields)
		o.members = o.members[:0]
		return nil
	}
	o.absent = append(o.absent, "max_moves") // A slip for it is never mere meta, even beside the real one.
	job.Name = o.takeName()
	kind := o.take("kind")
	rows := o.take("grid")
	limit := o.take("max_moves")
	meta = o.take("meta")

	r.readKind(kind, job)
	r.readPuzzle(rows, job)
	r.readMaxMoves(limit, job)
	if o.twice != "" {
		b.failf(b.line, "the field %q is given twice", o.twice)
	}
	return meta
}

// checkSpelling makes a slip the board's fault. It outranks the faults that it causes.
func (r *reader) checkSpelling() {
	if cause := r.object.misspelling(); cause != "" {
		r.board.fault = &tasks.Fault{Line: r.board.line, Cause: cause}
	}
}

// takeName returns the puzzle's name or else its id, unless that is a result's own. It drops a result's fields.
func (o *object) takeName() string {
	id := o.remove("id")
	status := o.remove("status")
	if status != nil && o.peek("path") != nil {
		o.remove("paths") // In anything but a result, it is the user's own.
	}
	for _, field := range resultFields {
		o.remove(field)
	}
	if name := o.take("name"); name != nil {
		return string(name.Text())
	}
	if unlessNull(status) != nil && IsJobID(id) {
		return ""
	}
	return string(unlessNull(id).Text())
}

// IsJobID tells a result's own ID from a key that the caller chose.
func IsJobID(id loosejson.Value) bool {
	if !id.IsString() {
		return false
	}
	_, err := tasks.ParseJobID(string(id.Text()))
	return err == nil
}

func (r *reader) readKind(value loosejson.Value, job *tasks.Job) {
	b := &r.board
	name := bytes.TrimSpace(value.Text())
	if len(name) == 0 {
		return
	}
	kind, err := r.named(string(name))
	if err != nil {
		b.fail(b.line, err.Error())
		return
	}
	job.Puzzle.Kind = kind
	if set := r.abc.SetOf(kind); set != 0 {
		b.Kinds = set
	}
}

// readPuzzle reads the board from "grid" and the kind's own fields, or else from "input".
func (r *reader) readPuzzle(rows loosejson.Value, job *tasks.Job) {
	b := &r.board
	if rows == nil {
		found := r.readInputField(job)
		if found {
			return
		}
	}
	r.readGrid(rows, job)
	if job.Puzzle.Kind == nil || b.params != nil {
		return
	}
	for _, param := range job.Puzzle.Kind.Params {
		r.readParam(r.object.take(param.Name), param)
	}
}

func (r *reader) readParam(value loosejson.Value, param grid.Param) {
	b := &r.board
	if value == nil {
		b.failf(b.line, "the puzzle has no %q", param.Name)
		return
	}
	numbers := []loosejson.Value{value}
	if value.IsArray() {
		numbers = firstElements(value, param.Len+1)
	}
	ok := len(numbers) == param.Len
	for _, number := range numbers {
		n, whole := wholeNumber(number.Text())
		b.params = append(b.params, n)
		ok = ok && whole
	}
	if !ok {
		b.failf(b.line, "%q must be %s, not %.40s", param.Name, plural(param.Len, "whole number"), value)
	}
}

func firstElements(array loosejson.Value, n int) []loosejson.Value {
	elements := make([]loosejson.Value, 0, n)
	for element := range array.Elements {
		elements = append(elements, element)
		if len(elements) == n {
			break
		}
	}
	return elements
}

func (r *reader) readMaxMoves(value loosejson.Value, job *tasks.Job) {
	if value == nil {
		return
	}
	b := &r.board
	n, ok := wholeNumber(value.Text())
	switch {
	case !ok || n < 0:
		b.failf(b.line, `"max_moves" must be a whole number, or 0 for no limit, not %.40s`, value)
	case n == 0:
		job.MaxMoves = tasks.NoLimit
	default:
		job.MaxMoves = n
	}
}
