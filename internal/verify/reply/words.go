package reply

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// spellings reduces the ways to write arrows, and the LaTeX around them, to one each.
var spellings = strings.NewReplacer(
	`\uparrow`, "↑", `\rightarrow`, "→", `\downarrow`, "↓", `\leftarrow`, "←", `\to`, "→",
	`\Uparrow`, "↑", `\Rightarrow`, "→", `\Downarrow`, "↓", `\Leftarrow`, "←",
	"⬆", "↑", "➡", "→", "⬇", "↓", "⬅", "←", "⇑", "↑", "⇒", "→", "⇓", "↓", "⇐", "←", "\ufe0f", "",
	`\textbf`, " ", `\texttt`, " ", `\text`, " ", `\mathrm`, " ", `\mathbf`, " ", `\mathtt`, " ",
	`\left`, " ", `\right`, " ", `\quad`, " ",
	"->", " ", "=>", " ", "−", "-", "...", "…",
)

// separators stand between moves, or around them.
const separators = ",;:.!|/\\()[]{}\"'`*_$~“”‘’，、。；：–—•·"

// splitWords returns the runs of letters, the numbers, and each other character that is no separator. A number keeps a
// mark after it that may make it the label of a list item. With signs, a word may also hold digits, + and -.
func splitWords(text string, signs bool) []string {
	isLetter := func(c rune) bool { return c < utf8.RuneSelf && unicode.IsLetter(c) }
	isSigned := func(c rune) bool { return isLetter(c) || isDigit(c) || c == '+' || c == '-' }
	var words []string
	for text != "" {
		first, length := utf8.DecodeRuneInString(text)
		switch {
		case signs && isSigned(first):
			length = runLength(text, isSigned)
		case isLetter(first):
			length = runLength(text, isLetter)
		case isDigit(first):
			length = runLength(text, isDigit)
		}
		if isNumber(text[:length]) && strings.IndexAny(text[length:min(length+1, len(text))], listMarks) == 0 {
			length++
		}
		word := text[:length]
		text = text[length:]
		isDash := word == "-" && (text == "" || !isDigit(rune(text[0])))
		isSeparator := unicode.IsSpace(first) || strings.ContainsRune(separators, first) || isDash
		if !isSeparator {
			words = append(words, word)
		}
	}
	return words
}

const listMarks = ".):"

func runLength(text string, belongs func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, belongs))
}

func isDigit(c rune) bool { return '0' <= c && c <= '9' }

func isNumber(word string) bool { return word != "" && runLength(word, isDigit) == len(word) }

// unsolvable matches a whole answer, in lower case and with single spaces between its words.
var unsolvable = regexp.MustCompile(`^` +
	`(?:(?:it|this|there|(?:the|this) (?:puzzle|board|level|maze)) (?:is |s |has )?)?` +
	`(?:unsolvable|unwinnable|impossible|infeasible|none|not (?:solvable|possible)|(?:cannot|can t) be solved|` +
	`no (?:valid |possible )?(?:solutions?|path))(?: exists| to solve| is possible)?$`)

func saysUnsolvable(words []string) bool {
	const maxWords = 10
	return len(words) <= maxWords && unsolvable.MatchString(strings.ToLower(strings.Join(words, " ")))
}
