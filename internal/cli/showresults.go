package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// A resultFunc takes a result that is valid only during the call.
type resultFunc func(*tasks.Result) error

// eachResult passes on the results that there are to show, with their puzzles. It takes its subject for a file if there
// is one of that name, even if it looks like a job ID.
func (v *viewer) eachResult(ctx context.Context, subject string, use resultFunc) error {
	id, err := tasks.ParseJobID(subject)
	if err == nil && !fileExists(subject) {
		return useClient(ctx, v.app.redis(), func(client *producer.Client) error {
			return v.getJob(ctx, client, id, use)
		})
	}
	if v.sheet != "" && v.only == "" && v.needsOutcomes() {
		return v.solveAll(ctx, subject, use)
	}
	return v.solveSelected(ctx, subject, use)
}

func fileExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// needsOutcomes is false for bare boards, whose results have no status unless they are invalid. JSON always has one.
func (v *viewer) needsOutcomes() bool { return !v.bare || v.app.json }

func (v *viewer) getJob(ctx context.Context, client *producer.Client, id tasks.JobID, use resultFunc) error {
	v.headings.stored = true
	query := v.req.Query()
	query.Puzzles = true
	query.Waiting = v.headings.waiting
	result, err := client.Get(ctx, id, query)
	if err != nil {
		return err
	}
	if err := chunk.CheckKindIsKnown(&result); err != nil {
		return err
	}
	if !v.needsOutcomes() && result.Status != tasks.Invalid {
		result.Outcome = tasks.Outcome{}
	}
	return use(&result)
}

// solveAll solves all the puzzles of a file, on every core.
func (v *viewer) solveAll(ctx context.Context, path string, use resultFunc) error {
	source := v.app.open([]string{path}, v.req.InputOptions())
	showsBar := !isTyped(source)
	for result, err := range chunk.SolveAll(ctx, source.jobs, v.req.MaxStates) {
		if err != nil {
			return err
		}
		if err := use(result); err != nil {
			return err
		}
		if showsBar {
			v.app.bar.show("solving", result.ID.Number, source.estimatedTotal())
		}
	}
	return nil
}

// solveSelected solves the puzzles of a file that --only selects, each as it is needed.
func (v *viewer) solveSelected(ctx context.Context, path string, use resultFunc) error {
	s := solver.Solver{MaxStates: v.req.MaxStates}
	source := v.app.open([]string{path}, v.req.InputOptions())
	errSVGIsFull := errors.New("the SVG shows the first puzzle; choose another with --only")
	err := chunk.Cut("local", source.jobs, func(results []tasks.Result) error {
		for i := range results {
			result := &results[i]
			if !v.selects(result) {
				continue
			}
			if v.svg != "" && v.headings.written > 0 {
				return errSVGIsFull
			}
			if err := v.giveOutcome(ctx, &s, result); err != nil {
				return err
			}
			if err := use(result); err != nil {
				return err
			}
		}
		return nil
	})
	if errors.Is(err, errSVGIsFull) {
		v.app.note(errSVGIsFull.Error())
		return nil
	}
	if err != nil {
		return err
	}
	if v.headings.written == 0 {
		return fmt.Errorf("no puzzle in %s has the name or number %q", path, v.only)
	}
	return nil
}

func (v *viewer) selects(result *tasks.Result) bool {
	return v.only == "" || v.only == result.Name || v.only == strconv.Itoa(result.ID.Number)
}

func (v *viewer) giveOutcome(ctx context.Context, s *solver.Solver, result *tasks.Result) error {
	if v.needsOutcomes() || result.Fault != nil {
		return chunk.Solve(ctx, s, result)
	}
	result.Outcome = tasks.Outcome{}
	return ctx.Err()
}
