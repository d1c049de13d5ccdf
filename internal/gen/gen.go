// Package gen makes random puzzles on every core. The same options give the same
// puzzles on any number of cores, and a larger count only adds to the end.
package gen

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"iter"
	"runtime"
	"strconv"
	"sync"

	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/solver"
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
		keeper := keeper{plan: p, seen: map[uint64]struct{}{}, shortest: -1}
		for c := range candidates(ctx, p) {
			if keeper.keeps(&c) {
				job := tasks.Job{Puzzle: c.puzzle, MaxMoves: p.MaxMoves, Name: prefix + strconv.Itoa(keeper.kept)}
				if !yield(job, nil) || keeper.kept == opts.Count {
					return
				}
			} else if keeper.misses >= p.Tries {
				yield(tasks.Job{}, keeper.giveUp())
				return
			}
		}
		yield(tasks.Job{}, ctx.Err())
	}
}

// candidates yields boards until the context ends. They are made in rounds that
// are each seeded by their number, so it does not matter who makes which.
func candidates(ctx context.Context, p *plan) iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var making sync.WaitGroup
		defer making.Wait()
		defer cancel()

		rounds := make([]chan []candidate, runtime.GOMAXPROCS(0))
		for first := range rounds {
			rounds[first] = make(chan []candidate, 1)
			making.Go(func() {
				m := maker{plan: p}
				for round := first; ctx.Err() == nil; round += len(rounds) {
					select {
					case rounds[first] <- m.round(ctx, round):
					case <-ctx.Done():
					}
				}
			})
		}
		for round := 0; ; round++ {
			var made []candidate
			select {
			case made = <-rounds[round%len(rounds)]:
			case <-ctx.Done():
			}
			if ctx.Err() != nil {
				return // the round may have been cut short
			}
			for _, c := range made {
				if !yield(c) {
					return
				}
			}
		}
	}
}

// A keeper picks the candidates to keep, and remembers enough to explain a failure.
type keeper struct {
	*plan
	seen              map[uint64]struct{} // hashes; a collision only loses a board
	text              []byte
	kept              int
	misses, repeats   int // since the last one kept
	shortest, longest int // of all solvable candidates
}

func (k *keeper) keeps(c *candidate) bool {
	k.misses++
	if c.moves >= 0 && (k.shortest < 0 || c.moves < k.shortest) {
		k.shortest = c.moves
	}
	k.longest = max(k.longest, c.moves)
	if k.Moves != nil && !k.Moves.Contains(c.moves) {
		return false
	}
	if k.Distinct && k.repeated(c.puzzle) {
		k.repeats++
		return false
	}
	k.kept, k.misses, k.repeats = k.kept+1, 0, 0
	return true
}

func (k *keeper) repeated(p solver.Puzzle) bool {
	k.text = output.AppendCase(k.text[:0], p)
	hash := fnv.New64a()
	_, _ = hash.Write(k.text) // it cannot fail
	known := len(k.seen)
	k.seen[hash.Sum64()] = struct{}{}
	return len(k.seen) == known
}

func (k *keeper) giveUp() error {
	var why string
	switch {
	case k.repeats > 0:
		why = "that was new and as asked; few boards of this shape are left"
	case k.shortest < 0:
		why = "that could be solved"
	default:
		why = fmt.Sprintf("in the range of moves; the boards tried took %d to %d", k.shortest, k.longest)
	}
	return fmt.Errorf("%w with %d of %d boards made: %d more tries gave none %s", ErrGaveUp, k.kept, k.Count, k.misses, why)
}
