package store

import (
	"context"
	"fmt"

	"github.com/puzzleq/puzzleq/internal/redisconn"
	"github.com/puzzleq/puzzleq/tasks"
)

// usableMemory is the share of maxmemory that batches may take. The rest is
// for Redis's buffers, and for results that are longer than expected.
const usableMemory = 0.9

// A chunkSize is the bytes that a chunk takes in Redis: its input at once, and its results later.
type chunkSize struct{ input, results int }

// resultBytes estimates the memory that the jobs' results will take.
func resultBytes(jobs []tasks.Result) int {
	// This is a key, its bookkeeping, the fixed text of a result, and the allocator's rounding.
	const perJob = 190
	size := 0
	for i := range jobs {
		job := &jobs[i]
		// Labels are stored twice: in the result key, and in the chunk's outcomes.
		labels := len(job.ID.Batch) + len(job.Name) + len(job.Meta)
		if job.Fault != nil {
			labels += len(job.File) + len(job.Fault.Cause)
		}
		// A winding path passes half of the cells. It takes about half as much again in the outcomes.
		path := len(job.Puzzle.Cells) / 2
		size += perJob + 2*labels + (len(job.File)+path)*3/2
	}
	return size
}

// checkRoom fails with tasks.ErrFull unless Redis has room for a chunk of the
// batch, beside the results of all the jobs that are still unfinished.
func (s *Store) checkRoom(ctx context.Context, batch string, size chunkSize) error {
	resultsToCome, err := s.updateIndex(ctx, batch)
	if err != nil {
		return err
	}
	masters, err := s.conn.Memory(ctx)
	if err != nil {
		return err
	}
	for _, memory := range masters {
		reserved := (resultsToCome + size.results) / len(masters)
		needed := memory.Used + size.input + reserved
		if memory.Limit > 0 && float64(needed) > usableMemory*float64(memory.Limit) {
			return fmt.Errorf("%w for batch %s: maxmemory is %d MiB, %d MiB is used and %d MiB is kept for results"+
				" to come; %s, then submit the same input again under that name",
				tasks.ErrFull, batch, memory.Limit>>20, memory.Used>>20, reserved>>20, redisconn.MakeRoomAdvice)
		}
	}
	return nil
}
