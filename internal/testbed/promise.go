package testbed

import (
	"context"
	"strconv"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

// Whole waits for a batch, and checks puzzleq's promise: its export and its result
// keys, if it should have any, are byte for byte the wanted lines, and its counters add up.
func Whole(t testing.TB, client *producer.Client, keys redis.Cmdable, batch, want string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	defer cancel()
	status, err := client.Wait(ctx, batch)
	if err != nil {
		t.Fatalf("%v, at %+v", err, status)
	}
	got, err := Lines(client.Results(ctx, batch, producer.Query{}))
	Must(t, err)
	SameLines(t, got, want)
	checkCounters(t, status, want)
	if status.NoKeys {
		want = strings.Repeat("\n", status.Total)
	}
	SameLines(t, resultKeyLines(ctx, keys, status), want)
}

func checkCounters(t testing.TB, status tasks.Batch, want string) {
	t.Helper()
	count := func(status tasks.Status) int { return strings.Count(want, `"status":"`+string(status)+`"`) }
	counts := tasks.Counts{
		Solved:     count(tasks.Solved),
		OverLimit:  count(tasks.OverLimit),
		Unsolvable: count(tasks.Unsolvable),
		Invalid:    count(tasks.Invalid),
		Failed:     count(tasks.Failed),
	}
	total := strings.Count(want, "\n")
	if status.State != tasks.StateDone || status.Total != total || status.Finished != total {
		t.Fatalf("got %+v, want it done with %d jobs", status, total)
	}
	if status.Counts != counts {
		t.Fatalf("got the counts %+v, want %+v", status.Counts, counts)
	}
	withPath := 0
	for _, bucket := range status.Histogram {
		withPath += bucket.Jobs
	}
	if withPath != counts.Solved+counts.OverLimit {
		t.Fatalf("the histogram has %d jobs, want %d", withPath, counts.Solved+counts.OverLimit)
	}
}

// resultKeyLines returns a line for each job's result key, which is empty if the key could not be read.
func resultKeyLines(ctx context.Context, keys redis.Cmdable, batch tasks.Batch) string {
	const pageSize = 10_000
	var lines strings.Builder
	for first := 1; first <= batch.Total; first += pageSize {
		pipe := keys.Pipeline()
		var gets []*redis.StringCmd
		for job := first; job < first+pageSize && job <= batch.Total; job++ {
			gets = append(gets, pipe.Get(ctx, "puzzleq:result:"+batch.ID+":"+strconv.Itoa(job)))
		}
		_, _ = pipe.Exec(ctx)
		for _, get := range gets {
			lines.WriteString(get.Val() + "\n")
		}
	}
	return lines.String()
}
