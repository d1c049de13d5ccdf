package sokoban

import (
	"regexp"
	"strings"

	"github.com/puzzleq/puzzleq/solver/grid"
)

// maxNoteBytes is how much is read as the notes before one level. It leaves room for the level in a grid.Text.
const maxNoteBytes = 32 << 10

// readText reads a level with the notes before it. It leaves those after it to the next call, so that
// a level on a pipe does not wait for them.
func readText(text grid.Text) grid.Reading {
	if text.AwaitsTitle {
		if title := titleOfLevelBefore(text); title.Lines > 0 {
			return title
		}
	}
	notes, rows := findLevel(text)
	if rows == nil {
		return grid.Reading{Lines: len(notes)}
	}
	name, isFinal := nameAmong(notes)
	board, faultLine, err := parseLevel(rows)
	reading := grid.Reading{Lines: len(notes) + len(rows), Line: len(notes) + faultLine, Name: name, Board: board}
	reading.AwaitsTitle = !isFinal
	if err != nil {
		reading.Fault = err.Error()
	}
	return reading
}

// findLevel returns the notes at the start of a text, and the lines of the level after them if there is one.
// The notes end before anything that may be a puzzle of another kind.
func findLevel(text grid.Text) (notes, rows []string) {
	var size, plainLines int
	inComment := false
	for size < maxNoteBytes {
		line, ok := text.Line(len(notes))
		if !ok {
			break
		}
		if !inComment {
			rows = levelLines(text, len(notes))
			if isLevel(rows, text.Expected) {
				return notes, rows
			}
			if len(rows) > 1 || mayStartOtherPuzzle(text, len(notes)) {
				break
			}
		}
		if isPlainText(line) && !inComment {
			plainLines++
		}
		if plainLines > 2 && !text.Expected {
			break // It may be the end of a puzzle that is written loosely, which must not wait for more.
		}
		inComment = isInCommentAfter(text, len(notes), inComment)
		notes = append(notes, line)
		size += len(line) + 1
	}
	return notes, nil
}

// isLevel tells a level, even a malformed one, from a banner and from a marble board.
func isLevel(rows []string, expected bool) bool {
	cells := strings.Join(rows, "")
	switch {
	case strings.ContainsAny(cells, movers):
		hasBoth := strings.ContainsAny(cells, "$*") && strings.ContainsAny(cells, "@+")
		return hasBoth || strings.Contains(cells, "#")
	case strings.ContainsAny(cells, marblePieces):
		return false
	}
	return expected && len(rows) >= 3 && strings.Contains(cells, "#")
}

var (
	// "7 7"
	sizeLine = regexp.MustCompile(`^\s*\d+\s+\d+\s*$`)

	wholePuzzleLine = anyOf(
		`\{.*`, `\[\s*(\{.*)?`, // JSON
		`(\d+\s+)?[A-Zox.]{16,}(\s+\d+)?`, // a rushhour board
		`[XG.]*P[XG.]*P[XG.]*`,            // a pacman board of one row
	)
	otherRowLine = anyOf(
		`[01]( [01]){2,}`,                                        // of rectangle
		`[A-Zox.]*([A-Z][o.]|AA)[A-Zox.]*`, `[o.x]{3,}[A-Zox.]*`, // of pacman or rushhour
	)
)

// anyOf matches a whole line, but for spaces at its ends.
func anyOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(`^\s*(` + strings.Join(patterns, "|") + `)\s*$`)
}

// mayStartOtherPuzzle takes the nth line, at which no level starts. Right above one, "Box" or "7 7" is only a note.
func mayStartOtherPuzzle(text grid.Text, n int) bool {
	line, _ := text.Line(n)
	if wholePuzzleLine.MatchString(line) {
		return true
	}
	if !sizeLine.MatchString(line) && !otherRowLine.MatchString(line) {
		return false
	}
	if next, _ := text.Line(n + 1); isBlank(next) {
		n++
	}
	return !isLevel(rowLines(text, n+1), text.Expected)
}
