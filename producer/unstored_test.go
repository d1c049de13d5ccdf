package producer_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// Three of these boards fill a client's room for chunks, so any room that was not freed would block the last submit.
func TestSubmitsFreeTheirRoomForChunksHoweverTheyEnd(t *testing.T) {
	t.Parallel()
	client := testbed.Connect(t, testbed.AnyRedis(t))
	ctx, cancel := context.WithTimeout(t.Context(), testbed.Patience)
	defer cancel()
	rows := slices.Repeat([]string{strings.Repeat("0", 4096)}, 4096)
	puzzle, err := solver.NewPuzzle("rectangle", rows, 1, 1, 1, 1, 2, 2)
	testbed.Must(t, err)
	large := tasks.Job{Puzzle: puzzle, Name: "large"}
	submit := func(batch string, jobs ...tasks.Job) error {
		_, err := client.Submit(ctx, producer.Jobs(jobs...), producer.SubmitOptions{Batch: batch})
		return err
	}

	testbed.Must(t, submit("taken", testbed.Jobs(t, "marble", 5, 1)...))
	for range 3 {
		if err := submit("taken", large); !errors.Is(err, tasks.ErrConflict) {
			t.Fatalf("got %v, want a conflict", err)
		}
	}
	testbed.Must(t, submit("new", large, large, large, large))
}
