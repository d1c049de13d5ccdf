package gen

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

const defaultSide = 10

// Options say which puzzles to make. Only Kind and Count are needed.
type Options struct {
	Kind     *grid.Kind
	Count    int
	Seed     uint64
	Size     *Size         // nil for the kind's usual one, or with a Problem for many sizes
	Density  *float64      // the share of cells that are obstacles; nil to vary it
	Maze     bool          // corridors instead of scattered obstacles
	Problem  *grid.Problem // make only what this judge could send, and favour edge cases
	Moves    *tasks.Range  // keep only boards whose shortest path is this long
	Solvable bool          // without Moves: keep only boards that are solved within the limit
	MaxMoves int           // as in tasks.Job; 0 for the kind's, raised to cover Moves
	Prefix   *string       // what comes before the number in a name; nil for KIND-SEED-

	Each      bool // make Count boards for each length in Moves, shortest first
	Hardest   bool // make each board the hardest that one search finds
	Unique    bool // keep only boards with exactly one shortest path
	Distinct  bool // keep no board twice
	NoMirrors bool // nor any of the kind's Mirrors of a board

	Tries  int // unwanted random boards in a row at which chance ends; 0 to go by the size
	Effort int // the boards that one search may try; 0 for as many as Tries

	// Progress, if set, is told how many boards are made. Some of those may yet wait for an earlier one.
	Progress func(made int)
}

// Total returns how many boards valid options ask for.
func (o *Options) Total() int {
	if o.Each && o.Moves != nil {
		return o.Count * (o.Moves.Max - o.Moves.Min + 1)
	}
	return o.Count
}

func (o *Options) needsSolving() bool { return o.Moves != nil || o.Solvable || o.Unique || o.Hardest }

// StartsByChance reports whether the boards are taken from one stream of random ones, for as long as that gives any.
// Otherwise each has a search of its own. The stream cannot be shared among workers, so where boards need solving it
// is used only for the options and kinds of the first release, whose seeds thus keep their boards.
func (o *Options) StartsByChance() bool {
	asksForSearch := o.Each || o.Hardest || o.Unique || o.NoMirrors || o.Effort > 0
	isFirstReleaseKind := o.Kind.Rules == nil
	return !o.needsSolving() || isFirstReleaseKind && !asksForSearch
}

// A Size is the ranges that a board's sides are drawn from.
type Size struct{ Rows, Cols tasks.Range }

// ParseSize reads "8", "8x12", "5..10" or "5..10x12", and fails with tasks.ErrInvalid.
func ParseSize(text string) (Size, error) {
	first, second, both := strings.Cut(strings.ToLower(text), "x")
	if !both {
		second = first
	}
	rows, rowsErr := tasks.ParseRange(first)
	cols, colsErr := tasks.ParseRange(second)
	openEnded := rows.Max == math.MaxInt || cols.Max == math.MaxInt
	if rowsErr != nil || colsErr != nil || openEnded {
		return Size{}, fmt.Errorf("%w size %.40q: write 8, 8x12, 5..10 or 5..10x12", tasks.ErrInvalid, text)
	}
	return Size{Rows: rows, Cols: cols}, nil
}

// check fails with tasks.ErrInvalid if no board can be as the options ask.
func (o *Options) check() error {
	switch {
	case o.Kind.Generate == nil:
		return fmt.Errorf("%w kind %s: it has no way to make boards", tasks.ErrInvalid, o.Kind.Name)
	case o.Count < 1:
		return fmt.Errorf("%w count %d: ask for at least 1 board", tasks.ErrInvalid, o.Count)
	case o.Each && o.Hardest:
		return fmt.Errorf("%w options: ask for the hardest boards or for each length, not both", tasks.ErrInvalid)
	case o.Each && (o.Moves == nil || o.Moves.Max == math.MaxInt):
		return fmt.Errorf("%w range of moves: boards of each length need one with both ends, such as 5..20",
			tasks.ErrInvalid)
	case o.Each && o.Moves.Max-o.Moves.Min >= math.MaxInt32/o.Count:
		return fmt.Errorf("%w count: that many for each length are over %d boards", tasks.ErrInvalid, math.MaxInt32)
	case o.Effort > 0 && !o.needsSolving():
		return fmt.Errorf("%w effort: there is nothing to search for; ask for the hardest boards or a range of moves",
			tasks.ErrInvalid)
	case o.Tries < 0 || o.Effort < 0:
		return fmt.Errorf("%w number of tries: it cannot be negative", tasks.ErrInvalid)
	case o.Density != nil && o.Maze:
		return fmt.Errorf("%w density: a maze has its own", tasks.ErrInvalid)
	case o.Density != nil && !isShare(*o.Density):
		return fmt.Errorf("%w density %v: give a share from 0 to 1, such as 0.25", tasks.ErrInvalid, *o.Density)
	}
	return o.checkSize()
}

// isShare is false for NaN too.
func isShare(x float64) bool { return x >= 0 && x <= 1 }

func (o *Options) checkSize() error {
	subject := "a " + o.Kind.Name + " board"
	allowed := tasks.Range{Min: 1, Max: o.Kind.MaxSide}
	if o.Problem != nil {
		subject = fmt.Sprint("problem ", o.Problem.Number)
		allowed = tasks.Range{Min: o.Kind.Judge.MinSide, Max: o.Kind.Judge.MaxSide}
	}
	size := o.size()
	shortest := min(size.Rows.Min, size.Cols.Min)
	longest := max(size.Rows.Max, size.Cols.Max)
	if o.Problem == nil && longest > allowed.Max {
		return fmt.Errorf("%w size: %s has at most %d cells on a side", tasks.ErrInvalid, subject, allowed.Max)
	}
	if !allowed.Contains(shortest) || !allowed.Contains(longest) {
		return fmt.Errorf("%w size: %s has %d to %d cells on a side",
			tasks.ErrInvalid, subject, allowed.Min, allowed.Max)
	}
	return nil
}

func (o *Options) size() Size {
	if o.Size != nil {
		return *o.Size
	}
	side := cmp.Or(o.Kind.UsualSide, min(defaultSide, o.Kind.MaxSide))
	sides := tasks.Range{Min: side, Max: side}
	if o.Problem != nil {
		sides = tasks.Range{Min: o.Kind.Judge.MinSide, Max: min(defaultSide, o.Kind.Judge.MaxSide)}
	}
	return Size{Rows: sides, Cols: sides}
}

// density returns the density as grid.Shape takes it.
func (o *Options) density() float64 {
	if o.Density == nil {
		return -1
	}
	return *o.Density
}
