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

// Whole waits for a batch, and checks puzzleq's promise: its export and its
// result keys are byte for byte the wanted lines, and its counters add up.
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

	count := func(status tasks.Status) int { return strings.Count(want, `"status":"`+string(status)+`"`) }
	total, withPath := strings.Count(want, "\n"), 0
	for _, bucket := range status.Histogram {
		withPath += bucket.Jobs
	}
	if counts := (tasks.Counts{
		Solved: count(tasks.Solved), OverLimit: count(tasks.OverLimit), Unsolvable: count(tasks.Unsolvable),
		Invalid: count(tasks.Invalid), Failed: count(tasks.Failed),
	}); status.State != tasks.StateDone || status.Total != total || status.Finished != total || status.Counts != counts ||
		withPath != counts.Solved+counts.OverLimit {
		t.Fatalf("got %+v, want it done with %+v", status, counts)
	}

	var stored strings.Builder
	for first := 1; first <= total; first += 10_000 {
		pipe := keys.Pipeline()
		var gets []*redis.StringCmd
		for job := first; job <= min(first+9_999, total); job++ {
			gets = append(gets, pipe.Get(ctx, "puzzleq:result:"+batch+":"+strconv.Itoa(job)))
		}
		_, _ = pipe.Exec(ctx) // a key that failed shows as an empty line
		for _, get := range gets {
			stored.WriteString(get.Val() + "\n")
		}
	}
	SameLines(t, stored.String(), want)
}
