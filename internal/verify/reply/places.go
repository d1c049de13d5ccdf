package reply

import (
	"regexp"
	"slices"
	"strings"
)

// A place is a part of a reply that is marked as an answer.
type place struct {
	name   string // for messages
	start  int
	text   string
	isSure bool // the mark has no other use, so the place counts even if it holds no answer
}

// markedPlaces returns the places by their starts, so that one within another comes after it.
// Of each sort, those that can overlap are left out but for the last, which keeps the time linear.
func markedPlaces(text string) []place {
	lower := lowerASCII(text)
	places := slices.Concat(tags(text, lower), box(text), codeBlocks(text), answerLines(text, lower))
	slices.SortStableFunc(places, func(a, b place) int { return a.start - b.start })
	return places
}

// lowerASCII keeps every byte at its index, which strings.ToLower does not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c - 'A' + 'a'
		}
	}
	return string(lower)
}

// tags returns the last closed tag, and any open one after it: a model is often stopped at the closing tag.
func tags(text, lower string) []place {
	const name, opening, closing = "<answer> tag", "<answer>", "</answer>"
	var places []place
	end := max(strings.LastIndex(lower, closing), 0)
	if at := strings.LastIndex(lower[:end], opening); at >= 0 {
		start := at + len(opening)
		content, _, _ := strings.Cut(lower[start:], closing)
		places = append(places, place{name: name, start: start, text: text[start:][:len(content)], isSure: true})
	}
	if at := strings.LastIndex(lower, opening); at >= end {
		start := at + len(opening)
		places = append(places, place{name: name, start: start, text: text[start:]})
	}
	return places
}

// box returns the last \boxed{} that is closed.
func box(text string) []place {
	var last []place
	var open []int // where the content of each open brace starts
	for i := range len(text) {
		if text[i] == '{' {
			open = append(open, i+1)
		}
		if text[i] != '}' || len(open) == 0 {
			continue
		}
		start := open[len(open)-1]
		open = open[:len(open)-1]
		isLater := last == nil || start > last[0].start
		if isLater && strings.HasSuffix(text[:start], `\boxed{`) {
			last = []place{{name: `\boxed{}`, start: start, text: text[start:i], isSure: true}}
		}
	}
	return last
}

// language matches what may follow an opening fence. Moves in that place are left to be read as moves.
var language = regexp.MustCompile(`^(?i:text|txt|plain|plaintext|json|python|py|markdown|md|answer|output|sh|bash)\s`)

func codeBlocks(text string) []place {
	const fence = "```"
	var places []place
	start := 0
	isCode := false
	for part := range strings.SplitSeq(text, fence) {
		if isCode {
			content := part[len(language.FindString(part)):]
			places = append(places, place{name: "code block", start: start, text: content})
		}
		start += len(part) + len(fence)
		isCode = !isCode
	}
	return places
}

var (
	// label matches the start of a line such as "**Final answer:** DL", or all of a heading such as "## Answer".
	label = regexp.MustCompile(`^[\s#*_>-]*(?:(?:the|my|final) )*answer[\s*_]*(?:[:：=]|$)`)
	// phrase matches the start of "answer is DL" within a line.
	phrase = regexp.MustCompile(`^answer[\s*_]*(?:is\b|[:：=])`)
)

func answerLines(text, lower string) []place {
	const name = "answer line"
	var places []place
	end := 0
	for line := range strings.Lines(lower) {
		start := end
		end += len(line)
		at := strings.LastIndex(line, "answer")
		if at < 0 {
			continue
		}
		mark := label.FindString(line)
		if mark != "" {
			rest := restOfLine(text, start+len(mark), end)
			places = append(places, place{name: name, start: start, text: rest, isSure: true})
		}
		if words := phrase.FindString(line[at:]); words != "" && at >= len(mark) {
			rest := restOfLine(text, start+at+len(words), end)
			places = append(places, place{name: name, start: start + at, text: rest})
		}
	}
	return places
}

// restOfLine returns a part of a line. If that is empty but for emphasis, it returns the next paragraph instead, up to
// any line that has the word "answer" itself.
func restOfLine(text string, from, lineEnd int) string {
	if rest := text[from:lineEnd]; strings.Trim(rest, "*_: \t\r\n") != "" {
		return rest
	}
	below := strings.TrimLeft(text[lineEnd:], " \t\r\n")
	length := 0
	for line := range strings.Lines(below) {
		if strings.TrimSpace(line) == "" || strings.Contains(lowerASCII(line), "answer") {
			break
		}
		length += len(line)
	}
	return below[:length]
}
