//go:build unix

package e2e

import (
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
)

// farAway is the round trip to a distant Redis.
const farAway = 20 * time.Millisecond

// startLimitedRig is startRig for a Redis with a maxmemory. With a delay, its user and workers are that far from it.
func (u *user) startLimitedRig(workers int, delay time.Duration) *rig {
	r := u.startRig(0)
	testbed.Must(u.t, r.redis.Client.ConfigSet(u.t.Context(), "maxmemory", "1gb").Err())
	if delay > 0 {
		network := newProxy(u.t, r.redis.Addr)
		network.delay.Store(int64(delay))
		r.user = r.via(network.url)
	}
	r.addWorkers(workers)
	return r
}

// BenchmarkLink measures what is left of the speed when producer and worker are far from Redis.
func BenchmarkLink(b *testing.B) {
	for _, f := range []family{marbleRandom.withCount(million), pacmanLight} {
		b.Run(f.name, func(b *testing.B) {
			u := newUser(b, nowhere(b))
			f.write(u)
			rateAt := func(delay time.Duration) float64 {
				r := u.startLimitedRig(1, delay)
				defer r.stop()
				submit := r.measure("submit", "--wait", "--json", "boards.txt")
				r.wrote(f.count)
				return float64(f.count) / submit.wall
			}
			medians(b, 3, func() figures {
				near := rateAt(0)
				far := rateAt(farAway)
				return figures{"jobs/s": far, "%-of-near": 100 * far / near}
			})
		})
	}
	b.Run("one-job", func(b *testing.B) {
		r := newUser(b, nowhere(b)).startLimitedRig(1, farAway)
		defer r.stop()
		oneJob(b, r)
	})
	b.Run("recovery-among-3000-batches", recoveryAmongManyBatches)
}

// recoveryAmongManyBatches measures from the death of a worker until another has finished the job that it held.
func recoveryAmongManyBatches(b *testing.B) {
	r := newUser(b, nowhere(b)).startLimitedRig(0, farAway)
	defer r.stop()
	hardBoard := pacmanWorst.withCount(1).jobs(r.user)
	victim := r.worker()
	r.midChunk(r.redis, victim)

	client := testbed.Connect(b, r.redis.Config())
	var submits errgroup.Group
	submits.SetLimit(8)
	for range 3000 {
		submits.Go(func() error {
			_, err := client.Submit(b.Context(), producer.Jobs(hardBoard...), producer.SubmitOptions{})
			return err
		})
	}
	testbed.Must(b, submits.Wait())

	// The lease is made as fresh as it can be at a death, since the worker has been frozen for a while.
	expiry := time.Now().Add(5 * time.Second).UnixMilli()
	testbed.Must(b, r.redis.Client.Do(b.Context(), "ZADD", leasesKey("b"), "XX", expiry, 1).Err())
	victim.signal(syscall.SIGKILL)
	wall := seconds(func() {
		r.addWorkers(1)
		_, err := client.Wait(b.Context(), "b")
		testbed.Must(b, err)
	})
	report(b, figures{"s": wall})
}
