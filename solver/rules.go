package solver

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/puzzleq/puzzleq/solver/grid"
)

// directions is how many letters a kind with Move has.
const directions = 4

// checkPlainRules fails unless a kind has all that a replay needs.
func checkPlainRules(kind *grid.Kind) error {
	if kind.Rules != nil || kind.Move == nil && kind.NewPlanner == nil {
		return checkRules(kind)
	}
	if len(kind.Letters) != directions || kind.Pieces == nil || kind.Move == nil || kind.Won == nil {
		return fmt.Errorf("the kind %.40q needs %d Letters, Pieces, Move and Won to replay a path",
			kind.Name, directions)
	}
	return nil
}

// checkFastRules fails unless a kind has all that a search needs.
func checkFastRules(kind *grid.Kind) error {
	if kind.Rules != nil {
		return checkRules(kind)
	}
	if len(kind.Letters) != directions || kind.NewPlanner == nil {
		return fmt.Errorf("the kind %.40q needs %d Letters and NewPlanner to be solved", kind.Name, directions)
	}
	return nil
}

func checkRules(kind *grid.Kind) error {
	if kind.Rules == nil || kind.Rules.Moves == nil || kind.Rules.Won == nil {
		return fmt.Errorf("the kind %.40q needs Rules with Moves and Won", kind.Name)
	}
	return nil
}

// CheckKindName fails if another program could not tell a kind's rules from its name: if it has
// no name, or has that of a built-in kind and other rules.
func CheckKindName(kind *grid.Kind) error {
	if kind.Name == "" {
		return errors.New("the puzzle's kind has no name")
	}
	for _, original := range originals {
		if !strings.EqualFold(kind.Name, original.Name) {
			continue
		}
		if field := changedRule(kind, original); field != "" {
			return fmt.Errorf("the kind %q differs from the built-in one in its %s, and workers go by the name alone;"+
				" give it a name of its own", kind.Name, field)
		}
	}
	return nil
}

// changedRule names a field in which two kinds differ, or returns "". It leaves out those that
// are only for reading, making and explaining boards, since they have no bearing on a result.
func changedRule(a, b *grid.Kind) string {
	switch {
	case a.Letters != b.Letters:
		return "Letters"
	case !slices.Equal(a.Symbols, b.Symbols):
		return "Symbols"
	case !slices.Equal(a.Params, b.Params):
		return "Params"
	case a.MaxSide != b.MaxSide:
		return "MaxSide"
	case !slices.Equal(a.Problems, b.Problems):
		return "Problems"
	case !sameCode(a.Check, b.Check):
		return "Check"
	case !sameCode(a.Pieces, b.Pieces):
		return "Pieces"
	case !sameCode(a.Move, b.Move):
		return "Move"
	case !sameCode(a.Won, b.Won):
		return "Won"
	case !sameCode(a.NewPlanner, b.NewPlanner):
		return "NewPlanner"
	case !sameRules(a.Rules, b.Rules):
		return "Rules"
	}
	return ""
}

func sameRules(a, b *grid.Rules) bool {
	if a == nil || b == nil {
		return a == b
	}
	samePlain := sameCode(a.Moves, b.Moves) && sameCode(a.Won, b.Won) && sameCode(a.Bound, b.Bound)
	return samePlain && sameCode(a.NewFast, b.NewFast)
}

// sameCode reports whether two functions have the same code. A built-in kind's closures always hold the same values.
func sameCode[Func any](a, b Func) bool {
	return reflect.ValueOf(a).Pointer() == reflect.ValueOf(b).Pointer()
}
