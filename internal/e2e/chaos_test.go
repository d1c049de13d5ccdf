//go:build unix

package e2e

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

var (
	chaosSeed   = flag.Uint64("chaos.seed", 1, "the seed of the faults")
	chaosFaults = flag.Int("chaos.faults", 0, "the least number of faults in each of six runs, or 0 for the short form")
	chaosJobs   = flag.Int("chaos.jobs", 20_000, "the least number of jobs in each run")
)

const (
	fleetSize     = 3
	faultEvery    = 200 * time.Millisecond
	longestFreeze = 8 * time.Second // longer than a lease
)

// A chaos is a fleet of workers, their Redis, and the batches that they have been given.
type chaos struct {
	t      *testing.T
	redis  chaosRedis
	direct *user // reaches Redis without the bad network
	remote *user
	random *rand.Rand

	fleet       [fleetSize]*process
	workers     []*process // all there have been
	frozenUntil map[*process]time.Time
	waiters     []*process // the submit of each batch, which waits for its results
	caused      tally
}

// A fault is one kind of thing that goes wrong.
type fault struct {
	name  string // in the plural
	cause func()
}

// A tally counts faults by their names.
type tally map[string]int

func (t tally) String() string {
	total := 0
	var kinds []string
	for _, name := range slices.Sorted(maps.Keys(t)) {
		total += t[name]
		kinds = append(kinds, fmt.Sprint(t[name], " ", name))
	}
	return fmt.Sprintf("%d faults (%s)", total, strings.Join(kinds, ", "))
}

// chaosRuns are the runs of the long form. The short form has those with shortFaults.
var chaosRuns = []struct {
	name        string
	start       func(*chaos) chaosRedis
	noKeys      bool
	shortFaults int
}{
	{name: "single/keys", start: (*chaos).startSingle, shortFaults: 15},
	{name: "single/no keys", start: (*chaos).startSingle, noKeys: true, shortFaults: 15},
	{name: "sentinel/keys", start: (*chaos).startSentinel, shortFaults: 8},
	{name: "sentinel/no keys", start: (*chaos).startSentinel, noKeys: true},
	{name: "cluster/keys", start: (*chaos).startCluster},
	{name: "cluster/no keys", start: (*chaos).startCluster, noKeys: true, shortFaults: 8},
}

// TestChaos keeps batches running through random faults, and then checks each batch's results and counters.
//
// Some of the faults kill a worker that is known to hold a lease, and only a sweep can end that lease. asynq may
// deliver the task again, but a leased chunk cannot be claimed.
func TestChaos(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	var mu sync.Mutex
	all := tally{}
	t.Cleanup(func() { t.Logf("seed %d: the runs that passed came through %s", *chaosSeed, all) })
	for i, run := range chaosRuns {
		faults := cmp.Or(*chaosFaults, run.shortFaults)
		if faults == 0 {
			continue
		}
		t.Run(run.name, func(t *testing.T) {
			t.Parallel()
			c := newChaos(t, run.start, run.noKeys, uint64(i))
			c.run(faults)
			mu.Lock()
			defer mu.Unlock()
			for name, count := range c.caused {
				all[name] += count
			}
		})
	}
}

func newChaos(t *testing.T, start func(*chaos) chaosRedis, noKeys bool, stream uint64) *chaos {
	c := &chaos{
		t:           t,
		random:      rand.New(rand.NewPCG(*chaosSeed, stream)),
		frozenUntil: map[*process]time.Time{},
		caused:      tally{},
	}
	c.redis = start(c)
	c.direct = newUser(t, c.redis.url)
	c.direct.noKeys = noKeys
	c.remote = c.direct.via(c.redis.workerURL)
	for i := range c.fleet {
		c.fleet[i] = c.remote.worker()
		c.workers = append(c.workers, c.fleet[i])
	}
	return c
}

