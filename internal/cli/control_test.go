package cli

import (
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

func TestDeleteGoesOnPastANameThatFails(t *testing.T) {
	t.Parallel()
	s := startSurfaces(t, testbed.AnyRedis(t))
	s.addBatches(1, 6)
	testbed.SameLines(t, s.want(0, "delete b001 b002", "").stdout, "b001 is deleted\nb002 is deleted\n")

	got := s.want(2, "delete b003 absent a/b b004", "")
	testbed.SameLines(t, got.stdout, "b003 is deleted\nb004 is deleted\n")
	contains(t, got.stderr, "puzzleq: batch absent not found\n")
	contains(t, got.stderr, `batch name "a/b"`)

	got = s.want(0, "delete absent b005 --ignore-not-found --json", "")
	testbed.SameLines(t, got.stdout, `{"id":"absent","deleted":false}`+"\n"+`{"id":"b005","deleted":true}`+"\n")
	testbed.SameLines(t, batchesIn(s.want(0, "status", "").stdout), "b006")
}
