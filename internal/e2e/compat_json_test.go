//go:build unix && compat

package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

// TestCompatResultsUnmarshal has today's Go types read a release's result keys and its export, and write them again.
func TestCompatResultsUnmarshal(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		redis := testbed.StartRedis(t)
		old := newUser(t, redis.URL()).on(r)
		old.write("in.txt", samplePuzzles+invalidPuzzles+"1 63\nP"+strings.Repeat(".", 60)+"PX\n")
		old.worker()
		exported := old.want(exitInvalid, strings.Fields(
			"submit --batch b --wait --max-states 40 --json --with-puzzles in.txt")...).out.String()

		statuses := map[tasks.Status]bool{}
		for line := range strings.Lines(exported) {
			result := rewritesAlike(t, strings.TrimSpace(line))
			value, err := redis.Client.Get(t.Context(), "puzzleq:result:"+result.ID.String()).Result()
			testbed.Must(t, err)
			statuses[rewritesAlike(t, value).Status] = true
		}
		if len(statuses) != 5 {
			t.Errorf("the puzzles gave only %v", statuses)
		}
	})
}

func rewritesAlike(t *testing.T, text string) tasks.Result {
	t.Helper()
	var result tasks.Result
	testbed.Must(t, json.Unmarshal([]byte(text), &result))
	testbed.SameLines(t, string(result.AppendJSON(nil, true)), text)
	return result
}
