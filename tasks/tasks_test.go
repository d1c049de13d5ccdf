package tasks_test

import (
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

func TestResultJSON(t *testing.T) {
	p, err := solver.NewPuzzle("rectangle", []string{"00", "01"}, 1, 1, 1, 2, 1, 2)
	if err != nil {
		t.Fatal(err)
	}
	r := tasks.Result{
		ID: tasks.JobID{Batch: "b", Number: 7},
		Job: tasks.Job{
			Puzzle: p, MaxMoves: tasks.NoLimit, Name: "a \"b\"\n\xff", Meta: json.RawMessage(`{"x":1}`),
			File: `c:\d.txt`, Line: 3,
		},
		Outcome: tasks.Outcome{Status: tasks.Solved},
	}
	const head = `{"id":"b:7","kind":"rectangle","name":"a \"b\"\n\ufffd","status":"solved","moves":0,"path":"",` +
		`"source":"c:\\d.txt:3"`
	const board = `,"grid":["00","01"],"height":1,"width":1,"start":[1,2],"finish":[1,2],"max_moves":0`
	for puzzle, want := range map[bool]string{
		false: head + `,"meta":{"x":1}}`,
		true:  head + board + `,"meta":{"x":1}}`,
	} {
		if got := string(r.AppendJSON(nil, puzzle)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestParseRange(t *testing.T) {
	for text, want := range map[string]tasks.Range{
		"8..14": {8, 14}, "8..": {8, math.MaxInt}, "..14": {0, 14}, "..": {0, math.MaxInt}, "8": {8, 8}, "0": {},
	} {
		if got, err := tasks.ParseRange(text); got != want || err != nil {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "9..8", "-1", "a..b", "1..2..3", "8-14"} {
		if _, err := tasks.ParseRange(text); !errors.Is(err, tasks.ErrInvalid) {
			t.Errorf("%q: got %v, want ErrInvalid", text, err)
		}
	}
}

func TestParseJobID(t *testing.T) {
	want := tasks.JobID{Batch: "v1.2_x-y", Number: 17}
	if got, err := tasks.ParseJobID("v1.2_x-y:17"); got != want || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
	for _, text := range []string{"a", "a:0", ":1", "a:b", "-a:1", "a{b}:1", "a\n:1", strings.Repeat("a", 65) + ":1"} {
		if _, err := tasks.ParseJobID(text); !errors.Is(err, tasks.ErrInvalid) {
			t.Errorf("%q: got %v, want ErrInvalid", text, err)
		}
	}
}
