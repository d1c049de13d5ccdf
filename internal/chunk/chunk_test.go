package chunk_test

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// withNames gives each job a name of that many bytes.
func withNames(jobs []tasks.Job, size int) []tasks.Job {
	name := strings.Repeat("x", size)
	for i := range jobs {
		jobs[i].Name = name
	}
	return jobs
}

func marble(t *testing.T, rows ...string) solver.Puzzle {
	t.Helper()
	p, err := solver.NewPuzzle("marble", rows)
	testbed.Must(t, err)
	return p
}

func outcomes(t *testing.T, results iter.Seq2[*tasks.Result, error]) []tasks.Outcome {
	t.Helper()
	var all []tasks.Outcome
	for result, err := range results {
		testbed.Must(t, err)
		all = append(all, result.Outcome)
	}
	return all
}

// The consumer lets the reader run as far ahead as it can before it looks at each result.
func TestSolveAllReusesNoMemoryThatTheConsumerHolds(t *testing.T) {
	jobs := withNames(testbed.Jobs(t, "marble", 6, 60), 32<<10) // Two make a chunk.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 2, 3} {
		runtime.GOMAXPROCS(cores)
		synctest.Test(t, func(t *testing.T) {
			count := 0
			for result, err := range chunk.SolveAll(t.Context(), producer.Jobs(jobs...), 0) {
				testbed.Must(t, err)
				synctest.Wait()
				sameBoard := bytes.Equal(result.Puzzle.Cells, jobs[count].Puzzle.Cells)
				count++
				if result.ID.Number != count || !sameBoard || result.Status == tasks.Pending {
					t.Fatalf("on %d cores, result %d is job %d, %s", cores, count, result.ID.Number, result.Status)
				}
			}
			if count != len(jobs) {
				t.Errorf("on %d cores, got %d results, want %d", cores, count, len(jobs))
			}
		})
	}
}

func TestOutcomes(t *testing.T) {
	twoTilts := marble(t, "R..B", "##O#")
	noHole := marble(t, "RBO")
	noHole.Cells = []byte("RB.")
	buggy := twoTilts
	buggy.Kind = new(*twoTilts.Kind)
	buggy.Kind.NewPlanner = func() grid.Planner { panic("a bug") }

	tests := []struct {
		job  tasks.Job
		want tasks.Outcome
	}{
		{tasks.Job{Puzzle: twoTilts}, tasks.Outcome{Status: tasks.Solved, Path: "RD"}},
		{tasks.Job{Puzzle: buggy}, tasks.Outcome{Status: tasks.Failed, Error: "the solver panicked: a bug"}},
		{tasks.Job{Puzzle: twoTilts, MaxMoves: 2}, tasks.Outcome{Status: tasks.Solved, Path: "RD"}},
		{tasks.Job{Puzzle: twoTilts, MaxMoves: 1}, tasks.Outcome{Status: tasks.OverLimit, Path: "RD"}},
		{tasks.Job{Puzzle: marble(t, "RBO")}, tasks.Outcome{Status: tasks.Unsolvable}},
		{
			tasks.Job{Puzzle: noHole, File: "a.txt", Line: 7},
			tasks.Outcome{Status: tasks.Invalid, Error: "a.txt:7: the board needs exactly 1 O (hole) and has 0"},
		},
		{
			tasks.Job{Puzzle: twoTilts, Meta: []byte("{")},
			tasks.Outcome{Status: tasks.Invalid, Error: "meta is not JSON: unexpected end of JSON input"},
		},
	}
	var jobs []tasks.Job
	var want []tasks.Outcome
	for _, test := range tests {
		jobs = append(jobs, test.job)
		want = append(want, test.want)
	}
	got := outcomes(t, chunk.SolveAll(t.Context(), producer.Jobs(jobs...), 0))
	if !slices.Equal(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestASpentBudgetFailsTheJob(t *testing.T) {
	jobs := producer.Jobs(tasks.Job{Puzzle: marble(t, "R..B", "##O#")})
	got := outcomes(t, chunk.SolveAll(t.Context(), jobs, 2))
	want := []tasks.Outcome{{Status: tasks.Failed, Error: "the search spent its budget of 2 states"}}
	if !slices.Equal(got, want) || !chunk.SpentBudget(&got[0]) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if chunk.SpentBudget(&tasks.Outcome{Status: tasks.Failed, Error: "the solver panicked"}) {
		t.Error("a panic counts as a spent budget")
	}
}

func TestAnEndedContextLeavesTheJobPending(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	job := tasks.Result{Job: tasks.Job{Puzzle: marble(t, "BRO")}, Outcome: tasks.Outcome{Status: tasks.Pending}}
	err := chunk.Solve(ctx, new(solver.Solver), &job)
	if !errors.Is(err, context.Canceled) || job.Status != tasks.Pending {
		t.Errorf("got %v, and the job is %s", err, job.Status)
	}
}
