//go:build unix

package e2e

import (
	"syscall"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// A fault proves little if it finds a worker idle. These helpers read the store's private keys to time one.

// recoveredWork is what a worker logs when its sweep has sent lost chunks again.
const recoveredWork = "recovered lost work"

func recordKey(batch string) string { return "puzzleq:batch:{" + batch + "}" }
func countsKey(batch string) string { return recordKey(batch) + ":counts" }
func leasesKey(batch string) string { return recordKey(batch) + ":leases" }

func hasLease(t testing.TB, redis *testbed.Redis, batch string) bool {
	t.Helper()
	found, err := redis.Client.Exists(t.Context(), leasesKey(batch)).Result()
	testbed.Must(t, err)
	return found == 1
}

func hasEnded(t testing.TB, redis *testbed.Redis, batch string) bool {
	t.Helper()
	ended, err := redis.Client.HExists(t.Context(), recordKey(batch), "ended").Result()
	testbed.Must(t, err)
	return ended
}

// midChunk submits the batch "b", and returns with its only worker frozen while it holds a lease.
func (u *user) midChunk(redis *testbed.Redis, worker *process) {
	u.t.Helper()
	worker.signal(syscall.SIGSTOP)
	testbed.Eventually(u.t, "the worker is frozen with a lease", func() bool {
		u.submit()
		if worker.freezeWithLease(redis, "b") {
			return true
		}
		u.want(0, "delete", "b")
		return false
	})
}

// freezeWithLease lets a worker run, and freezes it while it holds a lease on a batch that no other works on.
// It returns false, with the worker frozen all the same, if the batch ends first.
func (p *process) freezeWithLease(redis *testbed.Redis, batch string) bool {
	p.t.Helper()
	giveUp := time.Now().Add(testbed.Patience)
	for {
		p.signal(syscall.SIGCONT)
		// A lease lasts for milliseconds, so this looks without a pause.
		for !hasLease(p.t, redis, batch) && !hasEnded(p.t, redis, batch) {
			if time.Now().After(giveUp) {
				p.t.Fatalf("%s claims no chunk of the batch %s", p, batch)
			}
		}
		p.freeze()
		letRequestsArrive(p.t, redis)
		if hasLease(p.t, redis, batch) {
			return true
		}
		if hasEnded(p.t, redis, batch) {
			return false
		}
	}
}

// letRequestsArrive returns once Redis has carried out a commit that a frozen worker had just sent.
// In each round trip Redis reads at least 16 KiB from every client, and these tests' commits are under 1 MiB.
func letRequestsArrive(t testing.TB, redis *testbed.Redis) {
	t.Helper()
	for range 64 {
		testbed.Must(t, redis.Client.Ping(t.Context()).Err())
	}
}
