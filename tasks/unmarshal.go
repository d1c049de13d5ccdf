package tasks

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
)

// UnmarshalJSON reads what MarshalJSON writes, such as the value of a result key. It ignores fields that it does not
// know, and fails with ErrInvalid. A kind that this program does not know becomes a Kind with only its Name.
func (r *Result) UnmarshalJSON(data []byte) error {
	return unmarshal(data, r, "result", (*object).result)
}

// UnmarshalJSON reads what MarshalJSON writes, or the job of a result, as Result.UnmarshalJSON does.
// It does not check the puzzle. Package puzzlefile reads the looser JSON that people write.
func (j *Job) UnmarshalJSON(data []byte) error {
	return unmarshal(data, j, "job", (*object).job)
}

// unmarshal leaves the target as it is if the data is null or wrong.
func unmarshal[T Job | Result](data []byte, target *T, what string, read func(*object) T) error {
	var o object
	if err := json.Unmarshal(data, &o.fields); err != nil {
		return fmt.Errorf("%w %s: it must be a JSON object, not %.40s", ErrInvalid, what, data)
	}
	if o.fields == nil {
		return nil
	}
	value := read(&o)
	if o.fault != "" {
		return fmt.Errorf("%w %s: %s", ErrInvalid, what, o.fault)
	}
	*target = value
	return nil
}

// An object is a JSON object that is being read. It keeps the first fault that is found.
type object struct {
	fields map[string]json.RawMessage
	fault  string
}

func (o *object) result() Result {
	r := Result{ID: o.id(), Outcome: o.outcome(), Job: o.job()}
	r.CountPaths = r.Paths > 0
	if o.has("source") {
		r.File, r.Line = o.numbered("source", "FILE:17")
	}
	if r.Fault != nil {
		r.Fault = faultOf(r.Error, r.File)
	}
	return r
}

// id accepts more than ParseJobID does, since a program may have made a result with no ID.
func (o *object) id() JobID {
	o.require("id")
	batch, number := o.numbered("id", "BATCH:17")
	return JobID{Batch: batch, Number: number}
}

func (o *object) outcome() Outcome {
	o.require("status")
	outcome := Outcome{Status: Status(o.text("status")), Error: o.text("error")}
	if outcome.Status != "" && !slices.Contains(Statuses(), outcome.Status) {
		o.reject("status", fmt.Sprint("be one of ", Statuses()))
	}
	if !outcome.Status.HasPath() {
		return outcome
	}
	o.require("path")
	outcome.Path = o.text("path")
	if o.has("moves") && o.number("moves") != outcome.Moves() {
		o.reject("moves", fmt.Sprintf("be %d, the number of moves in the path", outcome.Moves()))
	}
	outcome.Paths = o.number("paths")
	if o.has("paths") && outcome.Paths < 1 {
		o.reject("paths", "be at least 1")
	}
	return outcome
}

// faultOf parts the error of an invalid result into its line and its cause.
func faultOf(text, file string) *Fault {
	rest, hasFile := strings.CutPrefix(text, file+":")
	digits, cause, hasCause := strings.Cut(rest, ": ")
	line, err := strconv.Atoi(digits)
	if file == "" || !hasFile || !hasCause || err != nil {
		return &Fault{Cause: text}
	}
	return &Fault{Line: line, Cause: cause}
}

func (o *object) job() Job {
	job := Job{Puzzle: o.puzzle(), MaxMoves: o.maxMoves(), Name: o.text("name"), Meta: o.meta()}
	errorIsFault := !o.has("status") || Status(o.text("status")) == Invalid // That of a failed result is not.
	if o.has("error") && errorIsFault {
		job.Fault = &Fault{Cause: o.text("error")}
	}
	return job
}

func (o *object) puzzle() solver.Puzzle {
	var p solver.Puzzle
	if o.has("kind") {
		p.Kind = kindOrName(o.text("kind"))
	}
	if !o.has("grid") {
		return p
	}
	o.require("kind")
	p.Board = o.board()
	if p.Kind == nil {
		return p
	}
	for _, param := range p.Kind.Params {
		p.Params = append(p.Params, o.param(param)...)
	}
	return p
}

func kindOrName(name string) *grid.Kind {
	kind, err := solver.KindNamed(name)
	if err != nil {
		return &grid.Kind{Name: name}
	}
	return kind
}

func (o *object) board() grid.Board {
	rows := field[[]string](o, "grid", "be an array of strings")
	cells := []byte(strings.Join(rows, ""))
	if len(cells) == 0 {
		o.reject("grid", "have cells")
		return grid.Board{}
	}
	for i, row := range rows {
		if len(row) != len(rows[0]) {
			o.failf(`row %d of "grid" has %d cells, but row 1 has %d`, i+1, len(row), len(rows[0]))
		}
	}
	return grid.Board{Rows: len(rows), Cols: len(rows[0]), Cells: cells}
}

func (o *object) param(param grid.Param) []int {
	o.require(param.Name)
	if param.Len == 1 {
		return []int{o.number(param.Name)}
	}
	rule := fmt.Sprintf("be an array of %d whole numbers", param.Len)
	numbers := field[[]int](o, param.Name, rule)
	if len(numbers) != param.Len {
		o.reject(param.Name, rule)
	}
	return numbers
}

func (o *object) maxMoves() int {
	limit := o.number("max_moves")
	if limit < 0 {
		o.reject("max_moves", "be a whole number, or 0 for no limit")
	}
	if limit == 0 && o.has("max_moves") {
		return NoLimit
	}
	return limit
}

func (o *object) meta() json.RawMessage {
	var compact bytes.Buffer
	_ = json.Compact(&compact, o.fields["meta"]) // It fails only if there is none.
	return compact.Bytes()
}

// numbered reads a text that ends in a colon and a number.
func (o *object) numbered(name, example string) (string, int) {
	text := o.text(name)
	colon := strings.LastIndexByte(text, ':')
	number, err := strconv.Atoi(text[colon+1:])
	if colon < 0 || err != nil {
		o.reject(name, "look like "+example)
		return "", 0
	}
	return text[:colon], number
}

func (o *object) text(name string) string { return field[string](o, name, "be a string") }
func (o *object) number(name string) int  { return field[int](o, name, "be a whole number") }

// field returns the value of a field, or the zero value if there is none.
func field[T string | int | []string | []int](o *object, name, rule string) T {
	var value T
	if !o.has(name) {
		return value
	}
	if err := json.Unmarshal(o.fields[name], &value); err != nil {
		o.reject(name, rule)
	}
	return value
}

// has reports whether a field is there and is not null.
func (o *object) has(name string) bool {
	value, found := o.fields[name]
	return found && string(value) != "null"
}

func (o *object) require(name string) {
	if !o.has(name) {
		o.failf("it has no %q", name)
	}
}

func (o *object) reject(name, rule string) {
	o.failf("%q must %s, not %.40s", name, rule, o.fields[name])
}

func (o *object) failf(format string, args ...any) {
	if o.fault == "" {
		o.fault = fmt.Sprintf(format, args...)
	}
}
