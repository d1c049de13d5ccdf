package worker

import (
	"context"
	"sync"
	"time"

	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// The search for one job can kill its worker, for example by exhausting its memory.
// These rules find that job and fail it alone.
const (
	// Once this many workers have died on a chunk, it runs alone, and each job is noted before it is solved.
	deathsToRunAlone = 2
	// Once this many have died at one noted job, that job fails without another try.
	deathsToFailJob = 3
)

const keepsCrashing = "workers keep crashing on this job; check their logs and memory limits"

// A solveFunc gives a job its outcome, as chunk.Solve does.
type solveFunc func(context.Context, *solver.Solver, *tasks.Result) error

func mustRunAlone(lease *store.Lease) bool { return len(lease.Deaths) >= deathsToRunAlone }

// A heldChunk is a claimed chunk, as its handler and its turn share it.
type heldChunk struct {
	worker  *Worker
	lease   *store.Lease // a split changes it, so the turn uses the copies below
	offered bool

	// The handler sets these before its offer.
	ctx           context.Context // ends if the lease is lost
	jobs          []*tasks.Result
	maxStates     int
	solveJob      solveFunc
	waited        time.Duration // for the claim and the jobs
	othersWaiting int

	cursor cursor

	// The turn sets these, and then closes solved.
	solveTimes map[string]time.Duration // by kind
	err        error
	solved     chan struct{}
}

func (c *heldChunk) prepare(leaseCtx context.Context, waited time.Duration) {
	c.ctx = leaseCtx
	c.jobs = c.lease.Assigned
	c.maxStates = c.lease.MaxStates
	c.waited = waited
	c.othersWaiting = c.lease.StillWaiting
	c.solveJob = c.worker.solve
	if mustRunAlone(c.lease) {
		c.solveJob = c.worker.solveWithNotes(c.lease)
	}
}

// solve gives the jobs their outcomes, until the cursor is stopped. It returns how long that took.
func (c *heldChunk) solve() time.Duration {
	defer close(c.solved)
	s := c.worker.solvers.take()
	defer c.worker.solvers.giveBack(s)
	s.MaxStates = c.maxStates

	c.solveTimes = map[string]time.Duration{}
	began := time.Now()
	runBegan := began
	for i, job := range c.jobs {
		c.err = c.solveJob(c.ctx, s, job)
		if c.err != nil {
			break
		}
		goOn := c.cursor.advance()
		last := !goOn || i+1 == len(c.jobs)
		// The clock is read only where the kind changes, since a small job takes not much longer than that.
		if last || c.jobs[i+1].Puzzle.Kind != job.Puzzle.Kind {
			now := time.Now()
			c.solveTimes[job.KindName()] += now.Sub(runBegan)
			runBegan = now
		}
		if last {
			break
		}
	}
	return time.Since(began)
}

// A cursor is the index of the job that is being solved. Once it is stopped, that job is the last.
type cursor struct {
	mu      sync.Mutex
	index   int
	stopped bool
}

// advance reports false if the cursor is stopped.
func (c *cursor) advance() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.stopped {
		c.index++
	}
	return !c.stopped
}

func (c *cursor) current() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.index
}

// stop returns the index at which the cursor stays.
func (c *cursor) stop() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stopped = true
	return c.index
}

// solveWithNotes returns the solveFunc for a chunk on which workers keep dying.
func (w *Worker) solveWithNotes(lease *store.Lease) solveFunc {
	deathsAt := map[int]int{}
	for _, death := range lease.Deaths {
		deathsAt[death.NotedJob]++
	}
	return func(ctx context.Context, s *solver.Solver, job *tasks.Result) error {
		if deathsAt[job.ID.Number] >= deathsToFailJob {
			w.log.Warn("a job keeps killing workers, and has failed", "job", job.ID.String())
			job.Outcome = tasks.Outcome{Status: tasks.Failed, Error: keepsCrashing}
			return nil
		}
		err := w.repeatUntilRedisRecovers(ctx, func() error { return lease.NoteJob(ctx, job.ID.Number) })
		if err != nil {
			return err
		}
		return w.solve(ctx, s, job)
	}
}
