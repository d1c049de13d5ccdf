package worker_test

import (
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/worker"
)

func TestTheLastWorkCountsAfterAFailedHeartbeat(t *testing.T) {
	t.Parallel()
	redis := testbed.StartRedis(t)
	client := testbed.Connect(t, redis.Config())
	w, err := worker.New(t.Context(), worker.Options{Redis: redis.Config(), Logger: testbed.Logger(t)})
	testbed.Must(t, err)

	// Heartbeats fail while this key has the wrong type, and nothing else does.
	const workers = "puzzleq:{index}:workers"
	testbed.Must(t, redis.Client.Set(t.Context(), workers, "", 0).Err())
	stop := run(t, w)
	testbed.Eventually(t, "a heartbeat has failed", func() bool { return w.Healthy() != nil })
	jobs := testbed.Jobs(t, "marble", 6, 50)
	submit(t, client, jobs, producer.SubmitOptions{Batch: "b"})
	testbed.Whole(t, client, redis.Client, "b", testbed.Undisturbed(t, "b", jobs))
	testbed.Must(t, redis.Client.Del(t.Context(), workers).Err())
	stop()

	overview, err := client.Overview(t.Context())
	testbed.Must(t, err)
	counted := 0
	for _, count := range overview.Totals.Results {
		counted += count
	}
	if counted != len(jobs) {
		t.Errorf("the totals have %d jobs, want %d", counted, len(jobs))
	}
}
