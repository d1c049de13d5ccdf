// Package shrink makes a failing judge input smaller. It drops cases, cuts out rows and columns, and clears obstacles,
// first in large steps and then in small ones, and keeps each change after which the input still fails.
package shrink

import (
	"context"
	"crypto/sha256"
	"slices"

	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
)

// A Test reports whether some cases still fail. It may keep them, but not change them.
type Test func(context.Context, []solver.Puzzle) (fails bool, err error)

// Cases shrinks cases of one kind until no step is left, or until the test or the context gives an error.
// The last cases that fail the test are the smallest.
//
// A board changes only into one that its judge could send. If its kind has no judge it stays as it is, since nothing
// says what a program may assume of it.
func Cases(ctx context.Context, cases []solver.Puzzle, test Test) error {
	s := &search{cases: cases, test: test, tried: map[[sha256.Size]byte]bool{}}
	hasJudge := cases[0].Kind.Judge.MaxSide > 0
	for {
		before := s.steps
		s.dropCases(ctx)
		for i := 0; hasJudge && i < len(s.cases); i++ {
			s.cutBands(ctx, i)
			s.clearObstacles(ctx, i)
		}
		if s.err != nil || s.steps == before {
			return s.err
		}
	}
}

type search struct {
	cases []solver.Puzzle // the smallest that fail
	test  Test
	tried map[[sha256.Size]byte]bool
	steps int   // that were kept
	err   error // once it is set, nothing more is tried
}

// try keeps the cases if they fail, and reports whether it did.
func (s *search) try(ctx context.Context, cases []solver.Puzzle) bool {
	if s.err == nil {
		s.err = ctx.Err()
	}
	digest := sha256.Sum256(output.AppendInput(nil, cases...))
	if s.err != nil || s.tried[digest] {
		return false
	}
	s.tried[digest] = true
	var fails bool
	fails, s.err = s.test(ctx, cases)
	if fails {
		s.cases = cases
		s.steps++
	}
	return fails
}

// tryBoard is try with another board for case i.
func (s *search) tryBoard(ctx context.Context, i int, b grid.Board) bool {
	cases := slices.Clone(s.cases)
	cases[i].Board = b
	return cases[i].CheckForJudge() == nil && s.try(ctx, cases)
}

func (s *search) dropCases(ctx context.Context) {
	for i := len(s.cases) - 1; i >= 0 && len(s.cases) > 1; i-- {
		s.try(ctx, slices.Concat(s.cases[:i], s.cases[i+1:]))
	}
}

func (s *search) cutBands(ctx context.Context, i int) {
	for count := max(s.cases[i].Rows, s.cases[i].Cols) / 2; count > 0; count /= 2 {
		s.cutAlong(ctx, i, grid.Band{Count: count})
		s.cutAlong(ctx, i, grid.Band{Count: count, Columns: true})
	}
}

// cutAlong moves a band across case i, and cuts it out wherever it can.
func (s *search) cutAlong(ctx context.Context, i int, band grid.Band) {
	for s.err == nil {
		p := s.cases[i]
		side := p.Rows
		if band.Columns {
			side = p.Cols
		}
		if band.From+band.Count > side {
			return
		}
		rest := p.Without(band)
		if p.Kind.ParamsWithout != nil {
			rest.Params = p.Kind.ParamsWithout(p.Board, band)
		}
		if !s.tryBoard(ctx, i, rest) {
			band.From += band.Count
		}
	}
}

// clearObstacles turns walls and hazards of case i into floor: all at once, then by halves, and so on.
func (s *search) clearObstacles(ctx context.Context, i int) {
	symbols := s.cases[i].Kind.Symbols
	floor := slices.IndexFunc(symbols, func(symbol grid.Symbol) bool { return symbol.Role == grid.Floor })
	if floor < 0 {
		return
	}
	for count := len(obstacles(s.cases[i])); count > 0 && s.err == nil; count /= 2 {
		for places := range slices.Chunk(obstacles(s.cases[i]), count) {
			if s.err != nil {
				return
			}
			cleared := s.cases[i].Clone()
			for _, at := range places {
				cleared.Cells[at] = symbols[floor].Char
			}
			s.tryBoard(ctx, i, cleared)
		}
	}
}

// obstacles returns the cells that hold walls and hazards, but for a border that the judge demands.
func obstacles(p solver.Puzzle) []int {
	var isObstacle [256]bool
	for _, symbol := range p.Kind.Symbols {
		isObstacle[symbol.Char] = symbol.Role == grid.Wall || symbol.Role == grid.Hazard
	}
	var places []int
	for at, cell := range p.Cells {
		isDemanded := p.Kind.Judge.Walled && p.OnBorder(at/p.Cols, at%p.Cols)
		if isObstacle[cell] && !isDemanded {
			places = append(places, at)
		}
	}
	return places
}
