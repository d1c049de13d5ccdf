package input

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"
	"unicode"
	"unicode/utf8"
)

const (
	maxNumbers = 16            // a line with more is not read as numbers
	maxNumber  = math.MaxInt32 // larger ones are read as this, which no limit allows
)

// A line is one line of text, read both as cells and as numbers. Often only
// its neighbours can tell which it is: "1 1" is a size, or two walls.
type line struct {
	cells   []byte  // what is left without prefix and separators
	ends    []int   // where each word ends in cells
	numbers []int   // the words, if all are whole numbers
	kinds   kindSet // those that it may be a row of
	exact   bool    // every cell is a symbol of those kinds
	counts  bool    // the numbers could be a count, a size or a position
	blank   bool
	hashed  bool // it was behind a comment mark that is also a symbol
	marked  bool // it was behind a comment mark of any kind
	loose   bool // it is a size in a form that could also be a heading
	long    bool // it was cut at maxLine
	json    bool // it starts a JSON value, or is a scrap of one
}

func (l *line) width() int { return len(l.cells) }

// blankFor reports whether the line is blank beside rows of that width. A lone
// '#' is an empty comment, except in a board of one column.
func (l *line) blankFor(cols int) bool { return l.blank && (l.width() == 0 || cols != 1) }

// even reports whether the cells are all spaced or all unspaced.
func (l *line) even() bool { return len(l.ends) == 1 || len(l.ends) == len(l.cells) }

// isRow reports whether the line is more like a row than anything else.
func (l *line) isRow() bool { return l.kinds != 0 && !l.counts && !l.blank }

// parse fills l from text.
func (a *alphabet) parse(l *line, text []byte) {
	*l = line{cells: l.cells[:0], ends: l.ends[:0], numbers: l.numbers[:0], long: len(text) >= maxLine}
	if rows, cols, ok := cleanSize(text); ok {
		l.numbers, l.counts = append(l.numbers, rows, cols), true
		return
	}
	if rows, cols, ok := looseSize(text); ok {
		l.numbers, l.counts, l.loose = append(l.numbers, rows, cols), true, true
		return
	}
	text, marks := a.trimComment(text)
	a.split(l, text)
	a.classify(l)
	// A '#' starts a comment unless the line reads well with it as a cell.
	hash := len(text) > 0 && text[0] == '#'
	if hash && (l.kinds&a.in['#'] == 0 || !l.even()) {
		a.split(l, bytes.TrimLeft(text, "#"))
		a.classify(l)
		l.hashed = true
	}
	l.marked = marks > 0 || l.hashed
	l.blank = (l.width() == 0 && marks < len("---") || hash && !l.hashed && l.width() == 1) && !l.long
}

var looseSizeForm = regexp.MustCompile(`^(?:([1-9]\d*) ?[xX×] ?([1-9]\d*)\s*(?:#.*)?|([1-9]\d*)\s+([1-9]\d*)\s+# .*[a-z]{2}.*)$`)

// looseSize reads "5x7", and "5 7 # rows and columns".
func looseSize(text []byte) (rows, cols int, ok bool) {
	if text = bytes.TrimSpace(text); len(text) == 0 || len(text) > 80 || !isDigit(text[0]) || !bytes.ContainsAny(text, "xX×#") {
		return 0, 0, false
	}
	match := looseSizeForm.FindSubmatch(text)
	if match == nil {
		return 0, 0, false
	}
	rows, _ = atoi(slices.Concat(match[1], match[3]))
	cols, _ = atoi(slices.Concat(match[2], match[4]))
	return rows, cols, true
}

// trimComment removes comment and quote marks, and counts those in front.
func (a *alphabet) trimComment(text []byte) (rest []byte, marks int) {
	for len(text) > 0 && a.in[text[0]] == 0 {
		c, size := utf8.DecodeRune(text)
		switch {
		case c == '-' && len(text) > 1 && isDigit(text[1]):
			return text, marks
		case c == '*' || c == '/' || c == '>' || c == '%' || c == '-' || c == '`':
			marks++
		case !isSpace(c):
			text, _, _ = bytes.Cut(text, []byte("//"))
			return text, marks
		}
		text = text[size:]
	}
	text, _, _ = bytes.Cut(text, []byte("//"))
	return text, marks
}

