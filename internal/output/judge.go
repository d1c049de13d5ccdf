package output

import (
	"slices"
	"strconv"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// ProblemFor returns wanted if it is one of the kind's problems, and otherwise
// the kind's first.
func ProblemFor(kind *grid.Kind, wanted *grid.Problem) *grid.Problem {
	if wanted != nil && slices.ContainsFunc(kind.Problems, func(p grid.Problem) bool { return p.Number == wanted.Number }) {
		return wanted
	}
	return &kind.Problems[0]
}

// AppendAnswer appends what the problem's judge expects for a result, or the
// status in capitals if the result has no answer. The problem may be nil.
func AppendAnswer(dst []byte, r *tasks.Result, problem *grid.Problem) []byte {
	if r.Puzzle.Kind == nil || !r.Status.HasPath() && r.Status != tasks.Unsolvable {
		for _, letter := range []byte(r.Status) {
			dst = append(dst, letter&^('a'-'A'))
		}
		return append(dst, '\n')
	}
	switch problem = ProblemFor(r.Puzzle.Kind, problem); {
	case r.Status != tasks.Solved:
		dst = append(dst, problem.No...)
	case problem.Yes != "":
		dst = append(dst, problem.Yes...)
	default:
		dst = strconv.AppendInt(dst, int64(r.Moves()), 10)
		if problem.BeforePath != "" {
			dst = append(append(dst, problem.BeforePath...), r.Path...)
		}
	}
	return append(dst, '\n')
}

// AppendInput appends a whole judge input that holds one puzzle, or nothing if
// the puzzle has no board.
func AppendInput(dst []byte, p solver.Puzzle) []byte {
	if len(p.Cells) == 0 {
		return dst
	}
	return AppendCase(AppendCount(dst, p.Kind, 1), p)
}

// AppendCount appends the line with the number of cases, if the kind's judge sends one.
func AppendCount(dst []byte, kind *grid.Kind, cases int) []byte {
	if !kind.Judge.Counted {
		return dst
	}
	return append(appendNumbers(dst, cases), '\n')
}

// AppendCase appends a valid puzzle as one case of a judge input.
func AppendCase(dst []byte, p solver.Puzzle) []byte {
	dst = append(appendNumbers(dst, p.Rows, p.Cols), '\n')
	for row := range p.Rows {
		if !p.Kind.Judge.Spaced {
			dst = append(append(dst, p.Row(row)...), '\n')
			continue
		}
		for _, cell := range p.Row(row) {
			dst = append(dst, cell, ' ')
		}
		dst[len(dst)-1] = '\n'
	}
	if len(p.Params) > 0 {
		dst = append(appendNumbers(dst, p.Params...), '\n')
	}
	return dst
}

func appendNumbers(dst []byte, numbers ...int) []byte {
	for i, number := range numbers {
		if i > 0 {
			dst = append(dst, ' ')
		}
		dst = strconv.AppendInt(dst, int64(number), 10)
	}
	return dst
}
