package input

import "strings"

// A paramVerdict is what a line after the rows does to a puzzle that closes with numbers.
type paramVerdict uint8

const (
	endsParams paramVerdict = iota
	addsParams
	passedBeforeParams
	skippedBeforeParams
)

// paramRules say whether a line holds some of the numbers that close a puzzle.
var paramRules = []rule[paramVerdict]{
	// `{"grid":`
	{"JSON in place of closing numbers", func(r *reader) bool { return r.line.json }, endsParams},
	// "#..#" or "0 0 0"
	{"row in place of closing numbers", (*reader).isRowOfNextBoard, endsParams},
	// "3 4" with a row of four under it
	{"size line in place of closing numbers", (*reader).isSizeOfNextBoard, endsParams},
	// ""
	{"blank line before closing numbers", func(r *reader) bool { return r.line.blank }, passedBeforeParams},
	// "H W Sr Sc Fr Fc"
	{"label of closing numbers", func(r *reader) bool { return !r.line.isNumbers() }, skippedBeforeParams},
	// "1 2 2 1 3 1", or "1 2" and the rest on further lines
	{"closing numbers", always, addsParams},
}

// readParams reads the numbers after the rows, from as many lines as they take.
func (r *reader) readParams() {
	b := &r.board
	want := b.kind.ParamCount()
	b.params = make([]int, 0, want)
	lastLine := max(r.scanner.Line()-1, b.line)
lines:
	for len(b.params) < want && r.peek() != nil {
		switch decide(r, paramRules) {
		case endsParams:
			break lines
		case addsParams:
			b.params = append(b.params, r.line.numbers...)
			lastLine = r.scanner.Line()
			r.take()
		case passedBeforeParams:
			r.take()
		case skippedBeforeParams:
			r.skip()
		}
	}
	if len(b.params) == want {
		return
	}
	var names []string
	for _, param := range b.kind.Params {
		names = append(names, param.Name)
	}
	b.failf(lastLine, "a %s puzzle takes %d numbers after its rows (%s), not %d",
		b.kind.Name, want, strings.Join(names, ", "), len(b.params))
}

func (r *reader) isRowOfNextBoard() bool { return r.line.isRow() && !r.hasParamCount() }

func (r *reader) isSizeOfNextBoard() bool {
	if !r.board.sized || len(r.line.numbers) != 2 {
		return false
	}
	next := r.following()
	if next == nil || !next.exact {
		return false
	}
	couldBeMoreParams := next.counting && next.width() <= 2
	return next.width() == r.line.numbers[1] && !couldBeMoreParams
}