// split sets l's cells and words. A character outside ASCII becomes one '?'.
func (a *alphabet) split(l *line, text []byte) {
	cells, ends, start := l.cells[:0], l.ends[:0], 0
	for i := 0; i < len(text); i++ {
		c := a.fold[text[i]]
		switch {
		case text[i] >= utf8.RuneSelf:
			r, size := utf8.DecodeRune(text[i:])
			switch {
			case r == '…': // a word processor's three dots
				cells, c = append(cells, ".."...), '.'
			case r >= '！' && r <= '～': // full-width ASCII
				c = a.fold[r-'！'+'!']
			case isSpace(r), unicode.In(r, unicode.Pi, unicode.Pf):
			case size == 1 && (text[i] == 0xA0 || text[i] == 0xA1): // wide spaces in Latin-1 and CP949
			default:
				c = '?'
			}
			i += size - 1
		case a.in[c] != 0:
		case c == '\\' && bytes.HasPrefix(text[i:], []byte(`\n`)), c == '*' && bytes.HasPrefix(text[i:], []byte("*/")):
			c = 0
			i++
		case c == '`':
			c = 0
		}
		if c != 0 {
			cells = append(cells, c)
		} else if len(cells) > start && text[i] != 0 {
			ends, start = append(ends, len(cells)), len(cells)
		}
	}
	if len(cells) > start {
		ends = append(ends, len(cells))
	}
	l.cells, l.ends = cells, ends
}

// respell shortens the words of a spreadsheet's row: "1.0" is "1", and among
// words that are mostly one symbol each, any other, such as "NaN", is one bad cell.
func (a *alphabet) respell(l *line) {
	symbols, start := 0, 0
	for _, end := range l.ends {
		if end == start+1 && a.in[l.cells[start]] != 0 {
			symbols++
		}
		start = end
	}
	cells, start := l.cells[:0], 0
	for i, end := range l.ends {
		word := l.cells[start:end]
		if _, plain := atoi(word); !plain && len(word) > 1 {
			if n, ok := wholeNumber(word); ok && len(strconv.Itoa(n)) < len(word) {
				word = strconv.AppendInt(word[:0], int64(n), 10)
			} else if symbols*3 >= len(l.ends)*2 {
				word = []byte("?")
			}
		}
		cells, start = append(cells, word...), end
		l.ends[i] = len(cells)
	}
	l.cells = cells
}

// classify says what l's words could be.
func (a *alphabet) classify(l *line) {
	if !l.even() {
		a.respell(l)
	}
	l.numbers, l.kinds, l.exact = l.numbers[:0], 0, false
	l.counts = l.width() > 0 && len(l.ends) <= maxNumbers
	for i, start := 0, 0; i < len(l.ends) && len(l.ends) <= maxNumbers; i++ {
		word := l.cells[start:l.ends[i]]
		n, ok := atoi(word)
		if !ok {
			l.numbers, l.counts = l.numbers[:0], false
			break
		}
		l.numbers, start = append(l.numbers, n), l.ends[i]
		l.counts = l.counts && (word[0] != '0' || l.width() == 1)
	}
	if l.width() == 0 || l.counts && !l.even() {
		return
	}
	if l.kinds = a.having(l.cells); l.kinds != 0 {
		l.exact = true
	} else if best, most := a.closest(l.cells); most*5 >= l.width()*3 && count(l.cells, &a.ground)*3 >= l.width() {
		l.kinds = best
	}
}

// holdsRow reports whether a line of text has a word that is a row of that width.
func (a *alphabet) holdsRow(l *line, width int) bool {
	start := 0
	for _, end := range l.ends {
		if word := l.cells[start:end]; len(word) == width && width > 2 && a.having(word) != 0 && count(word, &a.ground) > 0 {
			return len(l.numbers) == 0
		}
		start = end
	}
	return false
}

// atoi reads a whole number, which may be negative.
func atoi(word []byte) (n int, ok bool) {
	sign := 1
	if len(word) > 0 && word[0] == '-' {
		sign, word = -1, word[1:]
	}
	for _, c := range word {
		if !isDigit(c) {
			return 0, false
		}
		n = int(min(int64(n)*10+int64(c-'0'), maxNumber))
	}
	return sign * n, len(word) > 0
}

// wholeNumber also reads one written with a point or an exponent.
func wholeNumber(word []byte) (int, bool) {
	if n, ok := atoi(word); ok || len(word) == 0 || !isDigit(word[len(word)-1]) {
		return n, ok
	}
	f, err := strconv.ParseFloat(string(word), 64)
	if err != nil || f != math.Trunc(f) || math.Abs(f) > maxNumber {
		return 0, false
	}
	return int(f), true
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// isSpace includes the characters that have no width.
func isSpace(c rune) bool {
	return c <= ' ' || c >= utf8.RuneSelf && (unicode.IsSpace(c) || unicode.Is(unicode.Cf, c))
}
