package input_test

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

func sameKind() cmp.Option { return cmp.Comparer(func(a, b *grid.Kind) bool { return a == b }) }

// FuzzRead checks that jobs depend neither on how the bytes arrive nor on the strict reader, and that a valid one
// reads back from the JSON that is written for it.
func FuzzRead(f *testing.F) {
	for _, save := range savings() {
		f.Add(save("3\n" + marbleText + pacmanText + rectangleText))
	}
	addCases(f)
	f.Add(marbleRows + "\n" + rectangleRows + "1 2\n2 1\n3 1\n99999999999 1\n0 0\n")
	f.Add("[\n" + prettyJSON + ",\n" + with(`"id":7,"z":[1,{"a":"\\"}],"meta":{"b":null},"max_moves":0`) + "]")
	f.Fuzz(func(t *testing.T, text string) {
		opts := input.Options{MaxBytes: 1 << 20}
		jobs, err := read(text, opts)
		switch {
		case errors.Is(err, tasks.ErrInvalid), errors.Is(err, input.ErrTooLarge):
		case err != nil, len(jobs) == 0:
			t.Fatalf("got %d jobs and %v", len(jobs), err)
		case hasZerosAtBothParities(text): // Its byte order is a guess, from as many bytes as have come.
		default:
			r := iotest.OneByteReader(strings.NewReader(text))
			slowly, _ := collect(input.Read("f", r, opts.With(input.Config{TolerantOnly: true})))
			if diff := cmp.Diff(jobs, slowly, sameKind()); diff != "" {
				t.Fatalf("(-whole +byte by byte, without the strict reader):\n%s", diff)
			}
		}
		for _, job := range jobs {
			checkLabels(t, job)
			if isValid(job) {
				checkRoundTrip(t, job)
			}
		}
	})
}

// FuzzFormats checks that a file of valid puzzles is read as if there were no formats, even with one that wants every
// line. Only a valid puzzle in such a format, at the top of the file, may change that.
func FuzzFormats(f *testing.F) {
	addCases(f)
	f.Fuzz(checkFormatsChangeNothing)
}

func TestFormatsChangeNoValidMixture(t *testing.T) {
	t.Parallel()
	for _, text := range someTexts(t, rand.New(rand.NewPCG(16, 16)), 2000) {
		checkFormatsChangeNothing(t, text)
	}
}

func checkFormatsChangeNothing(t *testing.T, text string) {
	opts := input.Options{MaxBytes: 64 << 10}
	got, _ := read(text, opts.With(input.Config{MoreKinds: []*grid.Kind{greedy}}))
	for _, job := range got {
		checkLabels(t, job)
	}
	want, err := read(text, opts.With(input.Config{NoFormats: true}))
	isInvalid := func(job tasks.Job) bool { return !isValid(job) }
	if err != nil || slices.ContainsFunc(want, isInvalid) {
		return
	}
	startsInAFormat := len(got) > 0 && isValid(got[0]) && got[0].Puzzle.Kind.ReadText != nil
	if diff := cmp.Diff(want, got, sameKind()); diff != "" && !startsInAFormat {
		t.Fatalf("reading %q (-without +with the formats):\n%s", text, diff)
	}
}

func hasZerosAtBothParities(text string) bool {
	var hasZero [2]bool
	for i := range len(text) {
		hasZero[i%2] = hasZero[i%2] || text[i] == 0
	}
	return hasZero[0] && hasZero[1]
}

func addCases(f *testing.F) {
	f.Helper()
	for _, file := range caseFiles(f) {
		for _, c := range loadCases(f, file) {
			f.Add(c.text)
		}
	}
}

func isValid(job tasks.Job) bool { return job.Fault == nil && job.Puzzle.Check() == nil }

func checkLabels(t *testing.T, job tasks.Job) {
	t.Helper()
	isMetaJSON := job.Meta == nil || json.Valid(job.Meta)
	if !isMetaJSON || !utf8.Valid(job.Meta) || !utf8.ValidString(job.Name) {
		t.Fatalf("malformed labels: %q, %q", job.Name, job.Meta)
	}
}

func checkRoundTrip(t *testing.T, job tasks.Job) {
	t.Helper()
	job.Line = 1
	result := tasks.Result{
		ID:      tasks.JobID{Batch: "b", Number: 1},
		Job:     job,
		Outcome: tasks.Outcome{Status: tasks.Unsolvable},
	}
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
