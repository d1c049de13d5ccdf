//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

var (
	chaosSeed   = flag.Uint64("chaos.seed", 1, "the seed of the faults")
	chaosFaults = flag.Int("chaos.faults", 15, "the least number of faults")
	chaosJobs   = flag.Int("chaos.jobs", 20_000, "the least number of jobs")
)

// TestChaos keeps batches running through random faults, and then checks the promise for each.
func TestChaos(t *testing.T) {
	u, redis := setUp(t, "--appendonly", "yes")
	want := u.boards(testbed.Jobs(t, "marble", 10, 9000), testbed.Jobs(t, "pacman", 49, 150), testbed.Jobs(t, "rectangle", 200, 50))
	network, random := newProxy(t, redis.Addr), rand.New(rand.NewPCG(*chaosSeed, 0))
	remote := u.via(network.url)
	workers := []*process{remote.worker(), remote.worker(), remote.worker()}
	replace := func(i int, signal syscall.Signal) {
		workers[i].signal(signal).signal(syscall.SIGCONT)
		workers[i] = remote.start("worker", "--concurrency", "1")
	}
	faults := []struct {
		name  string
		cause func(worker int)
	}{
		{"kills", func(i int) { replace(i, syscall.SIGKILL) }},
		{"stops", func(i int) { replace(i, syscall.SIGTERM) }},
		{"freezes", func(i int) {
			frozen := workers[i].signal(syscall.SIGSTOP)
			time.AfterFunc(time.Duration(random.Int64N(int64(8*time.Second))), func() { frozen.signal(syscall.SIGCONT) })
		}},
		{"dropped connections", func(int) { network.drop() }},
		{"Redis restarts", func(int) {
			redis.Kill()
			redis.Start()
		}},
	}
	network.loseEvery.Store(200)

	var waiters []*process
	done, caused, jobs := map[string]int{}, 0, 0
	for pace := time.Tick(200 * time.Millisecond); caused < *chaosFaults || jobs < *chaosJobs; caused++ {
		if caused%2 == 0 {
			batch := fmt.Sprint("b", len(waiters))
			waiters = append(waiters, u.start("submit", "--batch", batch, "--wait", "--json", "boards.txt"))
			testbed.Eventually(t, "the batch has begun", func() bool { return redis.Client.ZScore(t.Context(), "puzzleq:{index}:batches", batch).Err() == nil })
			jobs += strings.Count(want, "\n")
		}
		<-pace
		fault := faults[random.IntN(len(faults))]
		fault.cause(random.IntN(len(workers)))
		done[fault.name]++
	}
	u.worker() // one that starts while Redis is away exits, and nothing here restarts it

	client := testbed.Connect(t, redis.Config())
	for i, waiter := range waiters {
		batch := fmt.Sprint("b", i)
		want := strings.ReplaceAll(want, `{"id":"b:`, `{"id":"`+batch+":")
		waiter.exits(0).prints(want)
		testbed.Whole(t, client, redis.Client, batch, want)
	}
	overview, err := client.Overview(t.Context())
	t.Logf("seed %d: %d jobs in %d batches came through %d faults %v and %d lost replies; %d jobs were recovered (%v)",
		*chaosSeed, jobs, len(waiters), caused, done, network.lost.Load(), overview.Totals.Recoveries, err)
}
