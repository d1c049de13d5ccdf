// Package reply finds the answer in what a language model or a person has written, in time linear in its length.
//
// The answer is in the last place that is marked as one, or else it is the whole reply. It must be nothing but moves,
// their number, or words for "unsolvable". Nothing is ever picked out of prose.
package reply

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/puzzleq/puzzleq/solver"
)

// An Answer is what a reply says: that there is no solution, or else a path, a number of moves, or both.
type Answer struct {
	Unsolvable bool

	HasPath  bool
	Path     string // as the puzzle's kind writes one, though perhaps in the other letter case
	HasMoves bool
	Moves    int
}

// Read returns the answer to a puzzle, which must be valid, or says why the text has no clear one.
func Read(text string, p solver.Puzzle) (Answer, error) {
	if isPlainPath(text, p) {
		return Answer{HasPath: true, Path: p.Kind.TidyPath(text)}, nil
	}
	text = emptyMark.ReplaceAllLiteralString(withoutThinking(text), "")
	for _, place := range slices.Backward(markedPlaces(text)) {
		if place.isLine {
			place.text = answerLines(place.text, p)
		}
		answer, ok := parse(place.text, p)
		if ok {
			return answer, nil
		}
		if place.isSure {
			return Answer{}, fmt.Errorf("its %s holds %.60q, which is not a list of moves", place.name,
				strings.TrimSpace(place.text))
		}
	}
	text = strings.TrimSpace(text)
	answer, ok := parse(text, p)
	if !ok {
		answer, ok = parse(answerLines(afterPhrase(text), p), p)
	}
	if !ok {
		return Answer{}, fmt.Errorf("no answer is marked in %.60q, and it is not a list of moves", text)
	}
	return answer, nil
}

func isPlainPath(text string, p solver.Puzzle) bool {
	return text != "" && strings.Trim(text, p.Kind.Letters) == ""
}

// withoutThinking also leaves out thinking that was cut off before its end.
func withoutThinking(text string) string {
	const start, end = "<think>", "</think>"
	if at := strings.LastIndex(text, end); at >= 0 {
		text = text[at+len(end):]
	}
	before, _, _ := strings.Cut(text, start)
	return before
}

var listItem = regexp.MustCompile(`^\s*(?:[-*•]\s|[*_]*(?i:step |move )?\d+[.):])`)

// answerLines returns the first line that has words, and the lines after it that go on with its moves. A list is taken
// to its end whatever its items hold, so that a part of it is never mistaken for the whole.
func answerLines(text string, p solver.Puzzle) string {
	length := 0
	last := "" // of the lines that have words
	for line := range strings.Lines(text) {
		words := splitWords(line, p.Kind)
		if len(words) > 0 {
			continuesList := listItem.MatchString(last) && listItem.MatchString(line)
			if last != "" && !continuesList && !areMoves(words, p) {
				break
			}
			last = line
		}
		length += len(line)
	}
	return text[:length]
}

func areMoves(words []string, p solver.Puzzle) bool {
	_, ok := pathOf(words, p)
	return ok
}
