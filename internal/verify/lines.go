package verify

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// lines is the judge output that has yet to be read. Blank lines do not count.
type lines string

func (l lines) cut() (first string, rest lines) {
	text := strings.TrimLeftFunc(string(l), unicode.IsSpace)
	end := strings.IndexAny(text, "\r\n")
	if end < 0 {
		end = len(text)
	}
	return strings.TrimSpace(text[:end]), lines(text[end:])
}

func (l lines) count() int {
	count := 0
	for l.take() != "" {
		count++
	}
	return count
}

// take consumes the next line.
func (l *lines) take() string {
	first, rest := l.cut()
	*l = rest
	return first
}

// next takes the answer to a puzzle of some kind, which may be unknown. Unless a
// problem was chosen, a path is welcome where the kind's judge wants none.
func (l *lines) next(kind *grid.Kind, chosen *grid.Problem) Attempt {
	line := l.take()
	switch tasks.Status(strings.ToLower(line)) {
	case "", tasks.Failed, tasks.Canceled, tasks.Pending:
		return Attempt{}
	case tasks.Invalid:
		return Attempt{claim: invalid}
	default:
	}
	if kind == nil {
		return Attempt{claim: garbled}
	}
	problem := output.ProblemFor(kind, chosen)
	switch {
	case line == problem.No:
		return Attempt{claim: unsolvable}
	case line == problem.Yes:
		return Attempt{claim: solvable}
	case problem.Yes != "":
		return garbledf("%.40q is neither %s nor %s", line, problem.Yes, problem.No)
	}
	a := l.movesAndPath(line, kind, problem)
	if a.hasPath && problem == chosen && problem.BeforePath == "" {
		return garbledf("problem %d wants no path after the number", problem.Number)
	}
	return a
}

// movesAndPath reads a line that should give the number of moves. It takes the next line too if that is the path.
func (l *lines) movesAndPath(line string, kind *grid.Kind, problem *grid.Problem) Attempt {
	words := strings.Fields(line)
	moves, err := strconv.Atoi(words[0])
	if err != nil || moves < 0 || len(words) > 2 && kind.Letters != "" {
		return garbledf("%.40q is neither an answer nor %s", line, problem.No)
	}
	a := Attempt{claim: solvable, hasMoves: true, moves: moves, hasPath: true}
	below, _ := l.cut()
	switch {
	case len(words) > 1:
		a.path = strings.Join(words[1:], " ")
	case isPath(below, kind, problem):
		a.path = l.take()
	case problem.BeforePath != "" && moves > 0:
		return garbledf("%.40q has no path after it", line)
	default:
		a.hasPath = false
	}
	return a
}

// isPath reports whether a line belongs to the number above it. Where the judge
// wants a path there, any word will do, so that a bad one costs only its own answer.
func isPath(line string, kind *grid.Kind, problem *grid.Problem) bool {
	if line == "" || line[0] < 'A' {
		return false
	}
	if strings.Trim(line, kind.Letters) == "" || kind.IsMoveName(strings.Fields(line)[0]) && kind.Letters == "" {
		return true
	}
	return problem.BeforePath == "\n" && !isStatus(line)
}

func isStatus(word string) bool {
	return slices.Contains(tasks.Statuses(), tasks.Status(strings.ToLower(word)))
}
