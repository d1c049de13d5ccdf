package sokoban

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/puzzleq/puzzleq/solver/grid"
)

var (
	// "Author: NAME" or "; Title: NAME"
	fieldLine = regexp.MustCompile(`^[\s;]*([A-Za-z][A-Za-z -]{0,30}):(.*)$`)
	// "; 12"
	numberLine = regexp.MustCompile(`^\s*;\s*\d+\s*$`)
	// "Solution/Moves" or "rrUL3d", but not "Dull"
	solutionLine = regexp.MustCompile(`^\s*((?i:solution|snapshot|savegame)\b.*|[lurdLURD\d()]*` +
		`([lurd][LURD]|[LURD]{2}|\d[lurdLURD])[lurdLURD\d()]*|[lurd]+)\s*$`)
)

const maxCommentLines = 200

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

func isRemark(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), ";") }

func isPlainText(line string) bool {
	return !isBlank(line) && !isRemark(line) && !fieldLine.MatchString(line)
}

// fieldIn returns the parts of a line such as "Author: NAME", with the key in small letters. Other lines have no key.
func fieldIn(line string) (key, value string) {
	match := fieldLine.FindStringSubmatch(line)
	if match == nil {
		return "", ""
	}
	return strings.ToLower(strings.TrimSpace(match[1])), strings.TrimSpace(match[2])
}

func titleIn(line string) string {
	if key, value := fieldIn(line); key == "title" {
		return value
	}
	return ""
}

// isInCommentAfter reports whether the line after the nth is between a bare "Comment:" and its "Comment-End:".
// Anything may stand there, even rows.
func isInCommentAfter(text grid.Text, n int, isInComment bool) bool {
	line, _ := text.Line(n)
	key, value := fieldIn(line)
	if isInComment {
		return key != "comment-end"
	}
	if key != "comment" || value != "" {
		return false
	}
	for later := n + 1; later <= n+maxCommentLines; later++ {
		line, ok := text.Line(later)
		key, _ := fieldIn(line)
		if !ok || key == "comment" || key == "comment-end" {
			return key == "comment-end"
		}
	}
	return false
}

// titleOfLevelBefore returns the notes up to a "Title:" line that names the level before the text, if there is one.
// One that is parted from that level by a blank line, and from the next by none, names the next.
func titleOfLevelBefore(text grid.Text) grid.Reading {
	var found grid.Reading
	var isParted, inComment bool
	for n := 0; ; n++ {
		line, ok := text.Line(n)
		switch {
		case !ok || isBlank(line) && found.Lines > 0:
			return found
		case inComment:
		case isBlank(line):
			isParted = true
		case isFirstRow(withoutComment(line)) || mayStartOtherPuzzle(text, n):
			return grid.Reading{}
		case titleIn(line) != "" && found.Lines == 0:
			found = grid.Reading{Lines: n + 1, Name: titleIn(line)}
			if !isParted {
				return found
			}
		}
		inComment = isInCommentAfter(text, n, inComment)
	}
}

// nameAmong returns the name that a level gets from the last paragraph of the notes before it. It is final if it is
// from a "Title:" line that no blank line parts from the level.
func nameAmong(notes []string) (name string, isFinal bool) {
	isParted := len(notes) > 0 && isBlank(notes[len(notes)-1])
	lines := lastParagraph(notes)
	var number, remark string
	for _, line := range lines {
		key, _ := fieldIn(line)
		text := strings.Trim(line, "; \t")
		switch {
		case titleIn(line) != "":
			return titleIn(line), !isParted
		case numberLine.MatchString(line):
			number = text
		case isRemark(line) && key == "" && text != "":
			remark = text
		}
	}
	if number == "" && remark == "" && len(lines) > 0 && isTitleLine(lines[0]) {
		return strings.TrimSpace(lines[0]), false
	}
	return cmp.Or(number, remark), false
}

func lastParagraph(lines []string) []string {
	for len(lines) > 0 && isBlank(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	for i, line := range slices.Backward(lines) {
		if isBlank(line) {
			return lines[i+1:]
		}
	}
	return lines
}

// isTitleLine refuses a field, a solution, a size, and a line of dashes or the like.
func isTitleLine(line string) bool {
	hasWord := strings.ContainsFunc(line, func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) })
	return hasWord && isPlainText(line) && !solutionLine.MatchString(line) && !sizeLine.MatchString(line)
}
