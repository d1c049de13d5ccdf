package store

import (
	"context"
	"fmt"

	"github.com/puzzleq/puzzleq/tasks"
)

// usableMemory is the share of maxmemory that batches may claim. The rest is
// for Redis's buffers, and for results that are longer than expected.
const usableMemory = 0.9

// CheckMemory refuses a Redis that may evict keys, unless that was allowed, and
// reports whether it has a maxmemory.
func (s *Store) CheckMemory(ctx context.Context) (limited bool, err error) {
	servers, err := s.info(ctx, "memory")
	for _, server := range servers {
		if policy := server["maxmemory_policy"]; policy != "" && policy != "noeviction" && !s.target.allowEviction {
			return false, fmt.Errorf("the Redis at %s has maxmemory-policy %s, which %w: set it to noeviction",
				s.target.address, policy, tasks.ErrEvicts)
		}
		limited = limited || server.int("maxmemory") > 0
	}
	return limited, err
}

// resultBytes estimates the memory that the jobs' results will take. It allows for
// a path through half of a board's cells, which is what a winding one comes to.
func resultBytes(jobs []tasks.Result) int {
	const perJob = 190 // a key, its bookkeeping, the fixed text of a result, and the allocator's rounding
	size := 0
	for i := range jobs {
		job := &jobs[i]
		text := len(job.ID.Batch) + len(job.Name) + len(job.Meta)
		if job.Fault != nil {
			text += len(job.File) + len(job.Fault.Cause)
		}
		size += perJob + 2*text + (len(job.File)+len(job.Puzzle.Cells)/2)*3/2
	}
	return size
}

// admit fails with tasks.ErrFull unless Redis has room for a chunk's input and
// results, beside the results that all batches are still owed.
func (s *Store) admit(ctx context.Context, batch string, input, results int) error {
	owed, err := s.refresh(ctx, batch)
	if err != nil {
		return err
	}
	servers, err := s.info(ctx, "memory")
	for _, server := range servers {
		limit := server.int("maxmemory")
		used := server.int("used_memory") - server.int("mem_not_counted_for_evict")
		if reserved := (owed + results) / len(servers); limit > 0 && float64(used+input+reserved) > usableMemory*float64(limit) {
			return fmt.Errorf("%w for batch %s: maxmemory is %d MiB, %d MiB is used and %d MiB is kept for results to come; %s, then submit the same input again under that name",
				tasks.ErrFull, batch, limit>>20, used>>20, reserved>>20, fullCure)
		}
	}
	return err
}
