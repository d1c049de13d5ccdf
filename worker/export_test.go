package worker

import (
	"context"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// KnowOnly makes the worker one that was built without the other kinds. Call it before Run.
func (w *Worker) KnowOnly(kinds ...string) { w.kinds = kinds }

// BeforeEachJob lets a test watch, stall or crash the worker. Call it before Run.
func (w *Worker) BeforeEachJob(before func(context.Context, *tasks.Job)) {
	w.solve = func(ctx context.Context, s *solver.Solver, job *tasks.Result) error {
		before(ctx, &job.Job)
		return chunk.Solve(ctx, s, job)
	}
}
