// Package gen makes random puzzles on every core. The same options give the same
// puzzles on any number of cores, and a larger count only adds to the end.
package gen

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"strconv"

	"github.com/puzzleq/puzzleq/internal/ordered"
	"github.com/puzzleq/puzzleq/tasks"
)

// ErrGaveUp means that too many boards in a row were not what was asked for.
var ErrGaveUp = errors.New("gave up")

// Jobs yields opts.Count puzzles, named KIND-SEED-NUMBER. It ends early with
// tasks.ErrInvalid, ErrGaveUp or the context's error.
func Jobs(ctx context.Context, opts Options) iter.Seq2[tasks.Job, error] {
	return func(yield func(tasks.Job, error) bool) {
		p, err := newPlan(opts)
		if err != nil {
			yield(tasks.Job{}, err)
			return
		}
		prefix := fmt.Sprintf("%s-%d-", opts.Kind.Name, opts.Seed)
		f := newFilter(p)
		for round, err := range rounds(ctx, p) {
			if err != nil {
				yield(tasks.Job{}, err)
				return
			}
			for i := range round {
				c := &round[i]
				kept := f.consider(c)
				if kept {
					job := tasks.Job{Puzzle: c.puzzle, MaxMoves: p.MaxMoves, Name: prefix + strconv.Itoa(f.kept)}
					if !yield(job, nil) {
						return
					}
				}
				if f.kept == p.Count {
					return
				}
				if f.misses >= p.Tries {
					yield(tasks.Job{}, f.giveUpError())
					return
				}
			}
		}
	}
}

// rounds yields rounds of candidates until the context ends. Each round is seeded
// by its number, so it does not matter which core makes it.
func rounds(ctx context.Context, p *plan) iter.Seq2[[]candidate, error] {
	numbers := func(yield func(int, error) bool) {
		for number := 0; ; number++ {
			if !yield(number, nil) {
				return
			}
		}
	}
	newFunc := func() ordered.Func[int, []candidate] {
		m := &maker{plan: p}
		return m.round
	}
	cores := runtime.GOMAXPROCS(0)
	return ordered.Map(ctx, numbers, ordered.Limits{Workers: cores, Lookahead: 2 * cores}, newFunc)
}
