// Package anneal searches for a board that fits a recipe, by simulated annealing: it changes a board a little, solves
// it again, and goes on from the new one if that is nearer to the aim, or by chance even if it is not. That chance
// falls to nothing in the course of a run, and then the next run starts from random boards.
//
// A search counts boards and never time, so it finds the same board on any machine.
package anneal

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/bits"
	"math/rand/v2"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// ErrNotFound means that a search has tried all the boards that it may.
var ErrNotFound = errors.New("the search found no board")

const (
	// runTries is the most boards in one run. Several such runs reach further than a single long one.
	runTries = 150_000
	// A search for a range starts with a run this short, and doubles that, since most ranges take only a lucky start.
	firstRunTries = 100
	// A run starts from the best of this many random boards, or of a twentieth of its tries if that is less.
	startTries = 200
	// At the start of a run, a change may lose up to this share of the most moves found.
	lossDivisor = 6
)

// noPath is the moves of a board that has no solution, or takes too long to solve.
const noPath = -1

// A trial is a valid board and the moves of its shortest path.
type trial struct {
	board grid.Board
	moves int
	paths int // how many are as short; 1 unless the recipe asks for a unique one
}

type search struct {
	*tasks.Recipe
	kind   *grid.Kind
	solver *solver.Solver
	rng    *rand.Rand

	triesLeft         int
	found             trial // the best board that fits the recipe
	shortest, longest int   // the moves of all solvable boards
	inRange           bool  // some board had the moves, whether or not its path was unique
}

// Find returns a board for a recipe. It fails with ErrNotFound, with the context's error, or because the kind has no
// boards of such a recipe.
func Find(ctx context.Context, s *solver.Solver, kind *grid.Kind, recipe *tasks.Recipe) (grid.Board, error) {
	if err := recipe.Check(kind); err != nil {
		return grid.Board{}, err
	}
	defer func(budget int) { s.MaxStates = budget }(s.MaxStates)
	a := &search{
		Recipe:    recipe,
		kind:      kind,
		solver:    s,
		rng:       newRand(recipe),
		triesLeft: recipe.Effort,
		found:     trial{moves: noPath},
		shortest:  noPath,
	}
	for runs := 0; !a.isOver(ctx); runs++ {
		if err := a.run(ctx, a.triesOfRun(runs)); err != nil {
			return grid.Board{}, err
		}
	}
	if err := ctx.Err(); err != nil {
		return grid.Board{}, err
	}
	if a.found.moves == noPath {
		return grid.Board{}, a.notFoundError()
	}
	if kind.Tidy != nil {
		kind.Tidy(a.found.board)
	}
	return a.found.board, nil
}

func newRand(r *tasks.Recipe) *rand.Rand {
	seed := sha256.Sum256(fmt.Append(nil, r.Seed, r.Number, r.Attempt, r.Moves.Min))
	return rand.New(rand.NewChaCha8(seed))
}

func (a *search) isOver(ctx context.Context) bool {
	isSatisfied := a.found.moves == a.Moves.Max || a.found.moves != noPath && !a.Hardest
	return isSatisfied || a.triesLeft <= 0 || ctx.Err() != nil
}

// triesOfRun returns the length of the run that follows some others.
func (a *search) triesOfRun(earlier int) int {
	const maxDoublings = 16
	if a.Hardest {
		runsLeft := (a.triesLeft-1)/runTries + 1
		return a.triesLeft / runsLeft
	}
	return min(firstRunTries<<min(earlier, maxDoublings), runTries, a.triesLeft)
}

// run tries about that many boards, unless the search is over sooner.
func (a *search) run(ctx context.Context, tries int) error {
	end := a.triesLeft - tries
	current, err := a.bestRandom(ctx, min(startTries, tries/20+1))
	if err != nil {
		return err
	}
	mostMoves := current.moves
	states := raiseBudget(ctx, a.solver, a.puzzle(current.board), firstBudget)
	changes := newVarier(a.kind, a.Recipe, current.board, a.rng)
	for a.triesLeft > end && !a.isOver(ctx) {
		board, ok := changes.vary(current.board)
		if !ok {
			return nil
		}
		next := a.try(ctx, board, states)
		if a.score(next) < a.score(current)-a.allowedLoss(a.triesLeft-end, tries) {
			continue
		}
		current = next
		if current.moves > mostMoves {
			mostMoves = current.moves
			states = raiseBudget(ctx, a.solver, a.puzzle(current.board), states)
		}
	}
	return nil
}

