package gen

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// Steps are a rough count of what it takes to make and solve boards.
const (
	roundSteps = 1 << 15 // a millisecond or two

	// Unless told otherwise, chance and each search end after some seconds' worth of boards.
	// Those are counted, not timed, so that they end at the same board anywhere.
	giveUpSteps = 150 << 20
	minTries    = 50
)

// A plan is options that have been checked and completed.
type plan struct {
	Options
	total     int // boards
	roundSize int // candidates that are made at a time
	tries     int // misses in a row at which chance ends
	effort    int // of each search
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
	boardSteps := 50 + len(largest.Cells) + o.Kind.WorkOn(largest)/8
	tries := cmp.Or(o.Tries, max(giveUpSteps/boardSteps, minTries))
	o.complete()
	return &plan{
		Options:   o,
		total:     o.Total(),
		roundSize: max(roundSteps/boardSteps, 1),
		tries:     tries,
		effort:    cmp.Or(o.Effort, tries),
	}, nil
}

// complete sets the options that follow from others.
func (o *Options) complete() {
	if o.Hardest && o.Moves == nil {
		o.Moves = &tasks.Range{Max: cmp.Or(max(o.MaxMoves, 0), math.MaxInt)}
	}
	o.MaxMoves = o.maxMoves()
	if o.needsSolving() && o.Moves == nil {
		job := tasks.Job{Puzzle: solver.Puzzle{Kind: o.Kind}, MaxMoves: o.MaxMoves}
		o.Moves = &tasks.Range{Max: cmp.Or(job.Limit(), math.MaxInt)}
	}
	o.Distinct = o.Distinct || o.NoMirrors
	if o.Prefix == nil {
		o.Prefix = new(fmt.Sprintf("%s-%d-", o.Kind.Name, o.Seed))
	}
	if o.Progress == nil {
		o.Progress = func(int) {}
	}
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

// job returns the job for the board with that number, from 1.
func (p *plan) job(number int, puzzle solver.Puzzle) tasks.Job {
	return tasks.Job{Puzzle: puzzle, MaxMoves: p.MaxMoves, Name: *p.Prefix + strconv.Itoa(number)}
}
