// Package verify judges other people's answers, from a file or from a program.
// An answer is right when it says what the judge would under the move limit in
// force, and any shortest path will do.
package verify

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// A Reason is why an answer is right or wrong.
type Reason string

// The reasons. Only a Program can Crash or Timeout.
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
)

// Reasons returns every reason, in the order that reports list them.
func Reasons() []Reason {
	return []Reason{
		OK, IllegalMove, DoesNotWin, NotShortest, WrongCount, WrongVerdict, Missing, Malformed, Crash, Timeout,
	}
}

// A Verdict is the judgement of one answer.
type Verdict struct {
	Expected tasks.Result // the puzzle and its true outcome
	Reason   Reason
	Detail   string // what is wrong, for people; it may quote the answer

	name string // the answer's own labels
	meta json.RawMessage
}

// ShortDetail returns the Detail without the middle of a long shortest path.
func (v *Verdict) ShortDetail() string {
	path := v.Expected.Path
	return strings.Replace(v.Detail, "("+path+")", "("+output.ShortPath(path)+")", 1)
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
		Detail         string          `json:"detail,omitempty"`
		AnswerMeta     json.RawMessage `json:"answer_meta,omitempty"`
	}{
		Correct:        v.Reason == OK,
		Reason:         v.Reason,
		ExpectedStatus: v.Expected.Status,
		Number:         v.Expected.ID.Number,
		Detail:         v.Detail,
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
	if !bytes.Equal(v.meta, row.Meta) {
		row.AnswerMeta = v.meta
	}
	return json.Marshal(row)
}

// A claim is what an answer says about its puzzle.
type claim uint8

const (
	nothing claim = iota
	garbled
	solvable
	unsolvable // within the move limit
	invalid
)

// An answer is one reply, in whatever form it came.
type answer struct {
	claim             claim
	hasMoves, hasPath bool
	isLoose           bool // the spacing and letter case of its path do not matter
	used              bool
	moves             int
	path              string
	fault             string // why it is garbled
	name              string
	meta              json.RawMessage
}

func garbledf(format string, args ...any) answer {
	return answer{claim: garbled, fault: fmt.Sprintf(format, args...)}
}

// judge compares an answer with the true outcome. With yesOrNo, it is enough to
// say whether the puzzle can be solved.
func (a *answer) judge(want *tasks.Result, yesOrNo bool) Verdict {
	v := Verdict{Expected: *want, name: a.name, meta: a.meta}
	v.Reason, v.Detail = a.compare(want, yesOrNo)
	return v
}

func (a *answer) compare(want *tasks.Result, yesOrNo bool) (Reason, string) {
	switch {
	case a.claim == nothing:
		return Missing, "no answer"
	case a.claim == invalid && want.Status == tasks.Invalid:
		return OK, ""
	case want.Status == tasks.Invalid:
		return WrongVerdict, "the puzzle is invalid: " + want.Error
	case a.claim == garbled:
		return Malformed, a.fault
	case a.claim == invalid:
		return WrongVerdict, "wrongly called invalid: " + truth(want)
	case a.claim == unsolvable && want.Status == tasks.Solved:
		return WrongVerdict, "wrongly called unsolvable: " + truth(want)
	case a.claim == unsolvable:
		return OK, ""
	case a.hasPath:
		return a.comparePath(want)
	case want.Status != tasks.Solved:
		return WrongVerdict, "wrongly called solvable: " + truth(want)
	case a.hasMoves && a.moves != want.Moves():
		return WrongCount, fmt.Sprintf("says %s, but %s", output.Moves(a.moves), truth(want))
	case !a.hasMoves && !yesOrNo:
		return Malformed, "says solved, but gives neither moves nor a path"
	}
	return OK, ""
}

func (a *answer) comparePath(want *tasks.Result) (Reason, string) {
	path := a.pathFor(want.Puzzle.Kind)
	length := grid.CountMoves(path)
	won, err := want.Puzzle.Replay(path, nil)
	switch {
	case err != nil:
		return IllegalMove, err.Error()
	case !won:
		return DoesNotWin, "the path does not win; " + truth(want)
	case a.hasMoves && a.moves != length:
		return WrongCount, fmt.Sprintf("says %s, but its path has %d", output.Moves(a.moves), length)
	case want.Status != tasks.Solved:
		return WrongVerdict, "wrongly called solvable: " + truth(want)
	case length > want.Moves():
		moves := output.Moves(length)
		return NotShortest, fmt.Sprintf("not the shortest: the path has %s, but %s", moves, truth(want))
	}
	return OK, ""
}

// pathFor returns the answer's path as a kind would write it.
func (a *answer) pathFor(kind *grid.Kind) string {
	if a.isLoose {
		return kind.TidyPath(a.path)
	}
	return a.path
}

// truth puts a valid puzzle's outcome in words.
func truth(want *tasks.Result) string {
	switch {
	case want.Status == tasks.Unsolvable:
		return "it has no solution"
	case want.Status == tasks.OverLimit:
		return fmt.Sprintf("it takes %s, over the limit of %d", output.Moves(want.Moves()), want.Limit())
	case want.Path == "":
		return "it takes 0 moves"
	}
	return fmt.Sprintf("it takes %s (%s)", output.Moves(want.Moves()), want.Path)
}

// undecided is the error for a puzzle whose true outcome is not known.
func undecided(want *tasks.Result) error {
	if want.Status != tasks.Failed {
		return nil
	}
	return fmt.Errorf("cannot judge puzzle %d: %s", want.ID.Number, want.Error)
}
