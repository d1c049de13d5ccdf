package chunk_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// A resumed submit must cut where an earlier release did, so these sizes are fixed.
func TestChunksFollowCountWorkAndBytes(t *testing.T) {
	wordy := testbed.Jobs(t, "marble", 6, 5)
	for i := range wordy {
		wordy[i].Name = strings.Repeat("x", 300<<10)
	}
	for name, test := range map[string]struct {
		jobs []tasks.Job
		want []int
	}{
		"count": {testbed.Jobs(t, "marble", 10, 5000), []int{2048, 2048, 904}},
		"work":  {slices.Repeat(testbed.Jobs(t, "pacman", 49, 1), 20), []int{9, 9, 2}},
		"bytes": {wordy, []int{2, 2, 1}},
	} {
		var got []int
		for jobs, err := range chunk.Split("b", producer.Jobs(test.jobs...), 0) {
			testbed.Must(t, err)
			got = append(got, len(jobs))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("by %s: got chunks of %v, want %v", name, got, test.want)
		}
	}
}

func TestAPanicFailsOnlyItsJob(t *testing.T) {
	jobs := testbed.Jobs(t, "marble", 6, 3)
	broken := *jobs[1].Puzzle.Kind
	broken.NewPlanner = func() grid.Planner { panic("a bug") }
	jobs[1].Puzzle.Kind = &broken
	for result, err := range chunk.SolveAll(t.Context(), producer.Jobs(jobs...), 0) {
		if failed := result.Status == tasks.Failed && strings.Contains(result.Error, "a bug"); err != nil || failed != (result.ID.Number == 2) {
			t.Errorf("job %d: got %+v, %v", result.ID.Number, result.Outcome, err)
		}
	}
}
