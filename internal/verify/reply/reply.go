// Package reply finds the answer in what a language model or a person has written, in time linear in its length.
//
// The answer is in the last place that is marked as one, or else it is the whole reply. It must be nothing but moves,
// their number, or words for "unsolvable". Nothing is ever picked out of prose.
package reply

import (
	"fmt"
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
	text = withoutThinking(text)
	for _, place := range slices.Backward(markedPlaces(text)) {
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
		return Answer{}, fmt.Errorf("no answer is marked in %.60q, and it is not a list of moves", text)
	}
	return answer, nil
}

func isPlainPath(text string, p solver.Puzzle) bool {
	return text != "" && strings.Trim(text, p.Kind.Letters) == ""
}

func withoutThinking(text string) string {
	const end = "</think>"
	if at := strings.LastIndex(text, end); at >= 0 {
		return text[at+len(end):]
	}
	return text
}
