package gen

import (
	"context"
	"math/rand/v2"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// limitTries is how many boards are made in search of one at the move limit.
const limitTries = 300

// noPath is the moves of a candidate that has no solution, or was not solved.
const noPath = -1

// A candidate is a board that may or may not be kept.
type candidate struct {
	puzzle solver.Puzzle
	moves  int
}

// A maker makes candidates on one core.
type maker struct {
	*plan
	rng    *rand.Rand
	solver solver.Solver
}

// A request says how to make one candidate.
type request struct {
	fullSize bool // each side is as long as the judge allows
	large    bool // each side is the longest of three random ones
	tricky   bool // as in grid.Shape
	solve    bool // find its number of moves
}

// round makes the candidates of one round. It fails if the context ends, since some may then be left unsolved.
func (m *maker) round(ctx context.Context, number int) ([]candidate, error) {
	m.rng = rand.New(rand.NewPCG(m.Seed, uint64(number)))
	made := make([]candidate, m.roundSize)
	for i := range made {
		if m.Problem != nil {
			made[i] = m.testCase(ctx, number*len(made)+i+1)
		} else {
			made[i] = m.candidate(ctx, request{solve: m.Moves != nil})
		}
	}
	return made, ctx.Err()
}

// testCase makes the nth case for a judge. A quarter are tricky, and a quarter take exactly the kind's move limit or
// one move more, if it has a limit. Unless a size was asked for, most are small enough to read, and the 16th, 32nd,
// 64th and so on are as large as the judge allows.
func (m *maker) testCase(ctx context.Context, n int) candidate {
	isPowerOfTwo := n&(n-1) == 0
	fullSize := m.Size == nil && n >= 16 && isPowerOfTwo
	limit := m.Kind.Problems[0].MaxMoves
	atLimit := n%4 == 0 && limit > 0 && m.Moves == nil
	if !atLimit {
		return m.candidate(ctx, request{fullSize: fullSize, tricky: n%4 == 2, solve: m.Moves != nil})
	}
	wanted := limit + (n/4)%2
	var c candidate
	for range limitTries {
		c = m.candidate(ctx, request{fullSize: fullSize, large: true, solve: true})
		if c.moves == wanted {
			break
		}
	}
	return c
}

func (m *maker) candidate(ctx context.Context, r request) candidate {
	c := candidate{puzzle: solver.Puzzle{Kind: m.Kind, Board: m.board(r)}, moves: noPath}
	if r.solve {
		solution, err := m.solver.Solve(ctx, c.puzzle)
		if err == nil && solution.Solvable {
			c.moves = solution.Moves()
		}
	}
	return c
}

// board tries sizes until one has room for the pieces. newPlan has checked that the largest has.
func (m *maker) board(r request) grid.Board {
	size := m.size()
	for {
		board, err := m.Kind.Generate(m.rng, grid.Shape{
			Rows:    m.side(size.Rows, r),
			Cols:    m.side(size.Cols, r),
			Density: m.density(),
			Maze:    m.Maze,
			Tricky:  r.tricky,
		})
		if err == nil {
			return board
		}
	}
}

func (m *maker) side(span tasks.Range, r request) int {
	switch {
	case r.fullSize:
		return m.Kind.Judge.MaxSide
	case r.large:
		return max(m.randomIn(span), m.randomIn(span), m.randomIn(span))
	default:
		return m.randomIn(span)
	}
}

func (m *maker) randomIn(span tasks.Range) int { return span.Min + m.rng.IntN(span.Max-span.Min+1) }
