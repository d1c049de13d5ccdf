package input

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// Choices are what a user can say about input, on the command line or over HTTP.
// The setters take the user's text in any order, and fail with tasks.ErrInvalid.
type Choices struct {
	Kind     *grid.Kind    // the one named, or the problem's
	Problem  *grid.Problem // nil unless chosen
	maxMoves int
}

// SetKind takes the name of a kind.
func (c *Choices) SetKind(name string) error {
	kind, err := solver.KindNamed(name)
	return c.choose(kind, err)
}

// SetProblem takes the number of a judge's problem.
func (c *Choices) SetProblem(text string) error {
	number, err := strconv.Atoi(text)
	if err != nil {
		return fmt.Errorf("%w problem %.40q: it is not a number", tasks.ErrInvalid, text)
	}
	kind, problem, err := solver.ProblemNumbered(number)
	c.Problem = &problem
	return c.choose(kind, err)
}

func (c *Choices) choose(kind *grid.Kind, err error) error {
	if err == nil && c.Kind != nil && c.Kind != kind {
		err = fmt.Errorf("the puzzles cannot be both %s and %s", c.Kind.Name, kind.Name)
	}
	if c.Kind = kind; err != nil {
		return fmt.Errorf("%w choice: %w", tasks.ErrInvalid, err)
	}
	return nil
}

// SetMaxMoves takes a move limit, or 0 for none.
func (c *Choices) SetMaxMoves(text string) error {
	limit, err := strconv.Atoi(text)
	if err != nil || limit < 0 {
		return fmt.Errorf("%w move limit %.40q: use a whole number, or 0 for none", tasks.ErrInvalid, text)
	}
	c.maxMoves = cmp.Or(limit, tasks.NoLimit)
	return nil
}

// Options returns the choices as options. A move limit outranks the problem's.
func (c *Choices) Options() Options {
	opts := Options{Kind: c.Kind, MaxMoves: c.maxMoves}
	if c.Problem != nil {
		opts.MaxMoves = cmp.Or(c.maxMoves, c.Problem.MaxMoves, tasks.NoLimit)
	}
	return opts
}

// Limits returns the chosen move limit, if any, for each kind that it applies to.
func (c *Choices) Limits() map[string]int {
	limits := map[string]int{}
	for _, kind := range solver.Kinds() {
		if limit := c.Options().MaxMoves; limit != 0 && (c.Kind == nil || c.Kind == kind) {
			limits[kind.Name] = limit
		}
	}
	return limits
}
