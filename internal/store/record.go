package store

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/puzzleq/puzzleq/tasks"
)

var recordStep = loadStep("record")

const (
	// abandonedAfter is how long a submitter may be silent before it counts as dead.
	abandonedAfter = 3 * HeartbeatInterval
	// rateWindow is the time between two samples for a batch's rate.
	rateWindow = 5 * time.Second
	// minMeasuredTime is how long a rate takes to show a batch's share of the workers, and not just its first turn.
	minMeasuredTime = 2 * time.Second
)

// A Record is a batch as it was stored at one moment.
type Record struct {
	tasks.Batch
	Ref    Ref
	Sealed bool      // it has all its jobs
	Damage error     // set if its stored data is damaged
	ReadAt time.Time // on Redis's clock

	// NeededKinds are the kinds that some worker did not know, and that chunks now wait for.
	NeededKinds []string

	bytesToCome int // the memory that the results of its unfinished jobs will take
}

// Record reads a batch, at a cost that does not depend on its size.
func (s *Store) Record(ctx context.Context, ref Ref) (Record, error) {
	return s.runForRecord(ctx, batchCall(recordStep, ref, nil))
}

// runForRecord runs a step that replies with a batch's status.
func (s *Store) runForRecord(ctx context.Context, c call) (Record, error) {
	status, err := s.runForFields(ctx, c)
	if err != nil {
		return Record{}, err
	}
	return recordOf(c.ref.ID, status), nil
}

// recordOf reads what batch.status returns in Lua.
func recordOf(id string, f fields) Record {
	r := Record{
		Ref:    Ref{ID: id, Epoch: f["epoch"]},
		Sealed: f.has("sealed"),
		ReadAt: f.time("now"),
		Batch: tasks.Batch{
			ID:        id,
			Total:     f.int("total"),
			Finished:  f.int("finished"),
			Malformed: f.int("malformed"),
			Counts: tasks.Counts{
				Solved:     f.int(string(tasks.Solved)),
				OverLimit:  f.int(string(tasks.OverLimit)),
				Unsolvable: f.int(string(tasks.Unsolvable)),
				Invalid:    f.int(string(tasks.Invalid)),
				Failed:     f.int(string(tasks.Failed)),
			},
			Histogram: histogramOf(f),
			Priority:  tasks.Priority(f["priority"]),
			MaxStates: f.int("max_states"),
			NoKeys:    f.has("no_keys"),
			CreatedAt: f.time("created"),
			EndedAt:   f.time("ended"),
		},
	}
	retention := time.Duration(f.int64("retention")) * time.Millisecond
	if f.has("ended") {
		r.completeEnded(f, retention)
	} else {
		r.completeUnfinished(f, retention)
	}
	return r
}

// completeEnded sets what follows from the stored fields of a batch that has ended.
func (r *Record) completeEnded(f fields, retention time.Duration) {
	r.State = tasks.StateDone
	r.ExpiresAt = r.EndedAt.Add(retention)
	r.JobsPerSecond = jobsPerSecond(r.Finished, r.EndedAt.Sub(r.CreatedAt))
	if f.has("canceled") {
		r.State = tasks.StateCanceled
		r.Counts.Canceled = r.Total - r.Finished
		r.Finished = r.Total
	}
}

// completeUnfinished sets what follows from the stored fields of any other batch.
func (r *Record) completeUnfinished(f fields, retention time.Duration) {
	left := r.Total - r.Finished
	r.bytesToCome = f.int("reserve") / max(r.Total, 1) * left
	r.NeededKinds = kindsOfLines(f["lines"])
	measuredFor := r.ReadAt.Sub(f.time("base_at"))
	if f.has("base_at") {
		r.JobsPerSecond = jobsPerSecond(r.Finished-f.int("base"), measuredFor)
	}
	if r.JobsPerSecond > 0 && measuredFor >= minMeasuredTime {
		r.SecondsLeft = float64(left) / r.JobsPerSecond
	}

	r.State = tasks.StateRunning
	if !r.Sealed {
		r.State = tasks.StateSubmitting
		touchedAt := f.time("touched") // It lies ahead if the clock was set back since.
		if r.ReadAt.Sub(touchedAt).Abs() > abandonedAfter {
			r.ExpiresAt = touchedAt.Add(abandonedAfter).Add(retention)
			r.Stalled = tasks.StalledAbandoned
		}
	}
	if f.has("fault") {
		r.Damage = unreadableError(r.ID, f["fault"]+"; delete the batch and submit it again")
		r.Stalled = r.Damage.Error()
	}
}

// kindsOfLines reads the field that lua/lib/waiting.lua describes.
func kindsOfLines(text string) []string {
	if text == "" {
		return nil
	}
	var startByKind map[string]string
	_ = json.Unmarshal([]byte(text), &startByKind) // They only explain a stall.
	return slices.Sorted(maps.Keys(startByKind))
}

func jobsPerSecond(jobs int, took time.Duration) float64 {
	if took < 0 {
		return 0 // The clock was set back.
	}
	return float64(max(jobs, 0)) / max(took, time.Millisecond).Seconds()
}

// Expired reports whether the batch's retention was over when it was read.
func (r *Record) Expired() bool { return !r.ExpiresAt.IsZero() && !r.ReadAt.Before(r.ExpiresAt) }
