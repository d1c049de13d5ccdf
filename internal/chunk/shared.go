package chunk

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// pollInterval is how often a job is looked at while its chunk is not finished. A signal for each job would cost more
// than a small board does.
const pollInterval = 10 * time.Millisecond

// A sharedChunk is a chunk that any number of cores solve together. Each takes one job at a time, so no job waits
// behind a slow one while a core is free.
type sharedChunk struct {
	memory  *builder
	results []tasks.Result
	cores   int // how many have joined; the workList's lock guards it

	taken       atomic.Int64  // the cursor in results, which ends up past their end
	solved      []atomic.Bool // for each result
	solvedCount atomic.Int64  // by the cores that have left
	finished    chan struct{} // closed once all are solved
}

func newSharedChunk(b *builder) *sharedChunk {
	return &sharedChunk{
		memory:   b,
		results:  b.results,
		solved:   make([]atomic.Bool, len(b.results)),
		finished: make(chan struct{}),
	}
}

func (c *sharedChunk) allTaken() bool { return int(c.taken.Load()) >= len(c.results) }

// solveJobs solves jobs until all are taken, or the context ends.
func (c *sharedChunk) solveJobs(ctx context.Context, s *solver.Solver) {
	var count int64
	for {
		i := int(c.taken.Add(1)) - 1
		if i >= len(c.results) {
			break
		}
		if err := SolveUnvalidated(ctx, s, &c.results[i]); err != nil {
			return
		}
		c.solved[i].Store(true)
		count++
	}
	if count == 0 {
		return
	}
	total := c.solvedCount.Add(count)
	if int(total) == len(c.results) {
		close(c.finished)
	}
}

// waitFor waits until result i is solved. It fails if the context ends first.
func (c *sharedChunk) waitFor(ctx context.Context, i int) error {
	for !c.solved[i].Load() {
		select {
		case <-c.finished:
		case <-time.After(pollInterval):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// A workList holds the chunks that have jobs left to take.
type workList struct {
	mu      sync.Mutex
	changed *sync.Cond
	chunks  []*sharedChunk // oldest first
	closed  bool
}

func newWorkList() *workList {
	w := &workList{}
	w.changed = sync.NewCond(&w.mu)
	return w
}

func (w *workList) add(chunk *sharedChunk) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.chunks = append(w.chunks, chunk)
	w.changed.Broadcast()
}

func (w *workList) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	w.changed.Broadcast()
}

// take waits for a chunk with jobs left, and reports false once the list is closed. It chooses the oldest of those with
// the fewest cores, since cores that share a chunk of small boards slow each other down.
func (w *workList) take() (*sharedChunk, bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for !w.closed {
		w.chunks = slices.DeleteFunc(w.chunks, (*sharedChunk).allTaken)
		if len(w.chunks) > 0 {
			chunk := slices.MinFunc(w.chunks, func(a, b *sharedChunk) int { return a.cores - b.cores })
			chunk.cores++
			return chunk, true
		}
		w.changed.Wait()
	}
	return nil, false
}
