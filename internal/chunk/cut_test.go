package chunk_test

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

// paced yields a job and then pauses, once for each pause. It ends with last, unless that is nil.
func paced(job tasks.Job, last error, pauses ...time.Duration) iter.Seq2[tasks.Job, error] {
	return func(yield func(tasks.Job, error) bool) {
		for _, pause := range pauses {
			if !yield(job, nil) {
				return
			}
			time.Sleep(pause)
		}
		if last != nil {
			yield(tasks.Job{}, last)
		}
	}
}

// cutSizes returns the sizes of the chunks, and checks that their jobs are numbered in order. Its use returns useErr.
func cutSizes(t *testing.T, jobs iter.Seq2[tasks.Job, error], useErr error) ([]int, error) {
	t.Helper()
	var sizes []int
	number := 0
	err := chunk.Cut("b", jobs, func(results []tasks.Result) error {
		for _, result := range results {
			number++
			if result.ID != (tasks.JobID{Batch: "b", Number: number}) || result.Status != tasks.Pending {
				t.Errorf("job %d is %v, %s", number, result.ID, result.Status)
			}
		}
		sizes = append(sizes, len(results))
		return useErr
	})
	time.Sleep(time.Hour) // A call after the return would show in sizes.
	return sizes, err
}

func TestCutClosesAChunkThatIsFull(t *testing.T) {
	const cells = 6 * 6
	small := func(count int) []tasks.Job { return testbed.Jobs(t, "marble", 6, count) }
	for name, test := range map[string]struct {
		jobs []tasks.Job
		want []int
	}{
		"no jobs":               {jobs: nil, want: nil},
		"count":                 {jobs: small(5000), want: []int{2048, 2048, 904}},
		"count with no rest":    {jobs: small(4096), want: []int{2048, 2048}},
		"mazes":                 {jobs: slices.Repeat(testbed.Jobs(t, "pacman", 49, 1), 200), want: []int{200}},
		"bytes at the limit":    {jobs: withNames(small(5), 512<<10-cells), want: []int{2, 2, 1}},
		"bytes under the limit": {jobs: withNames(small(5), 512<<10-cells-1), want: []int{3, 2}},
	} {
		synctest.Test(t, func(t *testing.T) {
			got, err := cutSizes(t, producer.Jobs(test.jobs...), nil)
			if err != nil || !slices.Equal(got, test.want) {
				t.Errorf("%s: got chunks of %v and %v, want %v", name, got, err, test.want)
			}
		})
	}
}

func TestCutOfJobsThatTrickle(t *testing.T) {
	const ms = time.Millisecond
	job := testbed.Jobs(t, "marble", 6, 1)[0]
	errRead, errUse := errors.New("read"), errors.New("use")
	for name, test := range map[string]struct {
		pauses          []time.Duration
		readErr, useErr error
		want            []int
		wantErr         error
	}{
		"a pause closes the chunk":    {pauses: []time.Duration{0, 51 * ms, 51 * ms, 0}, want: []int{2, 1, 1}},
		"a short pause does not":      {pauses: []time.Duration{49 * ms, 0}, want: []int{2}},
		"the first job's wait counts": {pauses: slices.Repeat([]time.Duration{20 * ms}, 7), want: []int{3, 3, 1}},
		"an earlier chunk's wait does not": {
			pauses: append(make([]time.Duration, 2047), 30*ms, 30*ms, 0), want: []int{2048, 2},
		},
		"a read error drops the rest": {
			pauses: []time.Duration{51 * ms, 0}, readErr: errRead, want: []int{1}, wantErr: errRead,
		},
		"a failed use ends it at the next job": {
			pauses: []time.Duration{51 * ms, 0}, useErr: errUse, want: []int{1}, wantErr: errUse,
		},
		"a failed use shows at the end": {
			pauses: []time.Duration{51 * ms}, useErr: errUse, want: []int{1}, wantErr: errUse,
		},
		"a failed use outranks a later read error": {
			pauses: []time.Duration{51 * ms}, readErr: errRead, useErr: errUse, want: []int{1}, wantErr: errUse,
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			got, err := cutSizes(t, paced(job, test.readErr, test.pauses...), test.useErr)
			if !errors.Is(err, test.wantErr) || !slices.Equal(got, test.want) {
				t.Errorf("%s: got chunks of %v and %v, want %v and %v", name, got, err, test.want, test.wantErr)
			}
		})
	}
}

func TestCutPassesAJobOnWhileTheIteratorIsBlocked(t *testing.T) {
	job := testbed.Jobs(t, "marble", 6, 1)[0]
	want := bytes.Clone(job.Puzzle.Cells)
	synctest.Test(t, func(t *testing.T) {
		used := make(chan []byte)
		jobs := func(yield func(tasks.Job, error) bool) {
			yield(job, nil)
			clear(job.Puzzle.Cells) // An iterator may reuse them.
			if got := <-used; !bytes.Equal(got, want) {
				t.Errorf("got the cells %q, want %q", got, want)
			}
		}
		testbed.Must(t, chunk.Cut("b", jobs, func(results []tasks.Result) error {
			used <- bytes.Clone(results[0].Puzzle.Cells)
			return nil
		}))
	})
}

func TestCutValidatesTheJobs(t *testing.T) {
	noHole := marble(t, "RBO")
	noHole.Cells = []byte("RB.")
	jobs := producer.Jobs(
		tasks.Job{Puzzle: marble(t, "RBO"), Meta: []byte("[1, 2]")},
		tasks.Job{Puzzle: marble(t, "RBO"), Meta: []byte("{")},
		tasks.Job{Puzzle: noHole, Line: 7},
	)
	var got []string
	testbed.Must(t, chunk.Cut("b", jobs, func(results []tasks.Result) error {
		for _, r := range results {
			got = append(got, fmt.Sprintf("%s|%s|%v", r.Puzzle.Cells, r.Meta, r.Fault))
		}
		return nil
	}))
	want := []string{
		"RBO|[1,2]|<nil>",
		"||&{0 meta is not JSON: unexpected end of JSON input}",
		"||&{7 the board needs exactly 1 O (hole) and has 0}",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
