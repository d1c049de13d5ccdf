package gen

import (
	"context"
	"math"
	"math/bits"

	"github.com/puzzleq/puzzleq/internal/anneal"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// These are how many boards a search for one test case may try.
const (
	limitEffort   = 300    // for a case at the move limit
	hardEffort    = 20     // for a small case with a longer answer than most
	longestEffort = 10_000 // for the longest answer, if the kind cannot build one
)

// firstLargest is the number of the first case that has the judge's largest size.
const firstLargest = 16

// testCase makes the nth case for a judge. Most are small enough to read. The 16th, 32nd, 64th and so on are as large
// as the judge allows, and every other one of those has a very long answer.
func (m *maker) testCase(ctx context.Context, n int) grid.Board {
	if n >= firstLargest && bits.OnesCount(uint(n)) == 1 {
		if bits.TrailingZeros(uint(n/firstLargest))%2 == 0 {
			return m.longestCase(ctx)
		}
		return m.board(m.largestSize(), false)
	}
	switch n % 8 {
	case 0, 4:
		return m.limitCase(ctx, n/4%2)
	case 1, 5:
		return m.hardCase(ctx, m.tinySize(), hardEffort)
	case 2:
		return m.board(m.size(), true)
	case 3:
		return m.board(m.lopsidedSize(), m.rng.IntN(2) == 0)
	case 6:
		return m.board(m.tinySize(), true)
	default:
		return m.board(m.size(), false)
	}
}

// limitCase looks for a board that takes the kind's move limit and some moves more. Without a limit, any hard one does.
func (m *maker) limitCase(ctx context.Context, excess int) grid.Board {
	limit := m.Kind.Problems[0].MaxMoves
	if limit == 0 {
		return m.hardCase(ctx, m.size(), hardEffort)
	}
	size := m.size()
	size.Rows.Min = (size.Rows.Min + size.Rows.Max + 1) / 2
	size.Cols.Min = (size.Cols.Min + size.Cols.Max + 1) / 2
	return m.search(ctx, size, limit+excess, limitEffort)
}

func (m *maker) hardCase(ctx context.Context, size Size, effort int) grid.Board {
	return m.search(ctx, size, math.MaxInt, effort)
}

func (m *maker) longestCase(ctx context.Context) grid.Board {
	size := m.largestSize()
	choseWalls := m.Maze || m.Density != nil
	if m.Kind.Longest != nil && !choseWalls {
		if board, err := m.Kind.Longest(m.rng, size.Rows.Max, size.Cols.Max); err == nil {
			return board
		}
	}
	return m.hardCase(ctx, size, longestEffort)
}

// search returns the hardest board that it finds of at most so many moves, or else a random one. It does not search
// if the plan will sift the boards by their moves, or if they are so large that each try would take long.
func (m *maker) search(ctx context.Context, size Size, mostMoves, effort int) grid.Board {
	if m.Moves != nil || size.Rows.Max*size.Cols.Max > defaultSide*defaultSide {
		return m.board(size, false)
	}
	board, err := anneal.Find(ctx, &m.solver, m.Kind, &tasks.Recipe{
		Seed: m.rng.Uint64(),
		Rows: size.Rows, Cols: size.Cols, Density: m.Density, Maze: m.Maze,
		Moves: tasks.Range{Max: mostMoves}, Hardest: true, Effort: effort,
	})
	if err != nil {
		return m.board(size, false)
	}
	return board
}

// The sizes below give way to one that was asked for.

func (m *maker) tinySize() Size {
	if m.Size != nil {
		return *m.Size
	}
	judge := m.Kind.Judge
	sides := tasks.Range{Min: judge.MinSide, Max: min(2*judge.MinSide-1, judge.MaxSide)}
	return Size{Rows: sides, Cols: sides}
}

// lopsidedSize has one side of the shortest. Half of the time, the other is as long as the judge allows.
func (m *maker) lopsidedSize() Size {
	if m.Size != nil {
		return *m.Size
	}
	judge := m.Kind.Judge
	short := tasks.Range{Min: judge.MinSide, Max: min(judge.MinSide+1, judge.MaxSide)}
	long := tasks.Range{Min: judge.MaxSide, Max: judge.MaxSide}
	if m.rng.IntN(2) == 0 {
		long = tasks.Range{Min: short.Max, Max: max(short.Max, min(2*defaultSide, judge.MaxSide))}
	}
	if m.rng.IntN(2) == 0 {
		return Size{Rows: short, Cols: long}
	}
	return Size{Rows: long, Cols: short}
}

func (m *maker) largestSize() Size {
	rows, cols := m.Kind.Judge.MaxSide, m.Kind.Judge.MaxSide
	if m.Size != nil {
		rows, cols = m.Size.Rows.Max, m.Size.Cols.Max
	}
	return Size{Rows: tasks.Range{Min: rows, Max: rows}, Cols: tasks.Range{Min: cols, Max: cols}}
}
