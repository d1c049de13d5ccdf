package store

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/tasks"
)

// Heartbeat is how often workers and submitters show that they are alive.
const Heartbeat = time.Second

// abandonedAfter is how long a submitter may be silent before it counts as dead.
const abandonedAfter = 3 * Heartbeat

// A Record is a batch as it is stored.
type Record struct {
	tasks.Batch
	Ref    Ref
	Sealed bool  // it has all its jobs
	Fault  error // set if its stored data is damaged

	now  time.Time
	owed int // bytes that its unfinished jobs' results will take
}

var recordScript = redis.NewScript(liveBatch + `
for _, value in ipairs(redis.call('HGETALL', counts)) do table.insert(fields, value) end
table.insert(fields, 'now')
table.insert(fields, string.format('%d', now))
return fields
`)

// Record reads a batch, at a cost that does not depend on its size.
func (s *Store) Record(ctx context.Context, ref Ref) (Record, error) {
	reply, err := s.call(ctx, recordScript, ref, 0).StringSlice()
	if err != nil {
		return Record{}, err
	}
	h := hashOf(reply)
	r := Record{Ref: Ref{ref.ID, h["epoch"]}, Sealed: h["sealed"] != "", now: h.time("now"), Batch: tasks.Batch{
		ID: ref.ID, State: tasks.StateRunning, Total: h.int("total"), Finished: h.int("finished"), Malformed: h.int("malformed"),
		Counts: tasks.Counts{
			Solved: h.int(string(tasks.Solved)), OverLimit: h.int(string(tasks.OverLimit)), Unsolvable: h.int(string(tasks.Unsolvable)),
			Invalid: h.int(string(tasks.Invalid)), Failed: h.int(string(tasks.Failed)),
		},
		Histogram: histogram(h), Priority: tasks.Priority(h["priority"]), MaxStates: h.int("max_states"),
		CreatedAt: h.time("created"), EndedAt: h.time("ended"),
	}}
	retention := time.Duration(h.int("retention")) * time.Millisecond
	if !r.EndedAt.IsZero() {
		r.State, r.ExpiresAt = tasks.StateDone, r.EndedAt.Add(retention)
		r.JobsPerSecond = rate(r.Finished, r.EndedAt.Sub(r.CreatedAt))
		if h["canceled"] != "" {
			r.State, r.Counts.Canceled, r.Finished = tasks.StateCanceled, r.Total-r.Finished, r.Total
		}
		return r, nil
	}
	left := r.Total - r.Finished
	r.owed = h.int("reserve") / max(r.Total, 1) * left
	if h["base_at"] != "" {
		if r.JobsPerSecond = rate(r.Finished-h.int("base"), r.now.Sub(h.time("base_at"))); r.JobsPerSecond > 0 {
			r.SecondsLeft = float64(left) / r.JobsPerSecond
		}
	}
	if !r.Sealed {
		r.State = tasks.StateSubmitting
		if silent := h.time("touched").Add(abandonedAfter); r.now.After(silent) {
			r.ExpiresAt = silent.Add(retention)
			r.Stalled = tasks.StalledAbandoned
		}
	}
	if fault := h["fault"]; fault != "" {
		r.Fault = unreadable(r.ID, fault+"; delete the batch and submit it again")
		r.Stalled = r.Fault.Error()
	}
	return r, nil
}

func rate(jobs int, took time.Duration) float64 {
	return float64(max(jobs, 0)) / max(took, time.Millisecond).Seconds()
}

func histogram(counts hash) []tasks.Bucket {
	buckets := []tasks.Bucket{}
	for field := range counts {
		if digits, ok := strings.CutPrefix(field, movesField); ok {
			moves, _ := strconv.Atoi(digits)
			bucket := bucketOf(moves)
			bucket.Jobs = counts.int(field)
			buckets = append(buckets, bucket)
		}
	}
	slices.SortFunc(buckets, func(a, b tasks.Bucket) int { return cmp.Compare(a.Min, b.Min) })
	return buckets
}
