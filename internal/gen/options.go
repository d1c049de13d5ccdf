package gen

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

const defaultSide = 10

// Effort is a rough count of the steps that it takes to make and solve boards.
const (
	roundEffort = 1 << 15 // a millisecond or two

	// Unless told otherwise, Jobs gives up after some seconds' worth of misses.
	// They are counted, not timed, so that it gives up at the same board anywhere.
	giveUpEffort = 150 << 20
	minTries     = 50
)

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
	Distinct bool          // keep no board twice
	MaxMoves int           // as in tasks.Job; 0 for the kind's, raised to cover Moves
	Tries    int           // misses in a row before giving up; 0 to go by the size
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
	case o.Tries < 0:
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

// A plan is options that have been checked and completed.
type plan struct {
	Options
	roundSize int // candidates that are made at a time
}

func newPlan(o Options) (*plan, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	size := o.size()
	shape := grid.Shape{Rows: size.Rows.Max, Cols: size.Cols.Max, Density: o.density(), Maze: o.Maze}
	largest, err := o.Kind.Generate(rand.New(rand.NewPCG(0, 0)), shape)
	if err != nil {
		return nil, fmt.Errorf("%w size %dx%d: %w", tasks.ErrInvalid, shape.Rows, shape.Cols, err)
	}
	boardEffort := 50 + len(largest.Cells) + workOf(o.Kind, largest)/8
	if o.Tries == 0 {
		o.Tries = max(giveUpEffort/boardEffort, minTries)
	}
	o.MaxMoves = o.maxMoves()
	if o.Solvable && o.Moves == nil {
		job := tasks.Job{Puzzle: solver.Puzzle{Kind: o.Kind}, MaxMoves: o.MaxMoves}
		o.Moves = &tasks.Range{Max: cmp.Or(job.Limit(), math.MaxInt)}
	}
	return &plan{Options: o, roundSize: max(roundEffort/boardEffort, 1)}, nil
}

// workOf guesses for a kind that has no estimate of its own.
func workOf(kind *grid.Kind, b grid.Board) int {
	const guess = 1 << 20
	if kind.Work == nil {
		return guess
	}
	return kind.Work(b)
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

// maxMoves returns the MaxMoves of the jobs.
func (o *Options) maxMoves() int {
	if o.MaxMoves != 0 {
		return o.MaxMoves
	}
	kindLimit := output.ProblemFor(o.Kind, nil).MaxMoves
	exceedsKindLimit := o.Moves != nil && kindLimit > 0 && o.Moves.Max > kindLimit
	switch {
	case !exceedsKindLimit:
		return 0
	case o.Moves.Max == math.MaxInt:
		return tasks.NoLimit
	default:
		return o.Moves.Max
	}
}
