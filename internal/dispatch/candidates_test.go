package dispatch

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

// serve has one slot take tasks from queues that never run out, each task for
// its queue's time. It returns the time that each queue got. The others are empty.
func serve(c *candidates, tasks int, taskTimes map[store.Queue]time.Duration) map[store.Queue]time.Duration {
	got := map[store.Queue]time.Duration{}
	for queue := range taskTimes {
		c.add(queue)
	}
	for tasks > 0 {
		for queue := range weights {
			if tasks > 0 && c.removeIfNext(queue) && taskTimes[queue] > 0 {
				c.add(queue)
				end := c.beginTurn(queue)
				time.Sleep(taskTimes[queue])
				end()
				got[queue] += taskTimes[queue]
				tasks--
			}
		}
	}
	return got
}

func TestPrioritiesShareTimeWhateverTheirTasksTake(t *testing.T) {
	high := store.MainQueue(tasks.High)
	for _, low := range []store.Queue{store.MainQueue(tasks.Low), store.StartQueue(tasks.Low)} {
		for _, lowTime := range []time.Duration{100 * time.Millisecond, time.Minute} {
			synctest.Test(t, func(t *testing.T) {
				got := serve(newCandidates(), 20_000, map[store.Queue]time.Duration{high: time.Second, low: lowTime})
				if ratio := got[high].Seconds() / got[low].Seconds(); ratio < 8.5 || ratio > 9.5 {
					t.Errorf("got %v, want nine to one", got)
				}
			})
		}
	}
}

func TestAPrioritySavesNothingUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCandidates()
		high, low := store.MainQueue(tasks.High), store.MainQueue(tasks.Low)
		serve(c, 1000, map[store.Queue]time.Duration{high: time.Second})
		got := serve(c, 10, map[store.Queue]time.Duration{high: time.Second, low: time.Second})
		if got[low] != time.Second {
			t.Errorf("got %v, want one turn in ten for the low priority", got)
		}
	})
}

func TestNewBatchesGoFirstButStarveNoOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCandidates()
		main, start := store.MainQueue(tasks.Normal), store.StartQueue(tasks.Normal)
		serve(c, 10, map[store.Queue]time.Duration{main: time.Minute})
		both := map[store.Queue]time.Duration{main: time.Minute, start: maxStartTime / 4}
		if got := serve(c, 4, both); got[main] > 0 {
			t.Errorf("got %v, want the start queue first", got)
		}
		if got := serve(c, 1, both); got[main] == 0 {
			t.Errorf("got %v, want the main queue next", got)
		}
	})
}
