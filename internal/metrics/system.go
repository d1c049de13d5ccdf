package metrics

import (
	"context"
	"maps"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/puzzleq/puzzleq/tasks"
)

// readTimeout is well under Prometheus's own, so that a silent Redis is reported as down.
const readTimeout = 3 * time.Second

// A systemReader reads the system's overview, with totals that never go down. Those in Redis do when it loses
// data. Prometheus would take that for a reset to 0, and so all that is left for new work.
type systemReader struct {
	overview func(context.Context) (tasks.Overview, error)

	// Scrapes at the same time share one read. If an older read could overtake a newer one, it would
	// look like a loss, and the work between the two would be counted twice.
	reads    singleflight.Group
	stored   tasks.Totals // as last read
	reported tasks.Totals // the sum of all their rises; scrapes share its maps, so they are never changed
}

func (r *systemReader) read() (tasks.Overview, error) {
	overview, err, _ := r.reads.Do("", func() (any, error) { return r.readAlone() })
	return overview.(tasks.Overview), err
}

func (r *systemReader) readAlone() (tasks.Overview, error) {
	ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
	defer cancel()
	o, err := r.overview(ctx)
	if err != nil {
		return tasks.Overview{}, err
	}
	r.reported = tasks.Totals{
		Results:    withRises(r.reported.Results, r.stored.Results, o.Totals.Results),
		SolveTime:  withRises(r.reported.SolveTime, r.stored.SolveTime, o.Totals.SolveTime),
		Recoveries: r.reported.Recoveries + max(o.Totals.Recoveries-r.stored.Recoveries, 0),
	}
	r.stored = o.Totals
	o.Totals = r.reported
	return o, nil
}

// withRises returns a copy of sums, with each one raised by as much as its count has risen from before to now.
func withRises[Key comparable, Count int | time.Duration](sums, before, now map[Key]Count) map[Key]Count {
	raised := map[Key]Count{}
	maps.Copy(raised, sums)
	for key, count := range now {
		raised[key] += max(count-before[key], 0)
	}
	return raised
}
