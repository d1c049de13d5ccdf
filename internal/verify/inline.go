package verify

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"iter"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// A SolveFunc gives a job its outcome. It fails only when the context ends.
type SolveFunc func(context.Context, *tasks.Result) error

// Inline yields one verdict for each entry, which holds a puzzle and its attempt, before it reads the next. A verdict
// is valid until then. A puzzle that has come recently is not solved again. Only an error of the entries or of solve
// ends the sequence early.
func (j Judge) Inline(
	ctx context.Context, entries iter.Seq2[input.Entry, error], solve SolveFunc,
) iter.Seq2[Verdict, error] {
	return func(yield func(Verdict, error) bool) {
		recent := recentOutcomes{solveAnew: solve, outcomes: map[puzzleKey]tasks.Outcome{}}
		number := 0
		for entry, err := range entries {
			number++
			want := tasks.Result{ID: tasks.JobID{Batch: "local", Number: number}, Job: entry.Job}
			if err == nil {
				err = recent.solve(ctx, &want)
			}
			if err != nil {
				yield(Verdict{}, err)
				return
			}
			if !yield(j.inlineVerdict(&entry, &want), nil) {
				return
			}
		}
	}
}

func (j Judge) inlineVerdict(entry *input.Entry, want *tasks.Result) Verdict {
	if entry.Object == nil {
		return Verdict{Expected: *want, Reason: Malformed, Detail: want.Error}
	}
	attempt := ParseInlineAttempt(entry.Object)
	if want.Status == tasks.Failed {
		detail := "cannot judge the answer: " + want.Error
		return Verdict{Expected: *want, Reason: Undecided, Detail: detail, name: attempt.name, meta: attempt.meta}
	}
	return j.Verdict(&attempt, want)
}

// Past either of these, all outcomes are forgotten. They are enough for the largest request over HTTP.
const (
	maxRecentPuzzles   = 1 << 14
	maxRecentPathBytes = 16 << 20
)

// recentOutcomes spare a second search of a puzzle.
type recentOutcomes struct {
	solveAnew SolveFunc
	outcomes  map[puzzleKey]tasks.Outcome
	pathBytes int
}

// solve is a SolveFunc.
func (r *recentOutcomes) solve(ctx context.Context, job *tasks.Result) error {
	if job.Fault != nil {
		return r.solveAnew(ctx, job)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	key := keyOf(job.Puzzle)
	if outcome, ok := r.outcomes[key]; ok {
		job.Outcome = outcome
		if outcome.Status.HasPath() { // This job may have another move limit.
			job.Status = chunk.Verdict(&job.Job, outcome.Path)
		}
		return nil
	}
	if err := r.solveAnew(ctx, job); err != nil {
		return err
	}
	if job.Status != tasks.Invalid { // Its error names its own line.
		r.remember(key, job.Outcome)
	}
	return nil
}

func (r *recentOutcomes) remember(key puzzleKey, outcome tasks.Outcome) {
	if len(r.outcomes) == maxRecentPuzzles || r.pathBytes > maxRecentPathBytes {
		clear(r.outcomes)
		r.pathBytes = 0
	}
	r.outcomes[key] = outcome
	r.pathBytes += len(outcome.Path)
}

// A puzzleKey stands for a puzzle of any size.
type puzzleKey struct {
	kind       string
	rows, cols int
	params     string
	cells      [sha256.Size]byte
}

func keyOf(p solver.Puzzle) puzzleKey {
	var params []byte
	for _, param := range p.Params {
		params = binary.AppendVarint(params, int64(param))
	}
	cells := sha256.Sum256(p.Cells)
	return puzzleKey{kind: p.Kind.Name, rows: p.Rows, cols: p.Cols, params: string(params), cells: cells}
}
