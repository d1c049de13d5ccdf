package solver_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/solver/marble"
	"github.com/puzzleq/puzzleq/solver/pacman"
	"github.com/puzzleq/puzzleq/solver/rectangle"
	"github.com/puzzleq/puzzleq/solver/rushhour"
	"github.com/puzzleq/puzzleq/solver/sokoban"
)

func TestUnchangedKindsKeepTheirNames(t *testing.T) {
	fresh := []*grid.Kind{marble.Kind(), pacman.Kind(), rectangle.Kind(), rushhour.Kind(), sokoban.Kind()}
	for _, kind := range append(solver.Kinds(), fresh...) {
		for _, same := range []*grid.Kind{kind, new(*kind)} {
			if err := solver.CheckKindName(same); err != nil {
				t.Error(err)
			}
		}
	}
}

// It goes through the fields by reflection, so that a new one cannot be forgotten.
func TestEachChangedRuleIsFound(t *testing.T) {
	notRules := strings.Fields(`Name Judge WhyNot Work Generate UsualSide Vary Tidy Mirrors Longest ParamsWithout
		ReadText WriteText`)
	for field := range reflect.TypeFor[grid.Kind]().Fields() {
		kind := rectangle.Kind()
		if field.Name == "Rules" {
			kind = sokoban.Kind()
		}
		name := strings.ToUpper(kind.Name)
		reflect.ValueOf(kind).Elem().FieldByName(field.Name).SetZero()
		kind.Name = name
		err := solver.CheckKindName(kind)
		isNamed := err != nil && strings.Contains(err.Error(), "in its "+field.Name+",")
		if isRule := !slices.Contains(notRules, field.Name); isNamed != isRule {
			t.Errorf("without %s: got %v", field.Name, err)
		}
		kind.Name = "mine"
		if err := solver.CheckKindName(kind); err != nil {
			t.Errorf("without %s, under a name of its own: %v", field.Name, err)
		}
	}
}

func TestAChangeToASharedKindIsFound(t *testing.T) {
	kind := solver.Kinds()[0]
	kind.Problems[0].MaxMoves++
	defer func() { kind.Problems[0].MaxMoves-- }()
	if err := solver.CheckKindName(kind); err == nil {
		t.Error("the changed kind was accepted")
	}
	if err := solver.CheckKindName(marble.Kind()); err != nil {
		t.Error(err)
	}
}

func TestAKindThatLacksAFieldDoesNotPanic(t *testing.T) {
	for field := range reflect.TypeFor[grid.Kind]().Fields() {
		p := solver.Puzzle{Kind: pacman.Kind(), Board: grid.Board{Rows: 1, Cols: 4, Cells: []byte("P.PX")}}
		reflect.ValueOf(p.Kind).Elem().FieldByName(field.Name).SetZero()
		solution, err := new(solver.Solver).Solve(t.Context(), p)
		if err == nil && solution.Path != "EE" {
			t.Errorf("without %s: got %+v and no error", field.Name, solution)
		}
		if won, err := p.Replay("EE", nil); err == nil && !won {
			t.Errorf("without %s: got no win and no error", field.Name)
		}
	}
}

func TestSidesWhoseProductOverflows(t *testing.T) {
	p := solver.Puzzle{Kind: pacman.Kind(), Board: grid.Board{Rows: math.MaxInt/2 + 2, Cols: 4, Cells: []byte("P.PX")}}
	p.Kind.MaxSide = math.MaxInt
	if err := p.Check(); err == nil {
		t.Error("the board was accepted")
	}
}
