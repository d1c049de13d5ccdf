package chunk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzleq/puzzleq/internal/anneal"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

const spentBudget = "the search spent its budget"

// Solve gives a job its outcome. It fails, and leaves the job as it is, only when the context ends.
func Solve(ctx context.Context, s *solver.Solver, job *tasks.Result) error {
	if job.Fault != nil {
		job.Outcome = tasks.Outcome{Status: tasks.Invalid, Error: faultText(&job.Job)}
		return nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			*s = solver.Solver{MaxStates: s.MaxStates} // Its tables may be half written.
			job.Outcome = tasks.Outcome{Status: tasks.Failed, Error: fmt.Sprint("the solver panicked: ", cause)}
		}
	}()
	if job.Recipe != nil {
		return solveRecipe(ctx, s, job)
	}
	return solveBoard(ctx, s, job)
}

// SolveUnvalidated is Solve for a job that has not been validated. The solver checks each puzzle anyway, so only a job
// that it refuses is validated, which gives the error its place.
func SolveUnvalidated(ctx context.Context, s *solver.Solver, job *tasks.Result) error {
	if err := Solve(ctx, s, job); err != nil {
		return err
	}
	if job.Status != tasks.Invalid {
		return nil
	}
	validate(&job.Job)
	return Solve(ctx, s, job)
}

// solveRecipe gives the job a board only together with its path.
func solveRecipe(ctx context.Context, s *solver.Solver, job *tasks.Result) error {
	found := *job
	var err error
	found.Puzzle.Board, err = anneal.Find(ctx, s, job.Puzzle.Kind, job.Recipe)
	if err == nil {
		err = solveBoard(ctx, s, &found)
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		job.Outcome = tasks.Outcome{Status: tasks.Failed, Error: err.Error()}
	case found.Status.HasPath():
		job.Puzzle = found.Puzzle
		job.Outcome = found.Outcome
	default:
		job.Outcome = found.Outcome
	}
	return nil
}

func solveBoard(ctx context.Context, s *solver.Solver, job *tasks.Result) error {
	solution, err := s.Solve(ctx, job.Puzzle)
	paths := 0
	if solution.Solvable && job.CountPaths {
		paths, err = s.CountPaths(ctx, job.Puzzle, solution.Moves())
	}
	switch {
	case err == nil && solution.Solvable:
		job.Outcome = tasks.Outcome{Status: Verdict(&job.Job, solution.Path), Path: solution.Path, Paths: paths}
	case err == nil:
		job.Outcome = tasks.Outcome{Status: tasks.Unsolvable}
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, solver.ErrBudget):
		budget := cmp.Or(s.MaxStates, solver.DefaultMaxStates)
		job.Outcome = tasks.Outcome{Status: tasks.Failed, Error: fmt.Sprintf("%s of %d states", spentBudget, budget)}
		if solution.Solvable {
			job.Error += " on counting the shortest paths"
		}
	case job.Puzzle.Check() == nil: // The fault is in the kind's rules.
		job.Outcome = tasks.Outcome{Status: tasks.Failed, Error: err.Error()}
	default:
		job.Outcome = tasks.Outcome{Status: tasks.Invalid, Error: err.Error()}
	}
	return nil
}

// faultText returns the error of an invalid job: its place, if it has one, and the cause.
func faultText(job *tasks.Job) string {
	if job.File == "" {
		return job.Fault.Cause
	}
	return job.File + ":" + strconv.Itoa(job.Fault.Line) + ": " + job.Fault.Cause
}

// SpentBudget reports whether a job failed because its budget of states was too small.
func SpentBudget(outcome *tasks.Outcome) bool {
	return outcome.Status == tasks.Failed && strings.HasPrefix(outcome.Error, spentBudget)
}

// Verdict returns the status of a job with that shortest path.
func Verdict(job *tasks.Job, path string) tasks.Status {
	limit := job.Limit()
	if limit > 0 && grid.CountMoves(path) > limit {
		return tasks.OverLimit
	}
	return tasks.Solved
}

// Keep returns a copy of a result that stays valid after its chunk's memory is reused.
func Keep(result *tasks.Result) tasks.Result {
	kept := *result
	kept.Puzzle.Cells = slices.Clone(kept.Puzzle.Cells)
	return kept
}
