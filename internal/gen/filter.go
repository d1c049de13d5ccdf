package gen

import (
	"fmt"
	"hash/fnv"

	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/solver"
)

// A filter picks the candidates to keep, and remembers enough to explain a failure.
type filter struct {
	*plan
	seen              map[uint64]struct{} // hashes of boards; a collision only loses a board
	text              []byte              // reused for hashing
	kept              int
	misses, repeats   int // since the last candidate that was kept
	shortest, longest int // the moves of all solvable candidates
}

func newFilter(p *plan) *filter {
	return &filter{plan: p, seen: map[uint64]struct{}{}, shortest: noPath}
}

// consider counts a candidate, and reports whether to keep it.
func (f *filter) consider(c *candidate) bool {
	if c.moves != noPath {
		if f.shortest == noPath || c.moves < f.shortest {
			f.shortest = c.moves
		}
		f.longest = max(f.longest, c.moves)
	}
	if f.Moves != nil && !f.Moves.Contains(c.moves) {
		f.misses++
		return false
	}
	if f.Distinct {
		hash := f.hash(c.puzzle)
		if _, repeated := f.seen[hash]; repeated {
			f.misses++
			f.repeats++
			return false
		}
		f.seen[hash] = struct{}{}
	}
	f.kept++
	f.misses = 0
	f.repeats = 0
	return true
}

func (f *filter) hash(p solver.Puzzle) uint64 {
	f.text = output.AppendCase(f.text[:0], p)
	hash := fnv.New64a()
	_, _ = hash.Write(f.text) // It cannot fail.
	return hash.Sum64()
}

// giveUpError says why the latest candidates were not kept.
func (f *filter) giveUpError() error {
	var why string
	switch {
	case f.repeats > 0:
		why = "that was new and as asked; few boards of this shape are left"
	case f.shortest == noPath:
		why = "that could be solved"
	default:
		why = fmt.Sprintf("in the range of moves; the boards tried took %d to %d", f.shortest, f.longest)
	}
	return fmt.Errorf("%w with %d of %d boards made: %d more tries gave none %s",
		ErrGaveUp, f.kept, f.Count, f.misses, why)
}
