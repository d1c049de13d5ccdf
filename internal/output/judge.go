package output

import (
	"slices"
	"strconv"
	"strings"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// ProblemFor returns wanted if it is one of the kind's problems, and otherwise
// the kind's first. A kind with none is answered with its fewest moves, or -1.
func ProblemFor(kind *grid.Kind, wanted *grid.Problem) *grid.Problem {
	if len(kind.Problems) == 0 {
		return &grid.Problem{No: "-1"}
	}
	if wanted == nil {
		return &kind.Problems[0]
	}
	isWanted := func(p grid.Problem) bool { return p.Number == wanted.Number }
	if slices.ContainsFunc(kind.Problems, isWanted) {
		return wanted
	}
	return &kind.Problems[0]
}

// AppendAnswer appends what the problem's judge expects for a result, or the
// status in capitals if the result has no answer. The problem may be nil.
func AppendAnswer(dst []byte, r *tasks.Result, problem *grid.Problem) []byte {
	hasAnswer := r.Status.HasPath() || r.Status == tasks.Unsolvable
	if r.Puzzle.Kind == nil || !hasAnswer {
		dst = append(dst, strings.ToUpper(string(r.Status))...)
		return append(dst, '\n')
	}
	problem = ProblemFor(r.Puzzle.Kind, problem)
	switch {
	case r.Status != tasks.Solved:
		dst = append(dst, problem.No...)
	case problem.Yes != "":
		dst = append(dst, problem.Yes...)
	default:
		dst = strconv.AppendInt(dst, int64(r.Moves()), 10)
		if problem.BeforePath != "" {
			dst = append(dst, problem.BeforePath...)
			dst = append(dst, r.Path...)
		}
	}
	return append(dst, '\n')
}

// AppendInput appends a whole judge input that holds some cases of one kind, or nothing if the first has no board.
func AppendInput(dst []byte, cases ...solver.Puzzle) []byte {
	if len(cases) == 0 || len(cases[0].Cells) == 0 {
		return dst
	}
	dst = AppendCount(dst, cases[0].Kind, len(cases))
	for _, p := range cases {
		dst = AppendCase(dst, p)
	}
	return dst
}

// CasesPerInput returns how many cases go into one input for a kind's judge. Where there may be several, it is enough
// to show state that a program keeps between them, and few enough for a program that has a table of them.
func CasesPerInput(kind *grid.Kind) int {
	if kind.Judge.Counted {
		return 10
	}
	return 1
}

// AppendCount appends the line with the number of cases, if the kind's judge sends one.
func AppendCount(dst []byte, kind *grid.Kind, cases int) []byte {
	if !kind.Judge.Counted {
		return dst
	}
	dst = appendNumbers(dst, cases)
	return append(dst, '\n')
}

// AppendCase appends a valid puzzle as one case of a judge input, or in its kind's own format if it has one.
func AppendCase(dst []byte, p solver.Puzzle) []byte {
	if p.Kind.WriteText != nil {
		return append(dst, p.Kind.WriteText(p.Board)...)
	}
	dst = appendNumbers(dst, p.Rows, p.Cols)
	dst = append(dst, '\n')
	for row := range p.Rows {
		if !p.Kind.Judge.Spaced {
			dst = append(dst, p.Row(row)...)
			dst = append(dst, '\n')
			continue
		}
		for _, cell := range p.Row(row) {
			dst = append(dst, cell, ' ')
		}
		dst[len(dst)-1] = '\n' // It replaces the last space.
	}
	if len(p.Params) > 0 {
		dst = appendNumbers(dst, p.Params...)
		dst = append(dst, '\n')
	}
	return dst
}

// appendNumbers appends numbers with spaces between them.
func appendNumbers(dst []byte, numbers ...int) []byte {
	for i, number := range numbers {
		if i > 0 {
			dst = append(dst, ' ')
		}
		dst = strconv.AppendInt(dst, int64(number), 10)
	}
	return dst
}
