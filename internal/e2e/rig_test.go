//go:build unix

package e2e

import (
	"syscall"
	"time"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// A rig is a new Redis with its workers, for one measurement.
type rig struct {
	*user
	redis   *testbed.Redis
	workers []*process
}

// startRig starts Redis and workers for the user's folder. Call stop, so that they do not slow the next measurement.
func (u *user) startRig(workers int) *rig {
	redis := testbed.StartRedis(u.t, "--slowlog-log-slower-than", "5000", "--slowlog-max-len", "100000")
	r := &rig{user: u.via(redis.URL()), redis: redis}
	r.addWorkers(workers)
	return r
}

func (r *rig) addWorkers(count int) {
	for range count {
		worker := r.start("worker").says("worker started")
		r.workers = append(r.workers, worker)
	}
}

func (r *rig) stop() {
	for _, worker := range r.workers {
		worker.signal(syscall.SIGKILL)
	}
	r.redis.Kill()
}

// infoNumber returns a number from a section of Redis's INFO.
func (r *rig) infoNumber(section, name string) float64 {
	info := r.redis.Client.InfoMap(r.t.Context(), section)
	testbed.Must(r.t, info.Err())
	return number(info.Item(section, name))
}

func (r *rig) usedMemory() float64 {
	return r.infoNumber("Memory", "used_memory")
}

// keyBytes is the memory of puzzleq's keys. It leaves out the connections' buffers, which would swamp a small batch.
func (r *rig) keyBytes() float64 {
	total := 0.0
	for _, key := range r.redis.Client.Keys(r.t.Context(), "puzzleq:*").Val() {
		total += float64(r.redis.Client.MemoryUsage(r.t.Context(), key, 0).Val())
	}
	return total
}

// slowestCommandMillis returns how long Redis's slowest command took, or 0 if none took over 5 ms.
func (r *rig) slowestCommandMillis() float64 {
	entries, err := r.redis.Client.SlowLogGet(r.t.Context(), -1).Result()
	testbed.Must(r.t, err)
	var slowest time.Duration
	for _, entry := range entries {
		slowest = max(slowest, entry.Duration)
		if entry.Duration > 50*time.Millisecond {
			r.t.Logf("%s: %.80q", entry.Duration, entry.Args[:min(len(entry.Args), 2)])
		}
	}
	return 1000 * slowest.Seconds()
}
