package repeat_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/puzzleq/puzzleq/internal/repeat"
)

// This test runs on a fake clock.
func TestWorkOutlivesItsParentButNotForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const period = 5 * time.Second
		parent, end := context.WithCancel(t.Context())
		work, cancel := repeat.WithGracePeriod(parent, period)
		defer cancel()
		time.Sleep(time.Hour)
		end()
		synctest.Wait()
		if work.Err() != nil {
			t.Error("the work ended with its parent")
		}
		time.Sleep(period)
		synctest.Wait()
		if work.Err() == nil {
			t.Error("the work is still going")
		}
	})
}
