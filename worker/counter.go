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

// addResults counts the jobs of a committed chunk.
func (c *workCounter) addResults(results []*tasks.Result) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.done.Results == nil {
		c.done.Results = map[tasks.KindStatus]int{}
	}
	for _, result := range results {
		c.done.Results[tasks.KindStatus{Kind: result.KindName(), Status: result.Status}]++
	}
	c.jobs += len(results)
}

func (c *workCounter) addSolveTimes(byKind map[string]time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.done.SolveTime == nil {
		c.done.SolveTime = map[string]time.Duration{}
	}
	for kind, spent := range byKind {
		c.done.SolveTime[kind] += spent
	}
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
