package input

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/puzzleq/puzzleq/internal/input/judge"
)

// This file finds where a row ends and a note starts. The rules in notes.go say whether to read a line that way.

// A noteForm is what followed a row on its line.
type noteForm uint8

const (
	noNote      noteForm = iota
	markedNote           // "#..# <- here", which an arrow, a bracket or a quote sets apart
	wordNote             // "#..# goes here"
	headingNote          // "#### Output", which could also be a heading in Markdown
	unclearNote          // "#R.# -> #.R#", which could be cells too
)

// A shape is what the rows of a board look like.
type shape struct {
	kinds judge.KindSet
	cols  int // 0 if it is not known yet
}

func shapeOf(l *line) shape { return shape{kinds: l.kinds, cols: l.width()} }

// holds reports whether the line is a row of that shape.
func (s shape) holds(l *line) bool {
	return l.kinds&s.kinds != 0 && l.even() && (s.cols == 0 || l.width() == s.cols)
}

// mayHaveNote is the quick test that most lines fail: blank lines, sizes, and rows with nothing but cells.
func (l *line) mayHaveNote() bool {
	switch {
	case l.json, l.hashed:
		return !l.long && !l.unended
	case l.width() == 0, l.counting, l.long:
		return false
	}
	return !l.exact || !l.even()
}

// parseRow parses text, without its note if it is then a row of the wanted shape.
func (a *alphabet) parseRow(l *line, text []byte, want shape) {
	a.parse(l, text)
	if want.kinds == 0 || !l.mayHaveNote() {
		return
	}
	isWholeRow := l.exact && want.holds(l)
	mayBeSize := l.hashed && len(l.numbers) == 2
	if isWholeRow || mayBeSize {
		return
	}
	if !a.cutNote(l, text, want) || !want.holds(l) {
		a.parse(l, text)
	}
}

// cutNote fills l with the row that text begins with, and reports whether there is such a row with a note after it.
// It prefers a row of the wanted width with no foreign cell, then any of that width, then any other.
func (a *alphabet) cutNote(l *line, text []byte, want shape) bool {
	start, _ := a.skipCommentMarks(text)
	text = text[:start+len(trimComment(text[start:]))]
	bestEnd, bestRank := 0, 0
	for _, end := range a.rowEnds(text, start, want.kinds) {
		if end == start || a.skipSeparators(text, end) == len(text) {
			continue
		}
		a.parse(l, text[:end])
		if rank := a.rankRow(l, text[:end], want); rank > bestRank {
			bestEnd, bestRank = end, rank
		}
	}
	if bestRank == 0 {
		return false
	}
	a.parse(l, text[:bestEnd])
	l.note = a.formOfNote(l, text[bestEnd:])
	return true
}

// rankRow says how well a line, which was parsed from text, does as a row of the wanted shape. 0 is not at all.
func (a *alphabet) rankRow(l *line, text []byte, want shape) int {
	isWord := a.countGround(l.cells) == 0 && bytes.ContainsFunc(text, unicode.IsLower) // "or", "Bob"
	switch {
	case l.kinds&want.kinds == 0, !l.even(), isWord:
		return 0
	case !want.holds(l):
		return 1
	case !l.exact:
		return 2
	}
	return 3
}

// rowEnds returns the places where a row that begins at start could end, the likeliest first.
func (a *alphabet) rowEnds(text []byte, start int, kinds judge.KindSet) []int {
	var ends []int
	start = a.skipSeparators(text, start)
	firstWord := a.skipWord(text, start)
	if string(text[start:firstWord]) == "#" { // It is a comment mark, or the first of spaced cells.
		ends = append(ends, firstWord)
		start = a.skipSeparators(text, firstWord)
		firstWord = a.skipWord(text, start)
	}
	cellEnds := a.spacedCellEnds(text, start, kinds)
	if len(cellEnds) == 0 || isUnspacedDigits(text[start:firstWord]) {
		return append(a.unspacedRowEnds(text[:firstWord], start, kinds), ends...)
	}
	ends = append(ends, cellEnds...)
	if a.skipSeparators(text, ends[len(ends)-1]) == len(text) { // The line is all cells.
		return nil
	}
	// The last cell may be the note's first word, as in "# . # R is here", or the start of it.
	ends = ends[max(0, len(ends)-2):]
	slices.Reverse(ends)
	next := a.skipSeparators(text, ends[0])
	if c := a.readChar(text[next:]); a.In[c.cell]&kinds != 0 {
		ends = append(ends, next+c.size)
	}
	return ends
}

// unspacedRowEnds is rowEnds for a row that is one word, with which text ends.
func (a *alphabet) unspacedRowEnds(text []byte, start int, kinds judge.KindSet) []int {
	ends := []int{len(text)}
	// A note may touch its row. Its first letters may then be symbols too, as in "#..#blue".
	symbols := a.skipSymbols(text, start, kinds)
	if isLetter(text[symbols:]) {
		beforeLetters := len(bytes.TrimRightFunc(text[:symbols], unicode.IsLetter))
		ends = append(ends, beforeLetters)
		if beforeLetters > start && allHashes(text[start:beforeLetters]) { // "##Output" has no cell O.
			return ends
		}
	}
	return append(ends, symbols)
}

