//go:build unix && compat

package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

// TestCompatListOfBatches has a release and today's binary change each other's batches, with no sweep between.
func TestCompatListOfBatches(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		today := newUser(t, testbed.StartRedis(t).URL())
		old := today.on(r)
		old.write("in.txt", samplePuzzles)
		old.want(exitInvalid, "submit", "--batch", "a", "in.txt")
		old.want(exitInvalid, "submit", "--batch", "b", "in.txt")
		today.want(exitInvalid, "submit", "--batch", "c", "in.txt")
		today.want(0, "cancel", "b")
		today.lists("c b a")
		today.lists("c a b", "--limit", "3")
		today.lists("c a", "--state", "running")

		today.want(0, "cancel", "a")
		today.want(0, "retry", "a")
		old.want(0, "cancel", "a")
		old.want(0, "retry", "b")
		today.lists("c b", "--state", "running")
		today.lists("a", "--state", "canceled")

		old.want(0, "delete", "a")
		today.lists("c b")
	})
}

// lists checks which batches status lists, and in what order.
func (u *user) lists(want string, flags ...string) {
	u.t.Helper()
	var list struct{ Batches []tasks.Batch }
	printed := u.want(0, append([]string{"status", "--json"}, flags...)...).out.String()
	testbed.Must(u.t, json.Unmarshal([]byte(printed), &list))
	var names []string
	for _, batch := range list.Batches {
		names = append(names, batch.ID)
	}
	if got := strings.Join(names, " "); got != want {
		u.t.Errorf("status %v lists %q, want %q", flags, got, want)
	}
}
