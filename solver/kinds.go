package solver

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/solver/marble"
	"github.com/puzzleq/puzzleq/solver/pacman"
	"github.com/puzzleq/puzzleq/solver/rectangle"
)

// newKinds is the one list of puzzles. Stored data refers to a kind by name, so the order may change.
func newKinds() []*grid.Kind {
	return []*grid.Kind{
		marble.Kind(),
		pacman.Kind(),
		rectangle.Kind(),
	}
}

var (
	kinds     = newKinds()
	originals = newKinds() // No caller gets these, so none can have changed them.
)

// Kinds returns every kind of puzzle.
func Kinds() []*grid.Kind { return slices.Clone(kinds) }

// KindNamed returns the kind with that name, in any letter case.
func KindNamed(name string) (*grid.Kind, error) {
	for _, kind := range kinds {
		if strings.EqualFold(kind.Name, name) {
			return kind, nil
		}
	}
	var names []string
	for _, kind := range kinds {
		names = append(names, kind.Name)
	}
	return nil, fmt.Errorf("unknown kind %.40q: the kinds are %s", name, strings.Join(names, ", "))
}

// ProblemNumbered returns a Baekjoon Online Judge problem and its kind.
func ProblemNumbered(number int) (*grid.Kind, grid.Problem, error) {
	var numbers []string
	for _, kind := range kinds {
		for _, problem := range kind.Problems {
			if problem.Number == number {
				return kind, problem, nil
			}
			numbers = append(numbers, strconv.Itoa(problem.Number))
		}
	}
	known := strings.Join(numbers, ", ")
	return nil, grid.Problem{}, fmt.Errorf("unknown problem %d: the problems are %s", number, known)
}
