package verify

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"github.com/puzzleq/puzzleq/internal/input/scan"
	"github.com/puzzleq/puzzleq/solver/grid"
)

// caseLabel matches "#1", "Case #1:" and their like at the start of a line.
var caseLabel = regexp.MustCompile(`^(?i:(?:(?:test ?)?case|test) ?#? ?|#)(\d{1,9})(?:[:.]\s*|\s+|$)`)

// An outputFile is a file of judge output, which may number its answers.
type outputFile struct {
	scanner *scan.Scanner
	ahead   []outputLine // the lines that have been read and not used
}

// An outputLine is a line that is not blank.
type outputLine struct {
	number int    // of the case, or 0 if it has no label
	text   string // after the label
}

// next takes the answer to the puzzle of that number, or none if the next answer is labelled for a later one.
func (o *outputFile) next(number int, kind *grid.Kind, problem *grid.Problem) Attempt {
	const mostLines = 3 // a label, a number of moves and a path
	o.readAhead(mostLines)
	if len(o.ahead) == 0 || o.ahead[0].number > number {
		return Attempt{}
	}
	var own []string
	for i, line := range o.ahead {
		if i > 0 && line.number != 0 {
			break
		}
		own = append(own, line.text)
	}
	rest := lines(strings.Join(own, "\n"))
	a := rest.next(kind, problem)
	if label := o.ahead[0].number; label != 0 && label < number {
		a = garbledf("the answer in its place is numbered %d", label)
	}
	o.ahead = o.ahead[len(own)-rest.count():]
	return a
}

// firstLeft returns the first line that is not used, if there is one.
func (o *outputFile) firstLeft() (string, bool) {
	o.readAhead(1)
	if len(o.ahead) == 0 {
		return "", false
	}
	return o.ahead[0].text, true
}

func (o *outputFile) readAhead(count int) {
	for len(o.ahead) < count && len(o.scanner.Window(1)) > 0 {
		line := outputLine{text: strings.TrimSpace(o.readLine())}
		if line.text == "" {
			continue
		}
		if label := caseLabel.FindStringSubmatch(line.text); label != nil {
			line.number, _ = strconv.Atoi(label[1]) // It has few enough digits.
			line.text = line.text[len(label[0]):]
		}
		o.ahead = append(o.ahead, line)
	}
}

// readLine takes a line of any length.
func (o *outputFile) readLine() string {
	var line strings.Builder
	for text := o.scanner.Window(1); len(text) > 0; text = o.scanner.Window(1) {
		part, _, ended := bytes.Cut(text, []byte("\n"))
		line.Write(part)
		if ended {
			o.scanner.SkipLine()
			break
		}
		o.scanner.Advance(len(part))
	}
	return line.String()
}