// scale is the number of moves that losses are measured against.
func (a *search) scale() int { return min(a.longest, a.Moves.Max) }

// allowedLoss draws how much worse a board may be than the one that it replaces. Small losses are the likeliest.
// It uses no floating point, whose last digits differ between processors.
func (a *search) allowedLoss(triesLeft, tries int) int {
	const unit = 1 << 10
	most := int64(a.scale()+8) * unit / lossDivisor * int64(triesLeft) / int64(tries)
	return int(most * a.rng.Int64N(unit) / unit * a.rng.Int64N(unit) / unit / unit)
}

// score is highest for a board that fits the recipe. Each doubling of the shortest paths costs as much as some moves.
func (a *search) score(t trial) int {
	const unsolvable = -1 << 30
	if t.moves == noPath {
		return unsolvable
	}
	doublings := bits.Len(uint(t.paths - 1))
	return a.scoreOfMoves(t.moves) - doublings*(2+a.scale()/16)
}

// scoreOfMoves falls by 1 for each move away from those that the search aims at.
func (a *search) scoreOfMoves(moves int) int {
	switch {
	case moves > a.Moves.Max:
		return a.Moves.Max - (moves - a.Moves.Max)
	case a.Hardest || moves < a.Moves.Min:
		return moves
	default:
		return a.Moves.Min
	}
}

// bestRandom tries at least one random board, and returns the one with the best score.
func (a *search) bestRandom(ctx context.Context, tries int) (trial, error) {
	var best trial
	for i := range tries {
		board, err := a.randomBoard()
		if err != nil {
			return trial{}, err
		}
		next := a.try(ctx, board, fullBudget(a.puzzle(board)))
		if i == 0 || a.score(next) > a.score(best) {
			best = next
		}
		if a.isOver(ctx) {
			break
		}
	}
	return best, nil
}

// randomBoard takes the largest size if the one that it draws has no room for the pieces.
func (a *search) randomBoard() (grid.Board, error) {
	shape := grid.Shape{Density: -1, Maze: a.Maze}
	if a.Density != nil {
		shape.Density = *a.Density
	}
	shape.Rows = a.Rows.Min + a.rng.IntN(a.Rows.Max-a.Rows.Min+1)
	shape.Cols = a.Cols.Min + a.rng.IntN(a.Cols.Max-a.Cols.Min+1)
	if board, err := a.kind.Generate(a.rng, shape); err == nil {
		return board, nil
	}
	shape.Rows, shape.Cols = a.Rows.Max, a.Cols.Max
	return a.kind.Generate(a.rng, shape)
}

// try solves a board, and notes it if it is the best so far that fits the recipe.
func (a *search) try(ctx context.Context, board grid.Board, states int) trial {
	a.triesLeft--
	a.solver.MaxStates = states
	t, err := a.solve(ctx, board)
	if err != nil || t.moves == noPath {
		return trial{board: board, moves: noPath}
	}
	a.longest = max(a.longest, t.moves)
	if a.shortest == noPath || t.moves < a.shortest {
		a.shortest = t.moves
	}
	if a.Moves.Contains(t.moves) {
		a.inRange = true
		if t.paths == 1 && t.moves > a.found.moves {
			a.found = t
		}
	}
	return t
}

func (a *search) solve(ctx context.Context, board grid.Board) (trial, error) {
	puzzle := a.puzzle(board)
	solution, err := a.solver.Solve(ctx, puzzle)
	if !solution.Solvable {
		return trial{moves: noPath}, err
	}
	t := trial{board: board, moves: solution.Moves(), paths: 1}
	if a.Unique {
		a.solver.MaxStates = fullBudget(puzzle)
		t.paths, err = a.solver.CountPaths(ctx, puzzle, t.moves)
	}
	return t, err
}

func (a *search) puzzle(b grid.Board) solver.Puzzle { return solver.Puzzle{Kind: a.kind, Board: b} }

func (a *search) notFoundError() error {
	var what string
	switch {
	case a.shortest == noPath:
		what = "that could be solved"
	case a.inRange:
		what = "of " + a.Moves.String() + " moves with only one shortest path"
	default:
		what = fmt.Sprintf("of %s moves; those that it tried took %d to %d", a.Moves, a.shortest, a.longest)
	}
	return fmt.Errorf("after %d tries, %w %s", a.Effort, ErrNotFound, what)
}
