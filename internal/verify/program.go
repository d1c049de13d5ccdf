package verify

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"runtime"
	"time"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/ordered"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// maxParallel is below the 10,000 threads that Go allows, since each process occupies one.
const maxParallel = 4096

// A Program is someone's solution, which reads judge input and prints judge output.
type Program struct {
	Command    string        // for the system's shell
	TimeLimit  time.Duration // for each case
	Parallel   int           // processes at a time; 0 for one a core
	ShrinkRuns int           // the most processes that Shrink may start
}

// A Trial is the verdict on a program's answer to one case, with all that its process was given.
type Trial struct {
	Verdict
	Input []tasks.Result
	Place int // of the case in Input
}

// InputText returns the Input as the program read it.
func (t *Trial) InputText() []byte { return output.AppendInput(nil, puzzlesOf(t.Input)...) }

// ShowsMoreThan reports whether a failure is better to show than another. A timeout says least about the fault.
// Otherwise the board with fewer cells is better, and then the one with fewer moves.
func (t *Trial) ShowsMoreThan(other *Trial) bool {
	if (t.Reason == Timeout) != (other.Reason == Timeout) {
		return other.Reason == Timeout
	}
	a, b := &t.Expected, &other.Expected
	return cmp.Or(len(a.Puzzle.Cells)-len(b.Puzzle.Cells), a.Moves()-b.Moves()) < 0
}

// Judge runs the program on the solved puzzles, and yields their trials in order. Neighbouring puzzles share a
// process if their judge sends many cases to one. No process outlives it. The problem may be nil.
//
// The puzzles are read on another goroutine, which Judge does not wait for if it ends early.
func (p Program) Judge(
	ctx context.Context, puzzles iter.Seq2[*tasks.Result, error], problem *grid.Problem,
) iter.Seq2[Trial, error] {
	parallel := min(cmp.Or(p.Parallel, runtime.GOMAXPROCS(0)), maxParallel)
	limits := ordered.Limits{Workers: parallel, Lookahead: 4 * parallel}
	newFunc := func() ordered.Func[[]tasks.Result, []Trial] {
		r := &runner{Program: p, problem: problem}
		return r.judge
	}
	return func(yield func(Trial, error) bool) {
		for trials, err := range ordered.Map(ctx, inputsOf(puzzles), limits, newFunc) {
			if err != nil {
				yield(Trial{}, err)
				return
			}
			for _, trial := range trials {
				if !yield(trial, nil) {
					return
				}
			}
		}
	}
}

// inputsOf yields the cases for each process. They are copies, since a result is valid only until the next.
// It ends with an error at a puzzle that has no answer to compare with.
func inputsOf(puzzles iter.Seq2[*tasks.Result, error]) iter.Seq2[[]tasks.Result, error] {
	return func(yield func([]tasks.Result, error) bool) {
		var cases []tasks.Result
		flush := func() bool {
			input := cases
			cases = nil
			return len(input) == 0 || yield(input, nil)
		}
		for want, err := range puzzles {
			if err == nil {
				err = checkRunnable(want)
			}
			if err != nil {
				if flush() {
					yield(nil, err)
				}
				return
			}
			kind := want.Puzzle.Kind
			if len(cases) > 0 && cases[0].Puzzle.Kind != kind && !flush() {
				return
			}
			cases = append(cases, chunk.Keep(want))
			if len(cases) == output.CasesPerInput(kind) && !flush() {
				return
			}
		}
		flush()
	}
}

func checkRunnable(want *tasks.Result) error {
	if want.Status == tasks.Invalid {
		return fmt.Errorf("cannot run a program on an %w puzzle: %s", tasks.ErrInvalid, want.Error)
	}
	return undecided(want)
}

func puzzlesOf(cases []tasks.Result) []solver.Puzzle {
	puzzles := make([]solver.Puzzle, len(cases))
	for i := range cases {
		puzzles[i] = cases[i].Puzzle
	}
	return puzzles
}
