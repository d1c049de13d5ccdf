// Package verify judges other people's answers, from a file or from a program.
// An answer is right when it says what the judge would under the move limit in
// force, and any shortest path will do.
package verify

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/tasks"
)

// A Reason is why an answer is right or wrong.
type Reason string

// The reasons. Only a Program can Crash or Timeout, and only an Inline line can be Undecided.
const (
	OK           Reason = "ok"
	IllegalMove  Reason = "illegal_move"
	DoesNotWin   Reason = "does_not_win"
	NotShortest  Reason = "not_shortest"
	WrongCount   Reason = "wrong_count"   // not the fewest moves, or not the length of its own path
	WrongVerdict Reason = "wrong_verdict" // about whether the puzzle can be solved
	Missing      Reason = "missing"
	Malformed    Reason = "malformed"
	Crash        Reason = "crash"
	Timeout      Reason = "timeout"
	Undecided    Reason = "undecided" // the search failed, so the true outcome is not known
)

// Reasons returns every reason, in the order that reports list them.
func Reasons() []Reason {
	return []Reason{
		OK, IllegalMove, DoesNotWin, NotShortest, WrongCount, WrongVerdict, Missing, Malformed, Crash, Timeout,
		Undecided,
	}
}

// A Verdict is the judgement of one answer.
type Verdict struct {
	Expected tasks.Result // the puzzle and its true outcome
	Reason   Reason
	Detail   string  // what is wrong, for people; it may quote the answer
	Score    float64 // 1 if it is right; the fewest moves over its own, for a longer path that wins; else 0
	Path     *string // its moves, in the kind's own letters; nil if it gave none

	name string // the answer's own labels
	meta json.RawMessage
}

// ShortDetail returns the Detail without the middle of any long path.
func (v *Verdict) ShortDetail() string {
	shorten := func(text, path string) string {
		return strings.Replace(text, "("+path+")", "("+output.ShortPath(path)+")", 1)
	}
	detail := shorten(v.Detail, v.Expected.Path)
	if v.Path != nil {
		detail = shorten(detail, *v.Path)
	}
	return detail
}

// CSVHeader names the columns of AppendCSV.
const CSVHeader = "number,name,correct,score,reason,path,expected_moves,expected_status,detail,meta,answer_meta\n"

// AppendCSV appends the fields of the verdict's JSON as a line of CSV.
func (v *Verdict) AppendCSV(dst []byte) []byte {
	want := &v.Expected
	var path, moves string
	if v.Path != nil {
		path = *v.Path
	}
	if want.Status.HasPath() {
		moves = strconv.Itoa(want.Moves())
	}
	dst = strconv.AppendInt(dst, int64(want.ID.Number), 10)
	for _, text := range [...]string{
		cmp.Or(want.Name, v.name), strconv.FormatBool(v.Reason == OK), strconv.FormatFloat(v.Score, 'f', -1, 64),
		string(v.Reason), path, moves, string(want.Status), v.Detail, string(want.Meta), string(v.answerMeta()),
	} {
		dst = append(dst, ',')
		dst = output.AppendCSVText(dst, text)
	}
	return append(dst, '\n')
}

// answerMeta leaves out a meta that only repeats the puzzle's.
func (v *Verdict) answerMeta() json.RawMessage {
	if bytes.Equal(v.meta, v.Expected.Meta) {
		return nil
	}
	return v.meta
}

// MarshalJSON returns the verdict as a row for scoring.
func (v Verdict) MarshalJSON() ([]byte, error) {
	row := struct {
		Name           *string         `json:"name"`
		Meta           json.RawMessage `json:"meta"`
		Correct        bool            `json:"correct"`
		Reason         Reason          `json:"reason"`
		ExpectedMoves  *int            `json:"expected_moves"`
		ExpectedStatus tasks.Status    `json:"expected_status"`
		Number         int             `json:"number"`
		Score          float64         `json:"score"`
		Path           *string         `json:"path"`
		Detail         string          `json:"detail,omitempty"`
		AnswerMeta     json.RawMessage `json:"answer_meta,omitempty"`
	}{
		Correct:        v.Reason == OK,
		Reason:         v.Reason,
		ExpectedStatus: v.Expected.Status,
		Number:         v.Expected.ID.Number,
		Score:          v.Score,
		Path:           v.Path,
		Detail:         v.Detail,
		AnswerMeta:     v.answerMeta(),
	}
	if name := cmp.Or(v.Expected.Name, v.name); name != "" {
		row.Name = &name
	}
	if len(v.Expected.Meta) > 0 {
		row.Meta = v.Expected.Meta
	}
	if v.Expected.Status.HasPath() {
		row.ExpectedMoves = new(v.Expected.Moves())
	}
	return json.Marshal(row)
}
