//go:build unix

package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
)

func TestAnUnknownKindLacksOnlyItsOwnBoard(t *testing.T) {
	u, redis := setUp(t)
	jobs := testbed.Jobs(t, "marble", 6, 3)
	newKind := *jobs[1].Puzzle.Kind
	newKind.Name = "pinball"
	jobs[1].Puzzle.Kind = &newKind
	client := testbed.Connect(t, redis.Config())
	_, err := client.Submit(t.Context(), producer.Jobs(jobs...), producer.SubmitOptions{Batch: "b"})
	testbed.Must(t, err)

	const unfinished = 3
	printed := u.want(unfinished, "results", "b", "--with-puzzles").out.String()
	if strings.Count(printed, "\n") != 3 || strings.Count(printed, `"grid"`) != 2 {
		t.Errorf("want three results and two boards, got:\n%s", printed)
	}
	for _, format := range []string{"text", "csv", "judge"} {
		u.want(unfinished, "results", "b", "--with-puzzles", "--format", format)
	}
	u.want(2, "show", "b:2").says(`unknown kind "pinball"`)

	server := u.server()
	wantAnswer(t, server+"/v1/batches/b/results?with_puzzles=true", http.StatusOK, printed)
	wantAnswer(t, server+"/v1/jobs/b:2?with_puzzles=true", http.StatusOK, `"kind":"pinball"`)
	wantAnswer(t, server+"/v1/jobs/b:2/drawing", http.StatusInternalServerError, `unknown kind \"pinball\"`)
}
