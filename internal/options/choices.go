package options

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// Choices are what a user can say about the puzzles: their kind, their judge and
// their move limit. They may come in any order.
type Choices struct {
	Kind     *grid.Kind    // the one named, or the problem's
	Problem  *grid.Problem // nil unless chosen
	maxMoves int           // 0 unless chosen; it may be tasks.NoLimit
	strict   bool
}

// KindOption takes the name of a kind.
func (c *Choices) KindOption() Option {
	return Option{
		Name:  "kind",
		Usage: "read every puzzle as this `KIND`, in place of recognising it",
		Words: solver.KindNames(),
		Set:   c.setKind,
	}
}

// ProblemOption takes the number of a judge's problem.
func (c *Choices) ProblemOption() Option {
	var numbers []string
	for _, kind := range solver.Kinds() {
		for _, problem := range kind.Problems {
			numbers = append(numbers, fmt.Sprintf("%d\t%s", problem.Number, kind.Name))
		}
	}
	return Option{
		Name:  "problem",
		Usage: "take the kind, move limit and output of BOJ problem `N`",
		Words: numbers,
		Set:   c.setProblem,
	}
}

// StrictOption holds the boards to the constraints of the chosen problem.
func (c *Choices) StrictOption() Option {
	return Option{
		Name:   "strict",
		Usage:  "take a board that the problem's judge could not send as invalid",
		Switch: true,
		Needs:  "problem",
		Set:    Switch(&c.strict),
	}
}

// MaxMovesOption takes a move limit, or 0 for none.
func (c *Choices) MaxMovesOption() Option {
	return Option{
		Name:  "max-moves",
		Usage: "allow at most `N` moves; 0 for no limit (default: the puzzle's own, or its judge's)",
		Set:   c.setMaxMoves,
	}
}

func (c *Choices) setKind(name string) error {
	kind, err := solver.KindNamed(name)
	if err != nil {
		return invalidChoice(err)
	}
	return c.chooseKind(kind)
}

func (c *Choices) setProblem(text string) error {
	number, err := strconv.Atoi(text)
	if err != nil {
		return fmt.Errorf("%w problem %.40q: it is not a number", tasks.ErrInvalid, text)
	}
	kind, problem, err := solver.ProblemNumbered(number)
	if err != nil {
		return invalidChoice(err)
	}
	c.Problem = &problem
	return c.chooseKind(kind)
}

func (c *Choices) chooseKind(kind *grid.Kind) error {
	if c.Kind != nil && c.Kind != kind {
		return invalidChoice(fmt.Errorf("the puzzles cannot be both %s and %s", c.Kind.Name, kind.Name))
	}
	c.Kind = kind
	return nil
}

func invalidChoice(cause error) error {
	return fmt.Errorf("%w choice: %w", tasks.ErrInvalid, cause)
}

func (c *Choices) setMaxMoves(text string) error {
	limit, err := strconv.Atoi(text)
	if err != nil || limit < 0 {
		return fmt.Errorf("%w move limit %.40q: use a whole number, or 0 for none", tasks.ErrInvalid, text)
	}
	c.maxMoves = cmp.Or(limit, tasks.NoLimit)
	return nil
}

// MoveLimit returns the user's move limit, or else the problem's. It is 0 if
// neither was chosen, and it may be tasks.NoLimit.
func (c *Choices) MoveLimit() int {
	if c.maxMoves != 0 || c.Problem == nil {
		return c.maxMoves
	}
	return cmp.Or(c.Problem.MaxMoves, tasks.NoLimit)
}

// InputOptions says how puzzles are read.
func (c *Choices) InputOptions() input.Options {
	return input.Options{Kind: c.Kind, MaxMoves: c.MoveLimit(), Strict: c.strict}
}

// limitsByKind returns the chosen move limit, if any, for each kind that it applies to.
func (c *Choices) limitsByKind() map[string]int {
	limit := c.MoveLimit()
	if limit == 0 {
		return nil
	}
	limits := map[string]int{}
	for _, kind := range solver.Kinds() {
		if c.Kind == nil || c.Kind == kind {
			limits[kind.Name] = limit
		}
	}
	return limits
}