func isUnspacedDigits(word []byte) bool {
	_, isNumber := atoi(word)
	return isNumber && len(word) > 1
}

func (a *alphabet) skipSeparators(text []byte, at int) int {
	return a.skipWhile(text, at, func(c char) bool { return c.count == 0 })
}

func (a *alphabet) skipWord(text []byte, at int) int {
	return a.skipWhile(text, at, func(c char) bool { return c.count > 0 })
}

// skipSymbols skips the symbols of one of the kinds.
func (a *alphabet) skipSymbols(text []byte, at int, kinds judge.KindSet) int {
	return a.skipWhile(text, at, func(c char) bool {
		kinds &= a.In[c.cell]
		return kinds != 0
	})
}

func (a *alphabet) skipWhile(text []byte, at int, skips func(char) bool) int {
	for at < len(text) {
		c := a.readChar(text[at:])
		if !skips(c) {
			break
		}
		at += c.size
	}
	return at
}

// spacedCellEnds returns where each of the words ends that are one symbol of one of the kinds. Among digits any
// number counts as a cell, so that "0 0 7 walls" is not surely two cells and a note.
func (a *alphabet) spacedCellEnds(text []byte, at int, kinds judge.KindSet) []int {
	var ends []int
	quoted := false // the cells have quotes between them
	for at < len(text) {
		wordEnd := a.skipWord(text, at)
		first := a.readChar(text[at:])
		firstEnd := at + first.size
		_, isNumber := wholeNumber(text[at:wordEnd])
		switch {
		case isNumber:
			kinds &= a.In['0']
		case firstEnd == wordEnd:
			kinds &= a.In[first.cell]
		case kinds&a.In[first.cell] != 0 && opensWithMark(text[firstEnd:]): // The note touches the last cell.
			return append(ends, firstEnd)
		default:
			return ends
		}
		if kinds == 0 {
			break
		}
		ends = append(ends, wordEnd)
		at = a.skipSeparators(text, wordEnd)
		separator := text[wordEnd:at]
		if len(ends) == 1 {
			quoted = hasQuote(separator)
		} else if hasQuote(separator) && !quoted { // A string in source code ends here.
			break
		}
	}
	return ends
}

var (
	arrows    = []string{"<", "←"}
	noteMarks = slices.Concat(arrows, []string{"(", "/*", "--", "->", "=>", "→"})
)

func opensWithMark(note []byte) bool { return hasAnyPrefix(note, noteMarks) }

func hasQuote(text []byte) bool { return bytes.ContainsAny(text, `"'`) }

func hasAnyPrefix(text []byte, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) })
}

// formOfNote says what the rest of a row's line is.
func (a *alphabet) formOfNote(row *line, rest []byte) noteForm {
	start := a.skipSeparators(rest, 0)
	text := rest[start:]
	var note line
	a.split(&note, text)

	touchesRow := start == 0
	isCells := a.Having(note.cells)&row.kinds != 0
	switch {
	case a.isClosedHeading(row, rest):
		return headingNote
	case a.holdsRow(&note, row.width()), row.spaced() && a.opensWithCell(rest, row.kinds):
		return unclearNote
	case a.isHeading(row, rest):
		return headingNote
	case isCells:
		return unclearNote
	case opensWithMark(text), hasQuote(rest[:start]):
		return markedNote
	case touchesRow:
		return unclearNote
	}
	return wordNote
}

// opensWithCell reports whether a note could go on with the spaced cells before it.
func (a *alphabet) opensWithCell(rest []byte, kinds judge.KindSet) bool {
	start := a.skipSeparators(rest, 0)
	if hasQuote(rest[:start]) {
		return false
	}
	first := a.readChar(rest[start:])
	isGround := a.In[first.cell]&kinds != 0 && a.ground[first.cell] && !isLetter(rest[start:])
	return isGround || len(a.spacedCellEnds(rest, start, kinds)) > 0
}

// isHeading reports whether a row and the rest of its line could be a heading, such as "### Output" or "###Output".
func (a *alphabet) isHeading(row *line, rest []byte) bool {
	if !allHashes(row.cells) || row.spaced() {
		return false
	}
	start := a.skipSeparators(rest, 0)
	if start == 0 {
		return isLetter(rest)
	}
	closesString := hasQuote(rest[:1])
	return !closesString && !hasAnyPrefix(rest[start:], arrows)
}

// isClosedHeading reports whether a row and the rest of its line are a heading such as "### Case 1 ###".
func (a *alphabet) isClosedHeading(row *line, rest []byte) bool {
	words := bytes.TrimSpace(rest)
	inner := bytes.TrimRight(words, "#")
	isClosed := len(inner) < len(words) && !bytes.Contains(inner, []byte("#"))
	return isClosed && len(inner) > 0 && !bytes.Contains(inner, []byte(">")) && a.isHeading(row, rest)
}

func allHashes(cells []byte) bool { return len(bytes.Trim(cells, "#")) == 0 }

// isLetter reports whether text starts with a letter.
func isLetter(text []byte) bool {
	c, _ := utf8.DecodeRune(text)
	return unicode.IsLetter(c)
}
