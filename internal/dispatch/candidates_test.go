package dispatch

import (
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

// serve takes tasks from queues that never run out, each task for its queue's time. It returns the time that each got.
func serve(c *candidates, tasks int, taskTimes map[store.Queue]time.Duration) map[store.Queue]time.Duration {
	got := map[store.Queue]time.Duration{}
	for queue := range taskTimes {
		c.add(queue)
	}
	for tasks > 0 {
		for queue := range weights {
			if tasks > 0 && c.removeIfNext(queue) && taskTimes[queue] > 0 {
				c.add(queue)
				c.charge(queue, taskTimes[queue])
				got[queue] += taskTimes[queue]
				tasks--
			}
		}
	}
	return got
}

func TestQueuesShareTimeAndNotTasks(t *testing.T) {
	high, low := store.MainQueue(tasks.High), store.MainQueue(tasks.Low)
	taskTimes := map[store.Queue]time.Duration{high: time.Millisecond, low: 100 * time.Millisecond}
	got := serve(newCandidates(), 50_000, taskTimes)
	if ratio := got[high].Seconds() / got[low].Seconds(); ratio < 8.5 || ratio > 9.5 {
		t.Errorf("got %v, want nine to one", got)
	}
}

func TestANewBatchIsNextButSavesNothingUp(t *testing.T) {
	c := newCandidates()
	main, start := store.MainQueue(tasks.Normal), store.StartQueue(tasks.Normal)
	serve(c, 1000, map[store.Queue]time.Duration{main: time.Second})
	both := map[store.Queue]time.Duration{main: time.Second, start: time.Second}
	if got := serve(c, 1, both); got[start] == 0 {
		t.Errorf("got %v, want the start queue first", got)
	}
	if got := serve(c, 4, both); got[main] == 0 {
		t.Errorf("got %v, want the main queue too", got)
	}
}
