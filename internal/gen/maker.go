package gen

import (
	"context"
	"math/rand/v2"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// huntTries is how many boards are drawn in search of one at the move limit.
const huntTries = 300

type candidate struct {
	puzzle solver.Puzzle
	moves  int // negative if it has no solution, or nobody asked
}

// A maker draws candidates on one core.
type maker struct {
	*plan
	rng    *rand.Rand
	solver solver.Solver
}

// round makes the candidates of one round.
func (m *maker) round(ctx context.Context, number int) []candidate {
	m.rng = rand.New(rand.NewPCG(m.Seed, uint64(number)))
	made := make([]candidate, m.roundSize)
	for i := range made {
		if m.Problem != nil {
			made[i] = m.forJudge(ctx, number*len(made)+i+1)
		} else {
			made[i] = m.draw(ctx, m.side, false, m.Moves != nil)
		}
	}
	return made
}

// forJudge makes the nth test case. A quarter are the kind's traps, and a quarter
// take exactly the kind's move limit or one move more, if it has a limit. Unless
// a size was asked for, most are small enough to read, and the 16th, 32nd, 64th
// and so on are as large as the judge allows.
func (m *maker) forJudge(ctx context.Context, n int) candidate {
	side, solve := m.side, m.Moves != nil
	if m.Size == nil && n >= 16 && n&(n-1) == 0 {
		side = func(tasks.Range) int { return m.Kind.Judge.MaxSide }
	}
	limit := m.Kind.Problems[0].MaxMoves
	if n%4 != 0 || limit == 0 || solve {
		return m.draw(ctx, side, n%4 == 2, solve)
	}
	roomy := func(span tasks.Range) int { return max(side(span), side(span), side(span)) }
	for tries := 1; ; tries++ {
		if c := m.draw(ctx, roomy, false, true); c.moves == limit+n/4%2 || tries == huntTries {
			return c
		}
	}
}

func (m *maker) side(span tasks.Range) int { return span.Min + m.rng.IntN(span.Max-span.Min+1) }

// draw makes one board. Sizes that have no room for the pieces are drawn again:
// newPlan has seen that the largest has.
func (m *maker) draw(ctx context.Context, side func(tasks.Range) int, tricky, solve bool) candidate {
	for size := m.size(); ; {
		shape := grid.Shape{Rows: side(size.Rows), Cols: side(size.Cols), Density: m.density(), Maze: m.Maze, Tricky: tricky}
		board, err := m.Kind.Generate(m.rng, shape)
		if err != nil {
			continue
		}
		c := candidate{solver.Puzzle{Kind: m.Kind, Board: board}, -1}
		if !solve {
			return c
		}
		if solution, err := m.solver.Solve(ctx, c.puzzle); err == nil && solution.Solvable {
			c.moves = len(solution.Path)
		}
		return c
	}
}
