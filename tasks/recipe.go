package tasks

import (
	"errors"
	"fmt"

	"github.com/puzzleq/puzzleq/solver/grid"
)

// A Recipe stands in for a job's board: whoever solves the job first searches for a board like this.
// The same recipe always gives the same board.
type Recipe struct {
	// Recipes that differ in any of these three are separate searches.
	Seed    uint64 `json:"seed"`
	Number  int    `json:"number"`
	Attempt int    `json:"attempt"`

	Rows    Range    `json:"rows"`
	Cols    Range    `json:"cols"`
	Density *float64 `json:"density"` // the share of cells that are obstacles; nil to leave that to the search
	Maze    bool     `json:"maze"`    // corridors, which the search leaves as they are

	Moves   Range `json:"moves"`   // of the shortest path
	Unique  bool  `json:"unique"`  // there is only one such path
	Hardest bool  `json:"hardest"` // take the board with the most moves that is found, and not the first
	Effort  int   `json:"effort"`  // how many boards the search may try
}

// Check says why no board of a kind can be searched for by this recipe, if that is so.
func (r *Recipe) Check(kind *grid.Kind) error {
	if kind == nil {
		return errors.New("the recipe has no kind")
	}
	fits := func(sides Range) bool { return 1 <= sides.Min && sides.Min <= sides.Max && sides.Max <= kind.MaxSide }
	isShare := r.Density == nil || *r.Density >= 0 && *r.Density <= 1
	switch {
	case kind.Generate == nil:
		return fmt.Errorf("the kind %.40q has no way to make boards", kind.Name)
	case !fits(r.Rows) || !fits(r.Cols):
		return fmt.Errorf("the recipe's rows and columns must be from 1 to %d", kind.MaxSide)
	case !isShare:
		return errors.New("the recipe's density must be from 0 to 1")
	case r.Moves.Min < 0 || r.Moves.Max < r.Moves.Min:
		return errors.New("the recipe's range of moves is empty")
	case r.Effort < 1:
		return errors.New("the recipe's effort must be at least 1")
	}
	return nil
}
