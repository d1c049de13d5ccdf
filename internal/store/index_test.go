package store_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

func TestWorkersShareOneSweep(t *testing.T) {
	b := newBed(t)
	const workers = 50
	sweeps := 0
	began := time.Now()
	for i := range 2 * workers {
		report := store.Report{Done: tasks.Totals{Recoveries: 1}}
		report.ID = fmt.Sprint("w", i/2) // Each report is sent twice.
		reply, err := b.Heartbeat(t.Context(), &report)
		testbed.Must(t, err)
		if reply.Sweep {
			sweeps++
		}
	}
	if most := 1 + int(2*time.Since(began)/store.HeartbeatInterval); sweeps < 1 || sweeps > most {
		t.Errorf("got %d sweeps, want 1 to %d", sweeps, most)
	}
	overview, err := b.Overview(t.Context())
	if err != nil || overview.Totals.Recoveries != workers {
		t.Errorf("got %d recoveries, %v; want %d", overview.Totals.Recoveries, err, workers)
	}
}
