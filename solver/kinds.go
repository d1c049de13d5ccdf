package solver

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/solver/marble"
	"github.com/puzzleq/puzzleq/solver/pacman"
	"github.com/puzzleq/puzzleq/solver/rectangle"
	"github.com/puzzleq/puzzleq/solver/rushhour"
	"github.com/puzzleq/puzzleq/solver/sokoban"
)

// newKinds is the one list of built-in puzzles. Stored data refers to a kind by name, so the order may change.
func newKinds() []*grid.Kind {
	return []*grid.Kind{
		marble.Kind(),
		pacman.Kind(),
		rectangle.Kind(),
		rushhour.Kind(),
		sokoban.Kind(),
	}
}

var (
	originals = newKinds() // No caller gets these, so none can have changed them.

	known       atomic.Pointer[[]*grid.Kind] // Register replaces the list, and never changes one.
	registering sync.Mutex
)

func init() { known.Store(new(newKinds())) }

// Kinds returns every kind of puzzle: the built-in ones, and then those that were registered.
func Kinds() []*grid.Kind { return slices.Clone(*known.Load()) }

// KindNames returns the name of every kind, in the order of Kinds.
func KindNames() []string {
	var names []string
	for _, kind := range Kinds() {
		names = append(names, kind.Name)
	}
	return names
}

// KindNamed returns the kind with that name, in any letter case.
func KindNamed(name string) (*grid.Kind, error) {
	for _, kind := range *known.Load() {
		if strings.EqualFold(kind.Name, name) {
			return kind, nil
		}
	}
	return nil, fmt.Errorf("unknown kind %.40q: the kinds are %s", name, strings.Join(KindNames(), ", "))
}

// ProblemNumbered returns a Baekjoon Online Judge problem and its kind.
func ProblemNumbered(number int) (*grid.Kind, grid.Problem, error) {
	var numbers []string
	for _, kind := range Kinds() {
		for _, problem := range kind.Problems {
			if problem.Number == number {
				return kind, problem, nil
			}
			numbers = append(numbers, strconv.Itoa(problem.Number))
		}
	}
	list := strings.Join(numbers, ", ")
	return nil, grid.Problem{}, fmt.Errorf("unknown problem %d: the problems are %s", number, list)
}
