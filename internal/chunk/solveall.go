package chunk

import (
	"context"
	"iter"
	"runtime"
	"sync"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// localBytes closes a chunk of SolveAll while its boards still fit in a core's cache.
const localBytes = 64 << 10

// SolveAll solves jobs on every core, with no queue, and yields their results in input order as the batch "local".
// A result is yielded soon after it and all earlier ones are solved, however long the next job takes to come or to
// solve. It is valid until the next one, unless it is copied by Keep. An error ends the sequence.
//
// The jobs are read on another goroutine. When the consumer stops early, reading stops at the end of the current
// chunk. SolveAll does not wait for that, because the reader may be blocked on a terminal.
func SolveAll(ctx context.Context, jobs iter.Seq2[tasks.Job, error], maxStates int) iter.Seq2[*tasks.Result, error] {
	return func(yield func(*tasks.Result, error) bool) {
		cores := runtime.GOMAXPROCS(0)
		run := &localRun{
			work: newWorkList(),
			// Each further core has four chunks to work on, so that one slow job does not leave it idle.
			inOrder: make(chan *sharedChunk, 4*(cores-1)),
		}
		ctx, cancel := context.WithCancel(ctx)
		var solvers sync.WaitGroup
		defer solvers.Wait()
		defer run.work.close()
		defer cancel()

		go run.read(ctx, jobs)
		for range cores {
			solvers.Go(func() { run.solve(ctx, &solver.Solver{MaxStates: maxStates}) })
		}
		if err := run.deliver(ctx, func(result *tasks.Result) bool { return yield(result, nil) }); err != nil {
			yield(nil, err)
		}
	}
}

// A localRun passes each chunk two ways: to the cores that solve it, and to the consumer.
type localRun struct {
	work    *workList
	inOrder chan *sharedChunk
	readErr error // set before inOrder is closed
}

func (r *localRun) read(ctx context.Context, jobs iter.Seq2[tasks.Job, error]) {
	defer close(r.inOrder)
	r.readErr = cut("local", jobs, localBytes, func(b *builder) error {
		chunk := newSharedChunk(b)
		r.work.add(chunk)
		select {
		case r.inOrder <- chunk:
		case <-ctx.Done():
		}
		return ctx.Err()
	})
}

// solve is the work of one core.
func (r *localRun) solve(ctx context.Context, s *solver.Solver) {
	for ctx.Err() == nil {
		chunk, ok := r.work.take()
		if !ok {
			return
		}
		chunk.solveJobs(ctx, s)
		// The consumer and the reader get a turn now. Otherwise they would wait until the cores ran out of chunks.
		runtime.Gosched()
	}
}

// deliver yields the results in order. It returns nil after the last, or once yield wants no more.
func (r *localRun) deliver(ctx context.Context, yield func(*tasks.Result) bool) error {
	for {
		chunk, err := r.nextChunk(ctx)
		if chunk == nil {
			return err
		}
		for i := range chunk.results {
			if err := chunk.waitFor(ctx, i); err != nil {
				return err
			}
			if !yield(&chunk.results[i]) {
				return nil
			}
		}
		chunk.memory.release()
	}
}

// nextChunk returns no chunk once the jobs or the context have ended.
func (r *localRun) nextChunk(ctx context.Context) (*sharedChunk, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case chunk, ok := <-r.inOrder:
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if !ok {
			return nil, r.readErr
		}
		return chunk, nil
	}
}
