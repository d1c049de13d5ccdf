// Package chunk cuts a stream of jobs into chunks, and solves them.
package chunk

import (
	"iter"
	"sync"
	"time"

	"github.com/puzzleq/puzzleq/tasks"
)

// A chunk is closed once it reaches any of these.
const (
	MaxJobs  = 2048                  // more would hold Redis too long while it grows its key table
	maxBytes = 1 << 20               // of cells and labels
	maxWait  = 50 * time.Millisecond // since its first job came
)

// Cut numbers and validates the jobs of a batch, and passes them to use in chunks of Pending results. A chunk is
// closed when it is full, when the jobs end, or when its first job has waited 50 ms, so the same jobs may be cut
// differently each time.
//
// The jobs are read on the caller's goroutine. Calls of use come one at a time, in order, and never after Cut has
// returned. One may come from a timer's goroutine while the iterator runs. A chunk is valid only during its call.
//
// If use fails, Cut returns that error at the next job or at the end. If the iterator yields an error, Cut returns it
// and drops the jobs that it has not passed on.
func Cut(batch string, jobs iter.Seq2[tasks.Job, error], use func([]tasks.Result) error) error {
	return cut(batch, jobs, maxBytes, func(chunk *builder) error {
		defer chunk.release()
		validateForQueue(chunk.results)
		return use(chunk.results)
	})
}

// cut is Cut without the validation, and with any limit of bytes. Its use may keep each chunk, and releases it.
func cut(batch string, jobs iter.Seq2[tasks.Job, error], byteLimit int, use func(*builder) error) error {
	c := &cutter{byteLimit: byteLimit, use: use}
	defer c.stop()
	number := 0
	for job, err := range jobs {
		if err != nil {
			return c.abandon(err)
		}
		number++
		if err := c.add(tasks.JobID{Batch: batch, Number: number}, &job); err != nil {
			return err
		}
	}
	return c.finish()
}

// A cutter is what Cut shares with its timer.
type cutter struct {
	byteLimit int
	use       func(*builder) error

	mu       sync.Mutex // guards the fields below, and is held during use
	open     *builder   // nil while no job waits
	deadline time.Time  // of the open chunk
	timer    *time.Timer
	err      error // from use
}

func (c *cutter) add(id tasks.JobID, job *tasks.Job) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err != nil {
		return c.err
	}
	if c.open == nil {
		c.open = newBuilder()
		c.startTimer()
	}
	c.open.add(id, job)
	if c.open.full(c.byteLimit) {
		c.closeChunk()
	}
	return c.err
}

func (c *cutter) startTimer() {
	c.deadline = time.Now().Add(maxWait)
	if c.timer == nil {
		c.timer = time.AfterFunc(maxWait, c.closeIfDue)
		return
	}
	c.timer.Reset(maxWait)
}

// closeIfDue checks the deadline, because the timer may have fired for an earlier chunk and then waited for the lock.
func (c *cutter) closeIfDue() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !time.Now().Before(c.deadline) {
		c.closeChunk()
	}
}

// closeChunk passes the open chunk on, if there is one.
func (c *cutter) closeChunk() {
	if c.open == nil {
		return
	}
	c.err = c.use(c.open)
	c.open = nil
}

func (c *cutter) finish() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closeChunk()
	return c.err
}

// abandon drops the open chunk. It returns the error of use if there has been one, and otherwise readErr.
func (c *cutter) abandon(readErr error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.open = nil
	if c.err != nil {
		return c.err
	}
	return readErr
}

// stop waits for a call of use that is under way, and prevents any other.
func (c *cutter) stop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.timer != nil {
		c.timer.Stop()
	}
	c.open = nil
}
