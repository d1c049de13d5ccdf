package verify

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// A Sheet is a file of answers, judge output or JSON, to be judged once.
type Sheet struct {
	lines   lines
	answers []Attempt
	used    map[*Attempt]bool
	named   map[string][]int // the answers of each name that are not taken yet
}

// ReadSheet reads all the answers. It fails only if r does: a bad answer gets a verdict.
func ReadSheet(r io.Reader) (*Sheet, error) {
	decoded, err := input.Decode(r)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(decoded)
	if err != nil {
		return nil, err
	}
	text = bytes.TrimSpace(text)
	if !isJSON(text) {
		return &Sheet{used: map[*Attempt]bool{}, lines: lines(text)}, nil
	}
	s := &Sheet{used: map[*Attempt]bool{}, answers: parseJSON(text), named: map[string][]int{}}
	for i := range s.answers {
		if name := s.answers[i].name; name != "" {
			s.named[name] = append(s.named[name], i)
		}
	}
	return s, nil
}

// Judge yields a verdict for each of the solved puzzles, in their order. An answer
// goes to the puzzle of its name where both have one, and otherwise by position.
// Where a puzzle has several answers, the others follow at the end. The problem
// may be nil.
func (s *Sheet) Judge(puzzles iter.Seq2[*tasks.Result, error], problem *grid.Problem) iter.Seq2[Verdict, error] {
	return func(yield func(Verdict, error) bool) {
		judge := func(a *Attempt, want *tasks.Result) bool {
			s.used[a] = true
			return yield(Judge{Problem: problem}.Verdict(a, want), nil)
		}
		again := map[string]tasks.Result{} // the puzzles that have further answers, by name
		for want, err := range puzzles {
			if err == nil {
				err = undecided(want)
			}
			if err != nil {
				yield(Verdict{}, err)
				return
			}
			a := s.take(want, problem)
			if !judge(a, want) {
				return
			}
			if len(s.named[want.Name]) > 0 {
				again[want.Name] = chunk.Keep(want)
			}
		}
		for i := range s.answers {
			a := &s.answers[i]
			want, ok := again[a.name]
			if s.used[a] || !ok {
				continue
			}
			if !judge(a, &want) {
				return
			}
		}
	}
}

// take returns the answer to a puzzle, which claims nothing if there is none.
func (s *Sheet) take(want *tasks.Result, problem *grid.Problem) *Attempt {
	if s.answers == nil {
		return new(s.lines.next(want.Puzzle.Kind, problem))
	}
	if queue := s.named[want.Name]; len(queue) > 0 {
		s.named[want.Name] = queue[1:]
		return &s.answers[queue[0]]
	}
	if at := want.ID.Number - 1; at < len(s.answers) {
		a := &s.answers[at]
		bothNamed := a.name != "" && want.Name != ""
		if !s.used[a] && !bothNamed {
			return a
		}
	}
	return &Attempt{}
}

// Leftover says what Judge found no puzzle for, if anything.
func (s *Sheet) Leftover() string {
	if first, _ := s.lines.cut(); first != "" {
		return fmt.Sprintf("lines after the last puzzle's answer: %d, the first %.40q", s.lines.count(), first)
	}
	count, first := 0, ""
	for i, a := range slices.Backward(s.answers) {
		if s.used[&s.answers[i]] {
			continue
		}
		count++
		first = "has no name"
		if a.name != "" {
			first = fmt.Sprintf("is named %.60q", a.name)
		}
	}
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("answers that match no puzzle: %d; the first %s", count, first)
}
