package store

import (
	"context"
	"encoding/json"
	"strconv"

	"github.com/puzzleq/puzzleq/tasks"
)

var heartbeatStep = loadStep("heartbeat")

const (
	// aliveDuration is how long after its last heartbeat a worker counts as alive.
	aliveDuration = 4 * HeartbeatInterval
	// fullDuration is how long Redis counts as full after a worker has said so.
	fullDuration = 2 * HeartbeatInterval
	// sweepGap is the least time between two sweeps. A lone worker sweeps at every heartbeat.
	sweepGap = HeartbeatInterval * 9 / 10
	// deadWorkerLimit is the most dead workers that one heartbeat takes off the list.
	deadWorkerLimit = 100
)

// A Report is what a worker says in a heartbeat.
type Report struct {
	tasks.Worker
	Kinds []string     `json:"kinds"` // those that it can solve
	Beat  int          `json:"beat"`  // rises with each report, so that a repeated one counts once
	Full  bool         `json:"-"`     // Redis has just refused the worker for lack of memory
	Done  tasks.Totals `json:"-"`     // the work since its last report
}

// A HeartbeatReply is what a worker learns from its heartbeat.
type HeartbeatReply struct {
	Workers int  // how many are alive
	Sweep   bool // this one is to sweep; about one a second is, however many there are
}

// Heartbeat records that a worker is alive.
func (s *Store) Heartbeat(ctx context.Context, report *Report) (HeartbeatReply, error) {
	text, err := json.Marshal(report)
	if err != nil {
		return HeartbeatReply{}, err
	}
	reply, err := s.runForFields(ctx, call{
		step: heartbeatStep,
		keys: named{"system": systemKey, "workers": workersKey, "alive": aliveKey},
		args: named{
			"worker":     report.ID,
			"report":     string(text),
			"increments": incrementsOf(report.Done).json(),
			"full":       strconv.FormatBool(report.Full),
		},
	})
	return HeartbeatReply{Workers: reply.int("workers"), Sweep: reply.has("sweep")}, err
}

// RemoveWorker takes a worker off the list.
func (s *Store) RemoveWorker(ctx context.Context, worker string) error {
	pipe := s.conn.Client.Pipeline()
	pipe.ZRem(ctx, aliveKey, worker)
	pipe.HDel(ctx, workersKey, worker)
	_, err := pipe.Exec(ctx)
	return s.conn.Explain(ctx, err)
}
