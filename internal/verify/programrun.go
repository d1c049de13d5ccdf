package verify

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

var errNoRunsLeft = errors.New("no runs are left")

// A runner starts a program's processes one at a time, and judges them.
type runner struct {
	Program
	problem *grid.Problem
	maxRuns int // 0 for no limit
	runs    int
}

// A run is what one process made of its cases. It is broken if it does not end well with one answer for each.
// Then only its last trial counts, and only if the cases before that one are known to run without it.
type run struct {
	trials   []Trial
	isBroken bool
	took     time.Duration
}

// judge returns a trial for each case. It fails if the command is at fault.
//
// If one process can take all the cases, that is all it needs. Otherwise a process's output does not show which case
// broke it, since much may be lost in a buffer. So judge bisects for the longest start of the input that runs. The
// case after that gets the blame, and the rest go to a new process.
//
// Each run has the time that its known start took, and the time limit once more. So cases that are in time one by
// one are in time together.
func (r *runner) judge(ctx context.Context, cases []tasks.Result) ([]Trial, error) {
	var trials []Trial
	var start run // the longest that is known to run
	step := len(cases)
	for len(start.trials) < len(cases) {
		known := len(start.trials)
		step = min(step, len(cases)-known)
		next, err := r.run(ctx, cases[:known+step], start.took+r.TimeLimit)
		switch {
		case err != nil:
			return nil, err
		case !next.isBroken:
			start = next
		case step > 1:
			step /= 2
		default:
			trials = append(trials, start.trials...)
			trials = append(trials, next.trials[known])
			cases = cases[known+1:]
			start = run{}
		}
	}
	return append(trials, start.trials...), nil
}

func (r *runner) run(ctx context.Context, cases []tasks.Result, timeLimit time.Duration) (run, error) {
	if r.maxRuns > 0 && r.runs == r.maxRuns {
		return run{}, errNoRunsLeft
	}
	r.runs++
	e := execute(ctx, r.Command, cases, timeLimit)
	switch {
	case ctx.Err() != nil:
		return run{}, ctx.Err()
	case e.stdout.overflowed:
		return brokenRun(cases, Malformed, "it printed over a megabyte too much"), nil
	case e.succeeded():
		return r.judgeOutput(e, cases), nil
	case e.timedOut:
		return brokenRun(cases, Timeout, fmt.Sprintf("no answer within %v", r.TimeLimit)), nil
	case !e.started(r.Command):
		return run{}, fmt.Errorf("cannot run %q: %w%s", r.Command, e.err, e.stderrSuffix())
	default:
		return brokenRun(cases, Crash, fmt.Sprintf("crashed with %v%s", e.err, e.stderrSuffix())), nil
	}
}

func brokenRun(cases []tasks.Result, reason Reason, detail string) run {
	broken := run{isBroken: true}
	for i, want := range cases {
		verdict := Verdict{Expected: want, Reason: reason, Detail: detail}
		broken.trials = append(broken.trials, Trial{Verdict: verdict, Input: cases, Place: i})
	}
	return broken
}

// judgeOutput judges what a process printed, which must be one answer for each case and nothing more.
func (r *runner) judgeOutput(e *execution, cases []tasks.Result) run {
	judged := run{took: e.took}
	printed := lines(e.stdout.text)
	for i := range cases {
		want := &cases[i]
		if line, _ := printed.cut(); line == "" {
			judged.isBroken = true
		}
		a := printed.next(want.Puzzle.Kind, r.problem)
		if extra, _ := printed.cut(); extra != "" && i == len(cases)-1 {
			judged.isBroken = true
			if a.claim != garbled {
				a = garbledf("it printed %.40q after its answer", extra)
			}
		}
		verdict := Judge{Problem: r.problem}.Verdict(&a, want)
		judged.trials = append(judged.trials, Trial{Verdict: verdict, Input: cases, Place: i})
	}
	return judged
}
