package input_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/tasks"
)

// FuzzRead checks that jobs do not depend on how the bytes arrive, and that a
// valid one reads back from the JSON that is written for it.
func FuzzRead(f *testing.F) {
	for _, save := range savings() {
		f.Add(save("3\n" + marbleText + pacmanText + rectangleText))
	}
	f.Add(marbleRows + "\n" + rectangleRows + "1 2\n2 1\n3 1\n99999999999 1\n0 0\n")
	f.Add("[\n" + prettyJSON + ",\n" + with(`"id":7,"z":[1,{"a":"\\"}],"meta":{"b":null},"max_moves":0`) + "]")
	f.Add(with(`"name":"\u00e9\n"`) + "\n{\"grid\":[\"#\n" + `{"grid":[[0,0]],"height":1,"width":1,"start":[1,1],"finish":[1,2]}`)
	f.Fuzz(func(t *testing.T, text string) {
		opts := input.Options{MaxBytes: 1 << 20}
		jobs, err := read(text, opts)
		if err != nil && !errors.Is(err, tasks.ErrInvalid) && !errors.Is(err, input.ErrTooLarge) || err == nil && len(jobs) == 0 {
			t.Fatalf("got %d jobs and %v", len(jobs), err)
		}
		if err == nil {
			slowly, _ := collect(input.Read("f", iotest.OneByteReader(strings.NewReader(text)), opts))
			if diff := cmp.Diff(jobs, slowly, sameKind()); diff != "" {
				t.Fatalf("(-whole +byte by byte):\n%s", diff)
			}
		}
		for _, job := range jobs {
			if job.Meta != nil && (!json.Valid(job.Meta) || !utf8.Valid(job.Meta)) || !utf8.ValidString(job.Name) {
				t.Fatalf("malformed labels: %q, %q", job.Name, job.Meta)
			}
			if job.Fault == nil && job.Puzzle.Check() == nil {
				checkRoundTrip(t, job)
			}
		}
	})
}

func checkRoundTrip(t *testing.T, job tasks.Job) {
	t.Helper()
	job.Line = 1
	result := tasks.Result{ID: tasks.JobID{Batch: "b", Number: 1}, Job: job, Outcome: tasks.Outcome{Status: tasks.Unsolvable}}
	alone, err := job.MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	for _, written := range [][]byte{alone, result.AppendJSON(nil, true)} {
		back, err := read(string(written), input.Options{})
		if diff := cmp.Diff([]tasks.Job{job}, back, sameKind()); err != nil || diff != "" {
			t.Fatalf("reading %s back: %v\n%s", written, err, diff)
		}
	}
}
