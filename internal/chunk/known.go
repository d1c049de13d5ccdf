package chunk

import (
	"fmt"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// CheckKindIsKnown fails for a stored job whose board cannot be understood, because this program lacks its kind.
func CheckKindIsKnown(result *tasks.Result) error {
	if result.Puzzle.Kind == nil {
		return nil // Only an invalid job has no kind, and it has no board either.
	}
	if _, err := solver.KindNamed(result.KindName()); err != nil {
		return fmt.Errorf("%w in job %s: %w; only a puzzleq that knows it can give the board",
			tasks.ErrUnreadable, result.ID, err)
	}
	return nil
}
