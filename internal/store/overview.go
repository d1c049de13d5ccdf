package store

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/puzzleq/puzzleq/tasks"
)

var workersStep = loadStep("workers")

// Overview reads the live workers, the backlog and the totals. It leaves out
// the age of the backlog, which only the queues know.
func (s *Store) Overview(ctx context.Context) (tasks.Overview, error) {
	reports, err := s.liveWorkers(ctx)
	if err != nil {
		return tasks.Overview{}, err
	}
	system, err := s.conn.Client.HGetAll(ctx, systemKey).Result()
	if err != nil {
		return tasks.Overview{}, s.conn.Explain(ctx, err)
	}
	stalled, err := s.StallReason(ctx)
	if err != nil {
		return tasks.Overview{}, err
	}

	backlog := tasks.Backlog{Jobs: fields(system).int("backlog")}
	jobsPerSecond := 0.0
	workers := []tasks.Worker{}
	for _, report := range reports {
		workers = append(workers, report.Worker)
		jobsPerSecond += report.JobsPerSecond
	}
	if backlog.Jobs > 0 && jobsPerSecond > 0 {
		backlog.Seconds = float64(backlog.Jobs) / jobsPerSecond
	}
	return tasks.Overview{Workers: workers, Backlog: backlog, Totals: totalsOf(system), Stalled: stalled}, nil
}

// liveWorkers returns the workers' last reports, in the order that they started.
func (s *Store) liveWorkers(ctx context.Context) ([]Report, error) {
	keys := named{"workers": workersKey, "alive": aliveKey}
	reports, err := s.run(ctx, call{step: workersStep, keys: keys}).StringSlice()
	if err != nil {
		return nil, err
	}
	var workers []Report
	for _, report := range reports {
		var worker Report
		if err := json.Unmarshal([]byte(report), &worker); err != nil {
			continue // One damaged report should not hide the others.
		}
		workers = append(workers, worker)
	}
	slices.SortFunc(workers, func(a, b Report) int {
		if a.StartedAt.Equal(b.StartedAt) {
			return strings.Compare(a.ID, b.ID)
		}
		return a.StartedAt.Compare(b.StartedAt)
	})
	return workers, nil
}

// KindsWithoutWorker returns those of some kinds that no live worker knows.
func (s *Store) KindsWithoutWorker(ctx context.Context, kinds []string) ([]string, error) {
	workers, err := s.liveWorkers(ctx)
	if err != nil {
		return nil, err
	}
	isKnown := func(kind string) bool {
		return slices.ContainsFunc(workers, func(worker Report) bool { return slices.Contains(worker.Kinds, kind) })
	}
	return slices.DeleteFunc(slices.Clone(kinds), isKnown), nil
}
