//go:build unix

package e2e

import (
	"strings"
	"syscall"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

func TestUnreadableData(t *testing.T) {
	t.Parallel()
	record := recordKey("b")
	chunk := record + ":chunk:1"
	for name, test := range map[string]struct {
		finished    bool  // The batch finishes before the damage.
		damage      []any // This is a Redis command.
		want        string
		undeletable bool
	}{
		"no input":      {damage: []any{"DEL", chunk}, want: "from job 1: it is missing"},
		"newer input":   {damage: []any{"HSET", chunk, "input", "\x02..."}, want: "upgrade puzzleq"},
		"no open list":  {damage: []any{"DEL", record + ":waiting"}, want: "missing"},
		"no counters":   {damage: []any{"DEL", countsKey("b")}, want: "counters are missing"},
		"newer batch":   {damage: []any{"HSET", record, "format", 3}, want: "upgrade puzzleq", undeletable: true},
		"no outcomes":   {finished: true, damage: []any{"HDEL", chunk, "outcomes"}, want: "from job 1 are missing"},
		"torn outcomes": {finished: true, damage: []any{"HSET", chunk, "outcomes", "\x01 and so on"}, want: "damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			u, redis := setUp(t)
			u.boards(testbed.Jobs(t, "marble", 5, 5000))
			u.submit()
			if test.finished {
				u.worker()
				u.want(0, "status", "b", "--wait")
			}
			testbed.Must(t, redis.Client.Do(t.Context(), test.damage...).Err())

			u.worker()
			u.want(2, "results", "b", "--wait").says(test.want)
			if !test.finished {
				u.want(2, "status", "b", "--wait").says(test.want)
			}
			u.want(0, "status")
			if test.undeletable {
				u.want(2, "delete", "b").says(test.want)
			} else {
				u.deleteLeavesNothing("b", redis)
			}
		})
	}
}

func TestSubmitDiesHalfway(t *testing.T) { withAndWithoutKeys(t, testSubmitDiesHalfway) }

func testSubmitDiesHalfway(t *testing.T, u *user, redis *testbed.Redis) {
	want := u.boards(testbed.Jobs(t, "marble", 8, 20_000))
	boards := readFile(t, u.path("boards.txt"))
	submit := u.start("submit", "--batch", "b")
	submit.send(boards[:len(boards)/2])
	u.statusSays("of 10,000")
	submit.signal(syscall.SIGKILL)

	u.worker()
	u.statusSays("submit stopped halfway")
	u.want(3, "results", "b").says("not fully submitted")

	u.submit()
	// The jobs that came through the pipe keep it as their source.
	u.whole(redis.Config(), redis.Client, strings.Replace(want, `"boards.txt:`, `"stdin:`, 10_000))
	u.submit()
	u.want(2, "submit", "--batch", "b", "--max-moves", "3", "boards.txt").says("holds other input")
}
