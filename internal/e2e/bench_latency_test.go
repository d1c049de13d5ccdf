//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

func BenchmarkLatency(b *testing.B) {
	for _, bench := range []struct {
		name    string
		workers int
		run     func(*testing.B, *rig)
	}{
		{name: "one-job", workers: 1, run: oneJob},
		{name: "ten-behind-hard-boards", workers: 1, run: tenBehindHardBoards},
		{name: "2049-behind-10-batches", workers: 1, run: mediumBehindBacklog},
		{name: "high-behind-200-low", workers: 1, run: highBehindSmallBatches},
		{name: "trickle", workers: 1, run: trickle},
		{name: "new-worker", run: newWorker},
		{name: "two-workers-200-mazes", run: twoWorkers},
		{name: "50-idle-workers", workers: 50, run: idleWorkers},
		{name: "1000-waiters", run: thousandWaiters},
	} {
		b.Run(bench.name, func(b *testing.B) {
			r := newUser(b, nowhere(b)).startRig(bench.workers)
			defer r.stop()
			bench.run(b, r)
		})
	}
}

// timeSubmit measures a whole submit --wait of boards.txt.
func (r *rig) timeSubmit() figures {
	submit := r.measure("submit", "--wait", "boards.txt")
	return figures{"ms": 1000 * submit.wall}
}

func oneJob(b *testing.B, r *rig) {
	r.marbles(1)
	medians(b, 15, r.timeSubmit)
}

func tenBehindHardBoards(b *testing.B, r *rig) {
	pacmanWorst.withCount(5000).write(r.user)
	r.submit("--priority", "high")
	pacmanWorst.withCount(10).write(r.user)
	medians(b, 7, r.timeSubmit)
}

func mediumBehindBacklog(b *testing.B, r *rig) {
	pacmanWorst.withCount(1000).write(r.user)
	for range 10 {
		r.want(0, "submit", "boards.txt")
	}
	r.marbles(2049)
	medians(b, 7, r.timeSubmit)
}

func highBehindSmallBatches(b *testing.B, r *rig) {
	client := testbed.Connect(b, r.redis.Config())
	hardBoard := pacmanWorst.withCount(1).jobs(r.user)
	for range 200 {
		_, err := client.Submit(b.Context(), producer.Jobs(hardBoard...), producer.SubmitOptions{Priority: tasks.Low})
		testbed.Must(b, err)
	}
	r.marbles(1)
	medians(b, 7, func() figures {
		return figures{"ms": 1000 * r.measure("submit", "--wait", "--priority", "high", "boards.txt").wall}
	})
}

// trickle measures from the arrival of a board on a pipe that stays open to its result.
func trickle(b *testing.B, r *rig) {
	r.marbles(1)
	board := readFile(b, r.path("boards.txt"))
	commands := map[string]*process{
		"solve-ms":  r.start("solve", "--json"),
		"run-ms":    r.start("run", "--json"),
		"submit-ms": r.start("submit", "--wait", "--json"),
	}
	medians(b, 9, func() figures {
		found := figures{}
		for unit, command := range commands {
			before := command.out.String()
			found[unit] = 1000 * seconds(func() {
				command.send(board)
				for command.out.String() == before && !command.hasExited() {
					time.Sleep(time.Millisecond)
				}
			})
		}
		return found
	})
}

// newWorker measures from the start of a worker to its first result.
func newWorker(b *testing.B, r *rig) {
	r.marbles(1)
	r.submit()
	client := testbed.Connect(b, r.redis.Config())
	wall := seconds(func() {
		r.start("worker")
		_, err := client.Wait(b.Context(), "b")
		testbed.Must(b, err)
	})
	report(b, figures{"ms": 1000 * wall})
}

// twoWorkers measures how evenly two single-threaded workers share a small batch.
func twoWorkers(b *testing.B, r *rig) {
	r.boards(testbed.Jobs(b, "pacman", 49, 200))
	singleThreaded := r.with("GOMAXPROCS=1")
	first := singleThreaded.worker()
	second := singleThreaded.worker()
	medians(b, 5, func() figures {
		firstCPU := startCPUMeter(first.cmd.Process)
		secondCPU := startCPUMeter(second.cmd.Process)
		found := r.timeSubmit()
		spent := []float64{firstCPU.seconds(), secondCPU.seconds()}
		found["%-balance"] = 100 * slices.Min(spent) / slices.Max(spent)
		return found
	})
}

func idleWorkers(b *testing.B, r *rig) {
	redisCPU := startCPUMeter(r.redis.Process)
	workerCPU := startCPUMeter(r.workers[0].cmd.Process)
	wall := seconds(func() { time.Sleep(10 * time.Second) })
	report(b, figures{
		"%-redis-core":  100 * redisCPU.seconds() / wall,
		"%-core/worker": 100 * workerCPU.seconds() / wall,
	})
}

// thousandWaiters measures from the end of a batch to each long poll's answer.
func thousandWaiters(b *testing.B, r *rig) {
	const waiters = 1000
	r.marbles(1)
	r.submit()
	longPoll := r.server() + "/v1/batches/b?wait=1m"
	client := testbed.Connect(b, r.redis.Config())
	answered := make(chan time.Time, waiters)
	for range waiters {
		go func() {
			at, err := awaitCancel(b, longPoll)
			if err != nil {
				b.Error(err)
			}
			answered <- at
		}()
	}
	// This lets them all connect, and ends halfway between two of the server's own polls.
	time.Sleep(2500 * time.Millisecond)
	connections := r.infoNumber("Clients", "connected_clients")

	changed := time.Now()
	_, err := client.Cancel(b.Context(), "b")
	testbed.Must(b, err)
	var waits []float64
	for range waiters {
		at := <-answered
		waits = append(waits, 1000*at.Sub(changed).Seconds())
	}
	report(b, figures{"median-ms": waits[waiters/2], "last-ms": slices.Max(waits), "redis-connections": connections})
}

// awaitCancel returns when a long poll was answered. The answer must be a canceled batch.
func awaitCancel(b *testing.B, url string) (time.Time, error) {
	body, err := getUncompressed(b, url)
	if err != nil {
		return time.Time{}, err
	}
	var batch tasks.Batch
	if err := json.NewDecoder(body).Decode(&batch); err != nil {
		return time.Time{}, err
	}
	if batch.State != tasks.StateCanceled {
		return time.Time{}, fmt.Errorf("got %+v, want it canceled", batch)
	}
	return time.Now(), nil
}
