//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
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

const (
	fleetSize     = 3
	faultEvery    = 200 * time.Millisecond
	longestFreeze = 8 * time.Second // longer than a lease
)

// A chaos is a fleet of workers behind a bad network, and the batches that they have been given.
type chaos struct {
	t       *testing.T
	redis   *testbed.Redis
	network *proxy
	direct  *user // reaches Redis without the proxy
	remote  *user
	random  *rand.Rand

	fleet       [fleetSize]*process
	workers     []*process // all there have been
	frozenUntil map[*process]time.Time
	waiters     []*process // the submit of each batch, which waits for its results
	caused      map[string]int
}

// TestChaos keeps batches running through random faults, and then checks each batch's results and counters.
//
// Some of the faults kill a worker that is known to hold a lease, and only a sweep can end that lease. asynq may
// deliver the task again, but a leased chunk cannot be claimed. A Redis restart cannot undo the claim, because with
// appendfsync no, Redis hands each write to the kernel before it replies.
func TestChaos(t *testing.T) {
	withAndWithoutKeys(t, testChaos, "--appendonly", "yes", "--appendfsync", "no")
}

func testChaos(t *testing.T, u *user, redis *testbed.Redis) {
	want := u.boards(
		testbed.Jobs(t, "marble", 10, 9000),
		testbed.Jobs(t, "pacman", 49, 150),
		testbed.Jobs(t, "rectangle", 200, 50),
	)
	jobsPerBatch := strings.Count(want, "\n")
	c := newChaos(t, u, redis)
	c.causeFaults(*chaosFaults, (*chaosJobs+jobsPerBatch-1)/jobsPerBatch)

	// No fault follows this last kill, so the worker that recovers from it lives to log that and to count it.
	c.network.loseEvery.Store(0)
	c.killLeaseHolder()
	lastBatch := batchName(len(c.waiters) - 1)
	// A worker that starts while Redis is away exits, so the fleet may be gone.
	c.workers = append(c.workers, u.worker())
	testbed.Eventually(t, "every freeze is over", c.wakeWorkers)
	testbed.Eventually(t, "a sweep has recovered the last batch", func() bool { return c.recovered(lastBatch) })

	client := testbed.Connect(t, redis.Config())
	for i, waiter := range c.waiters {
		results := renameBatch(want, "b", batchName(i))
		waiter.exits(0).prints(results)
		testbed.Whole(t, client, redis.Client, batchName(i), results)
	}
	recoveries := 0
	testbed.Eventually(t, "the totals count recovered jobs", func() bool {
		overview, err := client.Overview(t.Context())
		testbed.Must(t, err)
		recoveries = overview.Totals.Recoveries
		return recoveries > 0
	})
	t.Logf("seed %d: %d jobs in %d batches came through %v and %d lost replies; %d jobs were recovered",
		*chaosSeed, jobsPerBatch*len(c.waiters), len(c.waiters), c.caused, c.network.lost.Load(), recoveries)
}

func newChaos(t *testing.T, u *user, redis *testbed.Redis) *chaos {
	network := newProxy(t, redis.Addr)
	c := &chaos{
		t:           t,
		redis:       redis,
		network:     network,
		direct:      u,
		remote:      u.via(network.url),
		random:      rand.New(rand.NewPCG(*chaosSeed, 0)),
		frozenUntil: map[*process]time.Time{},
		caused:      map[string]int{},
	}
	for i := range c.fleet {
		c.fleet[i] = c.remote.worker()
		c.workers = append(c.workers, c.fleet[i])
	}
	network.loseEvery.Store(200)
	return c
}

// causeFaults goes through every sort of fault in a random order, again and again. It submits batches in between.
func (c *chaos) causeFaults(leastFaults, leastBatches int) {
	faults := []func(){
		c.killLeaseHolder,
		c.killWorker,
		c.stopWorker,
		c.freezeWorker,
		c.dropConnections,
		c.restartRedis,
	}
	pace := time.Tick(faultEvery)
	for count := 0; count < leastFaults || len(c.waiters) < leastBatches; count++ {
		if count%len(faults) == 0 {
			c.random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
		}
		if count%3 == 0 {
			c.submit()
		}
		<-pace
		faults[count%len(faults)]()
		c.wakeWorkers()
	}
}

func batchName(index int) string {
	return fmt.Sprint("b", index)
}

// submit starts another batch, and returns its name once Redis has it.
func (c *chaos) submit() string {
	batch := batchName(len(c.waiters))
	c.waiters = append(c.waiters, c.direct.start("submit", "--batch", batch, "--wait", "--json", "boards.txt"))
	testbed.Eventually(c.t, "the batch has begun", func() bool {
		return c.redis.Client.ZScore(c.t.Context(), "puzzleq:{index}:batches", batch).Err() == nil
	})
	return batch
}

// killLeaseHolder kills a new worker while it holds a lease on the last batch.
// All other workers are frozen meanwhile, so that the lease can only be its own. wakeWorkers must follow.
func (c *chaos) killLeaseHolder() {
	c.caused["kills with a lease"]++
	for _, worker := range c.workers {
		worker.signal(syscall.SIGSTOP)
	}
	victim := c.direct.worker().signal(syscall.SIGSTOP)
	testbed.Eventually(c.t, "the worker is frozen with a lease", func() bool {
		return victim.freezeWithLease(c.redis, c.submit())
	})
	victim.signal(syscall.SIGKILL)
}

func (c *chaos) killWorker() {
	c.caused["other kills"]++
	c.replaceWorker(syscall.SIGKILL)
}

func (c *chaos) stopWorker() {
	c.caused["stops"]++
	c.replaceWorker(syscall.SIGTERM)
}

// replaceWorker signals a worker, and starts another without waiting for either.
func (c *chaos) replaceWorker(signal syscall.Signal) {
	i := c.random.IntN(fleetSize)
	c.fleet[i].signal(signal)
	delete(c.frozenUntil, c.fleet[i])
	c.fleet[i] = c.remote.start("worker", "--concurrency", "1")
	c.workers = append(c.workers, c.fleet[i])
}

func (c *chaos) freezeWorker() {
	c.caused["freezes"]++
	worker := c.fleet[c.random.IntN(fleetSize)]
	worker.signal(syscall.SIGSTOP)
	c.frozenUntil[worker] = time.Now().Add(time.Duration(c.random.Int64N(int64(longestFreeze))))
}

// wakeWorkers wakes each worker whose freeze is over, and reports whether that is all of them.
func (c *chaos) wakeWorkers() bool {
	all := true
	for _, worker := range c.workers {
		if time.Now().Before(c.frozenUntil[worker]) {
			all = false
		} else {
			worker.signal(syscall.SIGCONT)
		}
	}
	return all
}

func (c *chaos) dropConnections() {
	c.caused["dropped connections"]++
	c.network.drop()
}

func (c *chaos) restartRedis() {
	c.caused["Redis restarts"]++
	c.redis.Kill()
	c.redis.Start()
}

// recovered reports whether any worker has logged the recovery of a batch's chunks.
func (c *chaos) recovered(batch string) bool {
	entry := fmt.Sprintf("%q batch=%s ", recoveredWork, batch)
	return slices.ContainsFunc(c.workers, func(worker *process) bool {
		return strings.Contains(worker.err.String(), entry)
	})
}