func (c *chaos) run(leastFaults int) {
	t := c.t
	want := c.direct.boards(
		testbed.Jobs(t, "marble", 10, 5000),
		testbed.Jobs(t, "pacman", 49, 100),
		testbed.Jobs(t, "rectangle", 200, 30),
	)
	jobsPerBatch := strings.Count(want, "\n")
	c.causeFaults(leastFaults, (*chaosJobs+jobsPerBatch-1)/jobsPerBatch)

	// No fault follows this last kill, so the worker that recovers from it lives to log that and to count it.
	lostReplies := c.redis.calm()
	c.killLeaseHolder()
	lastBatch := batchName(len(c.waiters) - 1)
	// A worker that starts while Redis is away exits, so the fleet may be gone.
	c.workers = append(c.workers, c.direct.worker())
	testbed.Eventually(t, "every freeze is over", c.wakeWorkers)
	testbed.Eventually(t, "a sweep has recovered the last batch", func() bool { return c.recovered(lastBatch) })

	client := testbed.Connect(t, tasks.Redis{URL: c.redis.url})
	c.awaitBatches(client)
	keys := c.redis.keys()
	restored := 0
	for i, waiter := range c.waiters {
		results := renameBatch(want, "b", batchName(i))
		waiter.exits(0).prints(results)
		testbed.Whole(t, client, keys, batchName(i), results)
		restored += strings.Count(waiter.err.String(), submitsAgain)
	}
	recoveries := 0
	testbed.Eventually(t, "the totals count recovered jobs", func() bool {
		overview, err := client.Overview(t.Context())
		testbed.Must(t, err)
		recoveries = overview.Totals.Recoveries
		return recoveries > 0
	})
	t.Logf("%d jobs in %d batches came through %s and %d lost replies; %d jobs were recovered, %d submits restored",
		jobsPerBatch*len(c.waiters), len(c.waiters), c.caused, lostReplies, recoveries, restored)
}

// awaitBatches waits as long as jobs keep being finished. The batches share the workers, so none ends early.
func (c *chaos) awaitBatches(client *producer.Client) {
	for i := range c.waiters {
		batch, _ := client.Status(c.t.Context(), batchName(i))
		for !batch.State.Ended() {
			time.Sleep(faultEvery)
			before := c.finishedJobs(client)
			testbed.Eventually(c.t, "work goes on, or "+batchName(i)+" has ended", func() bool {
				batch, _ = client.Status(c.t.Context(), batchName(i)) // Its submit may be restoring it.
				return batch.State.Ended() || c.finishedJobs(client) > before
			})
		}
	}
}

func (c *chaos) finishedJobs(client *producer.Client) int {
	finished := 0
	for i := range c.waiters {
		batch, _ := client.Status(c.t.Context(), batchName(i))
		finished += batch.Finished
	}
	return finished
}

// causeFaults goes through every sort of fault in a random order, again and again. It submits batches in between.
func (c *chaos) causeFaults(leastFaults, leastBatches int) {
	faults := append([]fault{
		{"kills with a lease", c.killLeaseHolder},
		{"other kills", func() { c.replaceWorker(syscall.SIGKILL) }},
		{"stops", func() { c.replaceWorker(syscall.SIGTERM) }},
		{"freezes", c.freezeWorker},
	}, c.redis.faults...)
	pace := time.Tick(faultEvery)
	for count := 0; count < leastFaults || len(c.waiters) < leastBatches; count++ {
		if count%len(faults) == 0 {
			c.random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
		}
		if count%3 == 0 {
			c.submit()
		}
		<-pace
		next := faults[count%len(faults)]
		next.cause()
		c.caused[next.name]++
		c.wakeWorkers()
	}
}

func batchName(index int) string {
	return fmt.Sprint("b", index)
}

// submit starts another batch, and returns its name once Redis has it.
func (c *chaos) submit(flags ...string) string {
	batch := batchName(len(c.waiters))
	args := append([]string{"submit", "--batch", batch, "--wait", "--json", "boards.txt"}, flags...)
	c.waiters = append(c.waiters, c.direct.start(args...))
	testbed.Eventually(c.t, "the batch has begun", func() bool {
		return c.redis.masterOf(recordKey(batch)).Client.Exists(c.t.Context(), recordKey(batch)).Val() == 1
	})
	return batch
}

// killLeaseHolder kills a new worker while it holds a lease on the last batch.
// All other workers are frozen meanwhile, so that the lease can only be its own. wakeWorkers must follow.
func (c *chaos) killLeaseHolder() {
	c.freezeWorkers()
	victim := c.direct.worker().signal(syscall.SIGSTOP)
	testbed.Eventually(c.t, "the worker is frozen with a lease", func() bool {
		batch := c.submit("--priority", "high") // The one worker may have dozens of batches, and lost chunks go first.
		return victim.freezeWithLease(c.redis.masterOf(recordKey(batch)), batch)
	})
	victim.signal(syscall.SIGKILL)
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

// recovered reports whether any worker has logged the recovery of a batch's chunks.
func (c *chaos) recovered(batch string) bool {
	entry := fmt.Sprintf("%q batch=%s ", recoveredWork, batch)
	return slices.ContainsFunc(c.workers, func(worker *process) bool {
		return strings.Contains(worker.err.String(), entry)
	})
}
