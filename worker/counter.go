package worker

import (
	"maps"
	"sync"
	"time"

	"github.com/puzzleq/puzzleq/tasks"
)

// A workCounter counts the work that a worker has done. It is safe for concurrent use.
type workCounter struct {
	mu   sync.Mutex
	done tasks.Totals
	jobs int
}

// addChunk counts a committed chunk.
func (c *workCounter) addChunk(results []*tasks.Result, solveTimes map[string]time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.done.Results == nil {
		c.done.Results = map[tasks.KindStatus]int{}
		c.done.SolveTime = map[string]time.Duration{}
	}
	for _, result := range results {
		c.done.Results[tasks.KindStatus{Kind: result.KindName(), Status: result.Status}]++
	}
	for kind, spent := range solveTimes {
		c.done.SolveTime[kind] += spent
	}
	c.jobs += len(results)
}

func (c *workCounter) addRecoveries(jobs int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.done.Recoveries += jobs
}

func (c *workCounter) finishedJobs() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.jobs
}

// totals returns a copy.
func (c *workCounter) totals() tasks.Totals {
	c.mu.Lock()
	defer c.mu.Unlock()
	return tasks.Totals{
		Results:    maps.Clone(c.done.Results),
		SolveTime:  maps.Clone(c.done.SolveTime),
		Recoveries: c.done.Recoveries,
	}
}
