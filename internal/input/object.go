package input

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/korean"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// maxLabels bounds the bytes of a puzzle's name and meta, which are stored with its result.
const maxLabels = 1 << 20

// An object is the members of a JSON puzzle that are not accounted for yet.
type object struct {
	members []member
	absent  []string // the fields that were looked for in vain
	twice   string   // a field that was given more than once
}

// take removes a field and returns its value, or nil if it is absent or null.
func (o *object) take(key string) (found value) {
	for i, m := range slices.Backward(o.members) {
		if string(m.key) != key {
			continue
		}
		if found != nil {
			o.twice = key
		}
		found = m.value
		o.members = slices.Delete(o.members, i, i+1)
	}
	if found == nil {
		o.absent = append(o.absent, key)
	}
	if string(found) == "null" {
		return nil
	}
	return found
}

// readRecord emits the job that the record describes.
func (r *reader) readRecord() {
	rec := &r.record
	job := tasks.Job{Line: rec.line, Puzzle: solver.Puzzle{Kind: r.Kind}}
	b := board{line: rec.line, kinds: r.abc.allowed, cells: r.scratch[:0]}
	text := r.asUTF8(rec.text)
	if rec.fault == "" && !json.Valid(text) {
		rec.fail("malformed JSON: " + json.Unmarshal(text, new(json.RawMessage)).Error())
	} else if rec.fault == "" && text[0] != '{' {
		rec.fail(fmt.Sprintf("a puzzle is a JSON object, not %.40s", text))
	}
	if b.fail(rec.line, rec.fault); b.fault == nil {
		r.readObject(text, &b, &job)
	}
	r.scratch = b.cells
	r.finish(&b, &job)
}

// asUTF8 takes text that is not UTF-8 for CP949, and says so once a file.
func (r *reader) asUTF8(text []byte) []byte {
	if r.record.fault != "" || utf8.Valid(text) {
		return text
	}
	if !r.recode {
		r.recode = true
		r.Warn(fmt.Sprintf("%s:%d: the JSON is not UTF-8; its names and meta were read as CP949", r.name, r.record.line))
	}
	text, _ = korean.EUCKR.NewDecoder().Bytes(text) // it replaces what it cannot decode
	return text
}

func (r *reader) readObject(text value, b *board, job *tasks.Job) {
	const maxFields = 1024
	o := &r.object
	*o = object{members: o.members[:0], absent: o.absent[:0]}
	for m := range text.members {
		if o.members = append(o.members, m); len(o.members) > maxFields {
			b.fail(b.line, fmt.Sprintf("the JSON object is over the limit of %d fields", maxFields))
			return
		}
	}
	id, status := o.take("id"), o.take("status")
	for _, ofResult := range [...]string{"moves", "path", "error", "source"} {
		o.take(ofResult)
	}
	o.absent = append(o.absent[:0], "max_moves") // a second limit is never mere meta
	name, kind, rows, limit, meta := o.take("name"), o.take("kind"), o.take("grid"), o.take("max_moves"), o.take("meta")
	job.Name = string(name.text())
	if name == nil && (status == nil || !isJobID(id.text())) {
		job.Name = string(id.text())
	}

	r.readKind(kind, b, job)
	r.readGrid(rows, b)
	if job.Puzzle.Kind == nil {
		job.Puzzle.Kind = r.abc.recognise(b.cells)
	}
	if job.Puzzle.Kind != nil {
		for _, param := range job.Puzzle.Kind.Params {
			readParam(o.take(param.Name), param, b)
		}
	}
	if n, ok := limit.integer(); limit != nil && (!ok || n < 0) {
		b.fail(b.line, fmt.Sprintf(`"max_moves" must be a whole number, or 0 for no limit, not %.40s`, limit))
	} else if job.MaxMoves = n; ok && n == 0 {
		job.MaxMoves = tasks.NoLimit
	}
	if o.twice != "" {
		b.fail(b.line, fmt.Sprintf("the field %q is given twice", o.twice))
	}
	// A misspelt field outranks the faults that it causes.
	for _, m := range o.members {
		if at := slices.IndexFunc(o.absent, func(field string) bool { return nearMiss(string(m.key), field) }); at >= 0 {
			b.fault = &tasks.Fault{Line: b.line, Cause: fmt.Sprintf("unknown field %.40q: did you mean %q?", m.key, o.absent[at])}
			break
		}
	}
	if job.Meta = mergeMeta(meta, o.members); len(job.Name)+len(job.Meta) > maxLabels {
		job.Name, job.Meta = "", nil
		b.fail(b.line, fmt.Sprintf("the name and meta are over the limit of %d MiB", maxLabels>>20))
	}
}

// isJobID tells a result's own ID from a key that the caller chose.
func isJobID(id []byte) bool {
	_, number, _ := bytes.Cut(id, []byte(":"))
	_, ok := atoi(number)
	return ok
}

