package gen

import (
	"encoding/binary"
	"hash/fnv"
	"sync"

	"github.com/puzzleq/puzzleq/solver/grid"
)

// A boardSet remembers the boards that were kept, if a plan asks for distinct ones.
type boardSet struct {
	plan *plan

	mu     sync.Mutex
	hashes map[uint64]struct{} // a collision only loses a board
}

func newBoardSet(p *plan) *boardSet { return &boardSet{plan: p, hashes: map[uint64]struct{}{}} }

// add reports whether a board counts as new.
func (s *boardSet) add(b grid.Board) bool {
	if !s.plan.Distinct {
		return true
	}
	hash := s.hash(b)
	if mirrors := s.plan.Kind.Mirrors; s.plan.NoMirrors && mirrors != nil {
		for _, mirror := range mirrors(b) {
			hash = min(hash, s.hash(mirror))
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	_, repeated := s.hashes[hash]
	s.hashes[hash] = struct{}{}
	return !repeated
}

func (s *boardSet) hash(b grid.Board) uint64 {
	if tidy := s.plan.Kind.Tidy; tidy != nil {
		b = b.Clone()
		tidy(b)
	}
	numbers := binary.AppendVarint(nil, int64(b.Cols))
	for _, param := range b.Params {
		numbers = binary.AppendVarint(numbers, int64(param))
	}
	hash := fnv.New64a()
	_, _ = hash.Write(numbers) // It cannot fail.
	_, _ = hash.Write(b.Cells)
	return hash.Sum64()
}
