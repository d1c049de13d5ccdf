package producer_test

import (
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/solver/pacman"
	"github.com/puzzleq/puzzleq/tasks"
)

// jobOfChangedKind returns a job whose answer, by the built-in rules, is EE.
func jobOfChangedKind(change func(*grid.Kind)) tasks.Job {
	kind := pacman.Kind()
	change(kind)
	return tasks.Job{Puzzle: solver.Puzzle{Kind: kind, Board: grid.Board{Rows: 1, Cols: 4, Cells: []byte("P.PX")}}}
}

func TestAKindThatItsNameDoesNotTellIsInvalid(t *testing.T) {
	onEachRedis(t, func(t *testing.T, b bed) {
		testbed.StartWorker(t, b.config)
		b.submit([]tasks.Job{
			jobOfChangedKind(func(*grid.Kind) {}),
			jobOfChangedKind(func(kind *grid.Kind) { kind.Letters = "URDL" }),
			jobOfChangedKind(func(kind *grid.Kind) { kind.Name = "" }),
			jobOfChangedKind(func(kind *grid.Kind) { kind.Generate = nil }),
		}, producer.SubmitOptions{Batch: "b"})
		got, err := testbed.Lines(b.Results(t.Context(), "b", producer.Query{Wait: true}))
		testbed.Must(t, err)
		testbed.SameLines(t, got, strings.Join([]string{
			`{"id":"b:1","kind":"pacman","status":"solved","moves":2,"path":"EE"}`,
			`{"id":"b:2","kind":"pacman","status":"invalid","error":"the kind \"pacman\" differs from the built-in` +
				` one in its Letters, and workers go by the name alone; give it a name of its own"}`,
			`{"id":"b:3","status":"invalid","error":"the puzzle's kind has no name"}`,
			`{"id":"b:4","kind":"pacman","status":"solved","moves":2,"path":"EE"}`,
			"",
		}, "\n"))
	})
}

func TestAKindUnderItsOwnNameIsAccepted(t *testing.T) {
	onEachRedis(t, func(t *testing.T, b bed) {
		own := jobOfChangedKind(func(kind *grid.Kind) {
			kind.Name = "mine"
			kind.Letters = "URDL"
		})
		if batch := b.submit([]tasks.Job{own}, producer.SubmitOptions{}); batch.Total != 1 || batch.Malformed != 0 {
			t.Errorf("got %+v, want one valid job", batch)
		}

		own.Puzzle.Kind.Check = func(grid.Board) error { panic("a bug") }
		if batch := b.submit([]tasks.Job{own}, producer.SubmitOptions{}); batch.Malformed != 1 {
			t.Errorf("with a Check that panics: got %+v, want one invalid job", batch)
		}
	})
}