func (r *reader) readKind(name value, b *board, job *tasks.Job) {
	text := string(bytes.TrimSpace(name.text()))
	if text == "" || r.Kind != nil && strings.EqualFold(text, r.Kind.Name) {
		return
	}
	kind, err := solver.KindNamed(text)
	switch {
	case err != nil:
		b.fail(b.line, err.Error())
	case r.Kind != nil:
		b.fail(b.line, fmt.Sprintf("the puzzle's kind is %s, but %s was asked for", kind.Name, r.Kind.Name))
	default:
		job.Puzzle.Kind, b.kinds = kind, r.abc.setOf(kind)
	}
}

// readGrid reads one string, or an array of rows, each a string or an array of cells.
func (r *reader) readGrid(rows value, b *board) {
	l := &r.later
	addText := func(text []byte) {
		if len(text) == 0 || r.abc.having(text) == 0 {
			if r.abc.split(l, text); l.width() > 0 && !l.even() {
				b.fail(b.line, fmt.Sprintf("row %d has spaces between some cells only", b.rows+1))
			}
			text = l.cells
		}
		if len(text) > 0 {
			r.addRow(b, text, b.line)
		}
	}
	switch {
	case rows == nil:
		b.fail(b.line, `the puzzle has no "grid"`)
	case rows[0] == '"':
		for text := range bytes.FieldsFuncSeq(rows.text(), func(c rune) bool { return c == '\n' || c == '\r' }) {
			addText(text)
		}
	case rows[0] == '[':
		for row := range rows.elements {
			switch row[0] {
			case '"':
				addText(row.text())
			case '[':
				r.addCells(row, b)
			default:
				b.fail(b.line, fmt.Sprintf("row %d must be a string or an array of cells, not %.40s", b.rows+1, row))
			}
			if b.fault != nil {
				return
			}
		}
	default:
		b.fail(b.line, fmt.Sprintf(`"grid" must be a string or an array of rows, not %.40s`, rows))
	}
}

func (r *reader) addCells(row value, b *board) {
	cells := r.later.cells[:0]
	for cell := range row.elements {
		text := bytes.TrimSuffix(cell.text(), []byte(".0"))
		if len(text) != 1 || r.abc.fold[text[0]] == 0 {
			b.fail(b.line, fmt.Sprintf("%.40s in row %d, column %d is not one cell", cell, b.rows+1, len(cells)+1))
			return
		}
		if cells = append(cells, r.abc.fold[text[0]]); len(cells) > r.abc.maxSide {
			break
		}
	}
	r.later.cells = cells
	r.addRow(b, cells, b.line)
}

func readParam(numbers value, param grid.Param, b *board) {
	if numbers == nil {
		b.fail(b.line, fmt.Sprintf("the puzzle has no %q", param.Name))
		return
	}
	end, whole := len(b.params)+param.Len, true
	add := func(number value) bool {
		n, ok := number.integer()
		b.params, whole = append(b.params, n), ok
		return ok && len(b.params) <= end
	}
	if numbers[0] == '[' {
		numbers.elements(add)
	} else {
		add(numbers)
	}
	if !whole || len(b.params) != end {
		b.fail(b.line, fmt.Sprintf("%q must be %s, not %.40s", param.Name, plural(param.Len, "whole number"), numbers))
	}
}

// integer reads a whole number, also as 12.0 or "12".
func (v value) integer() (int, bool) {
	return wholeNumber(v.text())
}

// nearMiss reports whether key is field but for letter case, punctuation and
// one slip after the first letter. So "game" is not taken for "name".
func nearMiss(key, field string) bool {
	bare := func(c rune) rune {
		if c == '_' || c == '-' || c == ' ' {
			return -1
		}
		return c
	}
	a, b := strings.Map(bare, strings.ToLower(key)), strings.Map(bare, field)
	if a == "" || a[0] != b[0] {
		return false
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) < len(b) {
		a, b = b, a
	}
	return len(a) <= 1 || a[1:] == b ||
		len(a) == len(b) && (a[1:] == b[1:] || a[0] == b[1] && a[1] == b[0] && a[2:] == b[2:])
}

// mergeMeta returns meta as it is, or with unknown fields one object sorted by
// key. A meta that cannot be merged without loss stays whole under "meta".
func mergeMeta(meta value, unknown []member) json.RawMessage {
	if len(unknown) == 0 {
		return json.RawMessage(bytes.Clone(meta))
	}
	if len(meta) > maxLabels {
		return json.RawMessage(meta)
	}
	byKey := func(a, b member) int { return bytes.Compare(a.key, b.key) }
	own := []member{{[]byte("meta"), meta}}
	if meta == nil || meta[0] == '{' {
		inner := slices.Collect(meta.members)
		slices.SortStableFunc(unknown, byKey)
		clashes := func(m member) bool {
			_, found := slices.BinarySearchFunc(unknown, m, byKey)
			return found
		}
		if !slices.ContainsFunc(inner, clashes) {
			own = inner
		}
	}
	all := slices.Concat(own, unknown)
	slices.SortStableFunc(all, byKey)
	merged := []byte{'{'}
	for _, m := range all {
		key, _ := json.Marshal(string(m.key)) // a string always marshals
		merged = append(append(append(append(merged, key...), ':'), m.value...), ',')
	}
	merged[len(merged)-1] = '}'
	return merged
}
