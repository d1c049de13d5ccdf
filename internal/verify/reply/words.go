package reply

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/puzzleq/puzzleq/solver/grid"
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

var drawnArrows = strings.NewReplacer("^", "↑", ">", "→", "v", "↓", "<", "←")

func isDrawnArrows(text string, kind *grid.Kind) bool {
	return strings.Trim(text, "^>v< \t\r\n"+separators) == "" && !strings.ContainsAny(kind.Letters, "vV")
}

// separators stand between moves, or around them.
const separators = ",;:.!|/\\()[]{}\"'`*_$~“”‘’，、。；：–—•·"

// splitWords returns the runs of letters, the numbers, and each other character that is no separator. A number keeps a
// mark after it that may make it the label of a list item, and any letters, so that "3R" is neither a count nor a move.
// If the kind's moves are not letters, a word may also hold digits, + and -.
func splitWords(text string, kind *grid.Kind) []string {
	text = spellings.Replace(text)
	if isDrawnArrows(text, kind) {
		text = drawnArrows.Replace(text)
	}
	signs := kind.Letters == ""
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
			length += runLength(text[length:], isLetter)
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

// lead matches the words that may open an answer, as in {"answer": "DL"}.
var lead = regexp.MustCompile(`^(?:(?:the|my|final) )*answer (?:is )?`)

func withoutLead(words []string) []string {
	const maxWords = 5
	start := strings.ToLower(strings.Join(words[:min(len(words), maxWords)], " ")) + " "
	return words[strings.Count(lead.FindString(start), " "):]
}

// unsolvable matches a whole answer, in lower case and with single spaces between its words.
var unsolvable = regexp.MustCompile(`^(?:` + minusOne + `|(?:` + minusOne + ` )?` +
	`(?:(?:it|this|there|(?:the|this) (?:puzzle|board|level|maze)) (?:is |s |has )?)?` +
	`(?:unsolvable|unwinnable|impossible|infeasible|none|not (?:solvable|possible)|(?:cannot|can t) be solved|` +
	`no (?:valid |possible )?(?:solutions?|path))(?: exists| to solve| is possible)?` +
	`(?: within \d+ (?:moves|tilts|steps)| ` + minusOne + `)?)$`)

const minusOne = `- ?1[.):]?`

func saysUnsolvable(words []string) bool {
	const maxWords = 14
	return len(words) <= maxWords && unsolvable.MatchString(strings.ToLower(strings.Join(words, " ")))
}
