package sokoban

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/puzzleq/puzzleq/solver/grid"
)

// This file finds which lines are a level's. A damaged row must stay among them,
// or the rows above it would pass for a whole level and get a wrong answer.

const (
	maxForeign = 2           // A row may have this many other characters, and still be taken for a damaged one.
	maxLines   = 4 * maxSide // are looked through for the player
)

// levelLines returns the lines from the nth on that belong to one level, without their comments.
// They include a blank line only if the player could walk across it.
func levelLines(text grid.Text, n int) []string {
	first := rowLines(text, n)
	all := first
	for len(all) > 0 && len(all) < maxLines && !isMarble(all) && needsMoreRows(all) {
		if gap, ok := text.Line(n + len(all)); !ok || !isBlank(gap) {
			break
		}
		more := rowLines(text, n+len(all)+1)
		if len(more) == 0 || hasPlayer(all) && hasPlayer(more) {
			break
		}
		all = slices.Concat(all, []string{""}, more)
	}
	if len(all) == len(first) {
		return first
	}
	gapRow := outline(first).Rows
	if top, bottom, ok := playersRows(outline(all)); ok && top < gapRow && bottom >= gapRow {
		return all
	}
	return first
}

// rowLines returns the rows from the nth line on, up to any line that is none.
func rowLines(text grid.Text, n int) []string {
	if isStarsAboveWall(text, n) {
		return nil
	}
	var rows []string
	for {
		line, _ := text.Line(n + len(rows))
		line = withoutComment(line)
		if !isRow(line, rows) {
			return rows
		}
		rows = append(rows, line)

		// In these cases, waiting for another line would hold up a puzzle that is whole.
		endsRuns := strings.Contains(line, "|") && !strings.HasSuffix(line, "|") && !needsMoreRows(rows)
		isOtherKind := !text.Expected && (strings.ContainsAny(line, marblePieces) || len(rows) == maxLines)
		if endsRuns || isOtherKind && !hasAny(rows, movers) {
			return rows
		}
	}
}

// isStarsAboveWall tells a line between two levels from the top of one that is walled by boxes.
func isStarsAboveWall(text grid.Text, n int) bool {
	if line, _ := text.Line(n); !isStars(line) {
		return false
	}
	next, _ := text.Line(n + 1)
	return strings.Contains(next, "#")
}

func isRow(line string, above []string) bool {
	if len(above) == 0 {
		return isFirstRow(line)
	}
	return isNextRow(line, above)
}

// isFirstRow tells a row, even a damaged one, from a title such as "#12" or "C#".
func isFirstRow(line string) bool {
	switch {
	case strings.Contains(line, "|") && strings.ContainsAny(line, movers) && foreignIn(line) == "":
		return true
	case foreignIn(line) != "":
		return isRowWithSlip(line) && strings.Count(line, "#") >= 3
	}
	return isPlainRow(line)
}

// isNextRow takes the rows above the line. Unless they make a whole level, it accepts any line that may be one.
func isNextRow(line string, above []string) bool {
	inner := strings.TrimLeft(line, floors+"\t")
	switch {
	case line == "":
		return false
	case len(above) > maxLines: // The level is invalid, and not worth a closer look at each line.
		return isPlainRow(line)
	case inner == "" || isStars(line): // It may be a line between two levels.
		return !isClosedBelow(above)
	case isPlainRow(line), foreignIn(line) == "" && !strings.ContainsAny(line, digits):
		return true
	case isRowWithSlip(line) && strings.HasPrefix(inner, "#") && strings.Count(line, "#") > 1:
		return true
	}
	return (strings.ContainsAny(inner[:1], "#|") || isRowWithSlip(line)) && needsMoreRows(above)
}

func isPlainRow(line string) bool {
	return foreignIn(line) == "" && strings.ContainsAny(line, "#*"+movers) && !endsInDigit(line)
}

func isRowWithSlip(line string) bool {
	return utf8.RuneCountInString(foreignIn(line)) <= maxForeign && strings.Contains(line, "#") && !endsInDigit(line)
}

func endsInDigit(line string) bool { return strings.TrimRight(line, digits) != line }

func isStars(line string) bool { return len(line) >= 5 && strings.Trim(line, "* ") == "" }

func hasAny(lines []string, chars string) bool {
	return slices.ContainsFunc(lines, func(line string) bool { return strings.ContainsAny(line, chars) })
}

func hasPlayer(lines []string) bool { return hasAny(lines, "@+") }

func isMarble(lines []string) bool { return hasAny(lines, marblePieces) && !hasAny(lines, movers) }

// needsMoreRows reports whether some rows have no player yet, or have a wall above the player but none below.
func needsMoreRows(rows []string) bool {
	if !hasPlayer(rows) {
		return true
	}
	b := outline(rows)
	top, bottom, ok := playersRows(b)
	return ok && top > 0 && bottom == b.Rows-1
}

func isClosedBelow(rows []string) bool {
	if !hasPlayer(rows) {
		return false
	}
	b := outline(rows)
	_, bottom, ok := playersRows(b)
	return !ok || bottom < b.Rows-1
}

// outline returns the board of some lines as well as it can, or an empty one if it is too large.
func outline(lines []string) grid.Board {
	floorIfForeign := func(c rune) rune {
		if isForeign(c) {
			return '-'
		}
		return c
	}
	var rows []string
	for _, line := range lines {
		if row := strings.Trim(strings.Map(floorIfForeign, line), "|"); row != "" {
			rows = append(rows, strings.TrimRight(row, digits))
		}
	}
	b, _, _ := parseLevel([]string{strings.Join(rows, "|")})
	return b
}

// playersRows returns the first and last row that the player could walk to, if there is a player.
func playersRows(b grid.Board) (top, bottom int, ok bool) {
	if playerAt(b) < 0 {
		return 0, 0, false
	}
	var r room
	r.survey(b)
	cells := r.cellOf[1:]
	return slices.Min(cells) / b.Cols, slices.Max(cells) / b.Cols, true
}
