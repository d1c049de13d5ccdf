package gen

import (
	"context"
	"math/rand/v2"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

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

// round makes the candidates of one round. It fails if the context ends, since some may then be left unsolved.
func (m *maker) round(ctx context.Context, number int) ([]candidate, error) {
	m.rng = rand.New(rand.NewPCG(m.Seed, uint64(number)))
	made := make([]candidate, m.roundSize)
	for i := range made {
		if m.Problem != nil {
			made[i] = m.candidate(ctx, m.testCase(ctx, number*len(made)+i+1))
		} else {
			made[i] = m.candidate(ctx, m.board(m.size(), false))
		}
	}
	return made, ctx.Err()
}

// candidate finds the moves of a board if the plan needs them.
func (m *maker) candidate(ctx context.Context, b grid.Board) candidate {
	c := candidate{puzzle: solver.Puzzle{Kind: m.Kind, Board: b}, moves: noPath}
	if m.Moves != nil {
		c.moves = m.moves(ctx, b)
	}
	return c
}

func (m *maker) moves(ctx context.Context, b grid.Board) int {
	solution, err := m.solver.Solve(ctx, solver.Puzzle{Kind: m.Kind, Board: b})
	if err != nil || !solution.Solvable {
		return noPath
	}
	return solution.Moves()
}

// board tries sizes until one has room for the pieces. If the largest has none, it turns to the plan's own sizes,
// whose largest newPlan has checked. Tricky is as in grid.Shape.
func (m *maker) board(size Size, tricky bool) grid.Board {
	for {
		shape := grid.Shape{
			Rows:    m.randomIn(size.Rows),
			Cols:    m.randomIn(size.Cols),
			Density: m.density(),
			Maze:    m.Maze,
			Tricky:  tricky,
		}
		board, err := m.Kind.Generate(m.rng, shape)
		if err == nil {
			return board
		}
		if shape.Rows == size.Rows.Max && shape.Cols == size.Cols.Max {
			size = m.size()
		}
	}
}

func (m *maker) randomIn(span tasks.Range) int { return span.Min + m.rng.IntN(span.Max-span.Min+1) }
