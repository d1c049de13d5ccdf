package server_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

// corridors returns a puzzle for each number, whose shortest path has that many moves.
func corridors(moves ...int) string {
	var lines strings.Builder
	for _, n := range moves {
		const line = `{"kind":"rectangle","grid":[%q],"height":1,"width":1,"start":[1,1],"finish":[1,%d]}` + "\n"
		fmt.Fprintf(&lines, line, strings.Repeat("0", n+1), n+1)
	}
	return lines.String()
}

// jobsIn returns the IDs in some JSON Lines, with spaces between them.
func jobsIn(t *testing.T, lines string) string {
	t.Helper()
	var ids []string
	for line := range strings.Lines(lines) {
		ids = append(ids, decode[struct{ ID string }](t, line).ID)
	}
	return strings.Join(ids, " ")
}

func TestHardest(t *testing.T) {
	testbed.OnEachRedis(t, func(t *testing.T, redis tasks.Redis) {
		s := startWorking(t, redis)
		// 101 and 109 share a bucket of the histogram.
		s.post(202, "batch=b&wait&max_moves=100", corridors(5, 101, 7, 109, 7, 2)+unsolvable+malformed)
		for query, want := range map[string]string{
			"":                  "b:4 b:2 b:3 b:5 b:1 b:6",
			"limit=1":           "b:4",
			"limit=3":           "b:4 b:2 b:3",
			"status=solved":     "b:3 b:5 b:1 b:6",
			"moves=..6&limit=1": "b:1",
			"status=invalid":    "",
		} {
			equal(t, jobsIn(t, s.want(200, "GET /v1/batches/b/hardest?"+query)), want)
		}
		for _, query := range []string{"with_puzzles", "format=csv"} {
			equal(t, s.want(200, "GET /v1/batches/b/hardest?limit=1&"+query), s.want(200, "GET /v1/jobs/b:4?"+query))
		}
	})
}

func TestHardestOfABatchThatIsStillArriving(t *testing.T) {
	t.Parallel()
	s := startWorking(t, testbed.AnyRedis(t))
	s.hangingUpload("batch=b", strings.Repeat(corridors(1), 1100)+corridors(3, 1))
	s.awaitStoredJobs(1100)
	testbed.Eventually(t, "the first jobs are finished", func() bool { return s.batches()[0].Finished > 1100 })

	equal(t, jobsIn(t, s.want(200, "GET /v1/batches/b/hardest")), "b:1101 b:1 b:2 b:3 b:4 b:5 b:6 b:7 b:8 b:9")
	equal(t, strings.Count(s.want(200, "GET /v1/batches/b/hardest?limit=5000"), "\n"), 1000)
}
