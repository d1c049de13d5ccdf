package tasks_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// malformedPuzzles returns puzzles that only a program can make, each under a part of its error.
func malformedPuzzles(t *testing.T) map[string]solver.Puzzle {
	rectangle, err := solver.KindNamed("rectangle")
	testbed.Must(t, err)
	numbers := []int{1, 1, 1, 1, 1, 2}
	puzzle := func(kind *grid.Kind, rows, cols int, cells string, params ...int) solver.Puzzle {
		board := grid.Board{Rows: rows, Cols: cols, Cells: []byte(cells), Params: params}
		return solver.Puzzle{Kind: kind, Board: board}
	}
	return map[string]solver.Puzzle{
		"takes 6 numbers after its rows, not 0": puzzle(rectangle, 1, 2, "00"),
		"takes 6 numbers after its rows, not 3": puzzle(rectangle, 1, 2, "00", 1, 1, 1),
		"takes 6 numbers after its rows, not 7": puzzle(rectangle, 1, 2, "00", 1, 1, 1, 1, 1, 2, 3),
		"2 cells do not make a 2 x 2 board":     puzzle(rectangle, 2, 2, "00", numbers...),
		"4 cells do not make a 1 x 2 board":     puzzle(rectangle, 1, 2, "0000", numbers...),
		"2 cells do not make a -1 x -2 board":   puzzle(rectangle, -1, -2, "00", numbers...),
		"2 cells do not make a 2 x 0 board":     puzzle(rectangle, 2, 0, "00", numbers...),
		`"\"" in row 1, column 2`:               puzzle(rectangle, 1, 2, `0"`, numbers...),
		"does not fit":                          puzzle(rectangle, 1, 2, "00", math.MaxInt, 1, math.MinInt, 1, 1, 1),
		"has no kind":                           puzzle(nil, 1, 2, "00"),
		`knows only the name of the kind "new"`: puzzle(&grid.Kind{Name: "new"}, 1, 2, "00"),
	}
}

func TestMalformedJobsStayMalformedInJSON(t *testing.T) {
	t.Parallel()
	for want, p := range malformedPuzzles(t) {
		job := tasks.Job{Puzzle: p, MaxMoves: 3}
		roundTrip(t, tasks.Result{Job: job})
		read := roundTrip(t, job)
		if read.Fault == nil {
			read.Fault = &tasks.Fault{Cause: read.Puzzle.Check().Error()}
		}
		if !strings.Contains(read.Fault.Cause, want) {
			t.Errorf("got %q, want %q", read.Fault.Cause, want)
		}
	}
}

func TestMalformedPuzzlesAreErrorsToSolveAndReplay(t *testing.T) {
	t.Parallel()
	for want, p := range malformedPuzzles(t) {
		_, solveErr := new(solver.Solver).Solve(t.Context(), p)
		_, replayErr := p.Replay("R", nil)
		for _, err := range []error{solveErr, replayErr} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
}

func TestMalformedJobsAreInvalidInTheQueue(t *testing.T) {
	t.Parallel()
	redis := testbed.AnyRedis(t)
	client := testbed.Connect(t, redis)
	testbed.StartWorker(t, redis)
	var jobs []tasks.Job
	for want, p := range malformedPuzzles(t) {
		if p.Kind == nil || p.Kind.MaxSide > 0 { // A job of an unknown kind waits for a worker that knows it.
			jobs = append(jobs, tasks.Job{Puzzle: p, Name: want})
		}
	}
	batch, err := client.Submit(t.Context(), producer.Jobs(jobs...), producer.SubmitOptions{})
	testbed.Must(t, err)
	checkSame(t, batch.Malformed, len(jobs))
	for result, err := range client.Results(t.Context(), batch.ID, producer.Query{Wait: true, Puzzles: true}) {
		testbed.Must(t, err)
		if result.Status != tasks.Invalid || !strings.Contains(result.Error, result.Name) {
			t.Errorf("got %+v, want %q", result.Outcome, result.Name)
		}
	}
}

func TestAnyTextMakesValidJSON(t *testing.T) {
	t.Parallel()
	const text = "\"\\\n\xff"
	kind := &grid.Kind{Name: text, Params: []grid.Param{{Name: text, Len: 2}, {Len: -1}}}
	board := grid.Board{Rows: 2, Cols: 2, Cells: []byte(text), Params: []int{1}}
	job := tasks.Job{Puzzle: solver.Puzzle{Kind: kind, Board: board}, Name: text, File: text}
	for _, status := range []tasks.Status{text, tasks.Solved} {
		outcome := tasks.Outcome{Status: status, Path: text, Error: text}
		result := tasks.Result{ID: tasks.JobID{Batch: text}, Job: job, Outcome: outcome}
		if got := result.AppendJSON(nil, true); !json.Valid(got) {
			t.Errorf("got %s", got)
		}
	}
}
