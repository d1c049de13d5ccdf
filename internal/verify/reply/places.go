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
	isLine bool // nothing marks its end, so its text is all the rest of the reply
}

// emptyMark matches a mark that is only mentioned.
var emptyMark = regexp.MustCompile(`<(?i:answer>\s*</answer>)|\\boxed\{\s*\}`)

// markedPlaces returns the places by their starts, so that one within another comes after it.
// Of each sort, those that can overlap are left out but for the last, which keeps the time linear.
func markedPlaces(text string) []place {
	lower := lowerASCII(text)
	places := slices.Concat(tags(text, lower), box(text), codeBlocks(text), lastLabel(text, lower))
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

// label matches the start of a line such as "**Final answer:** DL", or all of a heading such as "## Answer".
var label = regexp.MustCompile(`^[\s#*_>-]*(?:(?:the|my|final) )*answer[\s*_]*(?:[:：=]|$)`)

func lastLabel(text, lower string) []place {
	var last []place
	start := 0
	for line := range strings.Lines(lower) {
		if strings.Contains(line, "answer") {
			if mark := label.FindString(line); mark != "" {
				rest := text[start+len(mark):]
				last = []place{{name: "answer line", start: start, text: rest, isSure: true, isLine: true}}
			}
		}
		start += len(line)
	}
	return last
}

// phrase matches "the answer is" where it opens a sentence or a clause, and so is not doubted or supposed.
var phrase = regexp.MustCompile(`(?:^|[\n.!?,;:])[ \t*_]*(?:(?:so|thus|therefore|hence|i think|i believe) )?` +
	`(?:(?:the|my|our|final|correct) )*answer[ *_]*(?:is\b|[:：=])`)

// afterPhrase returns what follows the last phrase, or "" if there is none.
func afterPhrase(text string) string {
	all := phrase.FindAllStringIndex(lowerASCII(text), -1)
	if all == nil {
		return ""
	}
	return text[all[len(all)-1][1]:]
}
