package gen

import (
	"context"
	"fmt"
	"iter"
	"runtime"

	"github.com/puzzleq/puzzleq/internal/ordered"
	"github.com/puzzleq/puzzleq/tasks"
)

// byChance yields the random boards that are as the plan asks. It ends early with no error if a search should make
// the rest.
func (p *plan) byChance(ctx context.Context, seen *boardSet) iter.Seq2[tasks.Job, error] {
	return func(yield func(tasks.Job, error) bool) {
		if !p.StartsByChance() {
			return
		}
		f := &filter{plan: p, seen: seen}
		for round, err := range rounds(ctx, p) {
			if err != nil {
				yield(tasks.Job{}, err)
				return
			}
			for i := range round {
				c := &round[i]
				kept := f.consider(c)
				if kept && !yield(p.job(f.kept, c.puzzle), nil) {
					return
				}
				if f.kept == p.total {
					return
				}
				if f.misses < p.tries {
					continue
				}
				if f.repeats > 0 {
					yield(tasks.Job{}, p.repeatsError(f.kept, f.misses))
				}
				return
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

// A filter picks the candidates to keep.
type filter struct {
	*plan
	seen            *boardSet
	kept            int
	misses, repeats int // since the last candidate that was kept
}

// consider counts a candidate, and reports whether to keep it.
func (f *filter) consider(c *candidate) bool {
	if f.Moves != nil && !f.Moves.Contains(c.moves) {
		f.misses++
		return false
	}
	if !f.seen.add(c.puzzle.Board) {
		f.misses++
		f.repeats++
		return false
	}
	f.kept++
	f.misses = 0
	f.repeats = 0
	return true
}

func (p *plan) repeatsError(made, tries int) error {
	why := fmt.Sprintf("%d more tries gave none that was new and as asked; few boards of this shape are left", tries)
	return p.giveUpError(made, why)
}

func (p *plan) giveUpError(made int, why string) error {
	return fmt.Errorf("%w with %d of %d boards made: %s", ErrGaveUp, made, p.total, why)
}
