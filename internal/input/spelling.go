package input

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/puzzleq/puzzleq/internal/input/scan"
)

// This file turns the characters of a line into cells. Its cases are in testdata/spelling.txt.

// commentMarks may stand before a row, in a comment or a quotation.
const commentMarks = "*/>%-`"

// unknownCell stands for a character or a word that no kind has.
const unknownCell = '?'

// skipCommentMarks returns where text starts after its indentation and comment marks, and how many marks there are.
func (a *alphabet) skipCommentMarks(text []byte) (start, marks int) {
	for start < len(text) && a.In[text[start]] == 0 {
		c, size := utf8.DecodeRune(text[start:])
		switch {
		case startsNegativeNumber(text[start:]):
			return start, marks
		case strings.ContainsRune(commentMarks, c):
			marks++
		case !scan.IsSpace(c):
			return start, marks
		}
		start += size
	}
	return start, marks
}

func startsNegativeNumber(text []byte) bool {
	return len(text) > 1 && text[0] == '-' && isDigit(text[1])
}

// trimComment removes a "//" comment from the end of text. An answer such as "-1 // too far" keeps it, and so is text.
func trimComment(text []byte) []byte {
	if bytes.IndexByte(text, '/') < 0 { // This is quicker than Cut, and true of nearly every line.
		return text
	}
	if startsNegativeNumber(text) {
		return text
	}
	text, _, _ = bytes.Cut(text, []byte("//"))
	return text
}

// split sets l's cells and words.
func (a *alphabet) split(l *line, text []byte) {
	cells, ends := l.cells[:0], l.ends[:0]
	wordStart := 0
	for i := 0; i < len(text); i++ {
		if c := text[i]; c < utf8.RuneSelf && a.In[c] != 0 { // Nearly every byte is a symbol as it stands.
			cells = append(cells, c)
			continue
		}
		char := char{size: 1}
		if text[i] != ' ' { // A space is the common separator, and needs no call.
			char = a.readChar(text[i:])
		}
		for range char.count {
			cells = append(cells, char.cell)
		}
		isPadding := text[i] == 0 // UTF-16 that was not recognised has a zero after each character.
		if char.count == 0 && !isPadding && len(cells) > wordStart {
			ends = append(ends, len(cells))
			wordStart = len(cells)
		}
		i += char.size - 1
	}
	if len(cells) > wordStart {
		ends = append(ends, len(cells))
	}
	l.cells, l.ends = cells, ends
}

// A char is what some bytes of a line stand for.
type char struct {
	size  int // in bytes
	cell  byte
	count int // of that cell, which is 0 for a separator
}

// readChar reads the character at the start of text.
func (a *alphabet) readChar(text []byte) char {
	c := text[0]
	switch {
	case c >= utf8.RuneSelf:
		return a.readWideChar(text)
	case a.In[c] != 0:
		return char{size: 1, cell: c, count: 1}
	case endsLiteralOrComment(text):
		return char{size: 2}
	case c == '`', a.fold[c] == 0:
		return char{size: 1}
	}
	return char{size: 1, cell: a.fold[c], count: 1}
}

// endsLiteralOrComment is for rows copied from source code, which may end in `\n` or `*/`.
func endsLiteralOrComment(text []byte) bool {
	if len(text) < 2 {
		return false
	}
	pair := string(text[:2])
	return pair == `\n` || pair == "*/"
}

func (a *alphabet) readWideChar(text []byte) char {
	c, size := utf8.DecodeRune(text)
	switch {
	case c == '…': // A word processor makes this of three dots.
		return char{size: size, cell: '.', count: 3}
	case isFullWidth(c):
		cell := a.fold[c-'！'+'!']
		if cell == 0 {
			return char{size: size}
		}
		return char{size: size, cell: cell, count: 1}
	case scan.IsSpace(c), isCurlyQuote(c), size == 1 && isLegacySpace(text[0]):
		return char{size: size}
	}
	return char{size: size, cell: unknownCell, count: 1}
}

func isFullWidth(c rune) bool  { return c >= '！' && c <= '～' }
func isCurlyQuote(c rune) bool { return unicode.In(c, unicode.Pi, unicode.Pf) }

// isLegacySpace reports whether a byte belongs to a wide space in Latin-1 or CP949.
func isLegacySpace(c byte) bool { return c == 0xA0 || c == 0xA1 }

// respell shortens the words of a spreadsheet's row. "1.0" becomes "1". Where two thirds of the words are one symbol
// each, any other word that is no number, such as "NaN", becomes one unknown cell.
func (a *alphabet) respell(l *line) {
	mostlySymbols := a.countSymbolWords(l)*3 >= len(l.ends)*2
	cells := l.cells[:0]
	start := 0
	for i, end := range l.ends {
		cells = append(cells, respellWord(l.cells[start:end], mostlySymbols)...)
		l.ends[i] = len(cells)
		start = end
	}
	l.cells = cells
}

func (a *alphabet) countSymbolWords(l *line) int {
	n, start := 0, 0
	for _, end := range l.ends {
		if end == start+1 && a.In[l.cells[start]] != 0 {
			n++
		}
		start = end
	}
	return n
}

// respellWord returns a spelling that is no longer than the word, in the word's own memory.
func respellWord(word []byte, mostlySymbols bool) []byte {
	if _, plain := atoi(word); plain || len(word) == 1 {
		return word
	}
	if n, ok := wholeNumber(word); ok && len(strconv.Itoa(n)) < len(word) {
		return strconv.AppendInt(word[:0], int64(n), 10)
	}
	if mostlySymbols {
		return append(word[:0], unknownCell)
	}
	return word
}
