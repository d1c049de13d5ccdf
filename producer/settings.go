package producer

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// settings are those of a batch that the submit creates.
func (o SubmitOptions) settings() store.Settings {
	return store.Settings{
		Priority:  cmp.Or(o.Priority, tasks.Normal),
		MaxStates: cmp.Or(o.MaxStates, solver.DefaultMaxStates),
		Retention: cmp.Or(o.Retention, o.DefaultRetention, DefaultRetention),
		NoKeys:    o.NoKeys,
	}
}

// warnOfKeptSettings tells of each setting that the caller gave, and that the batch does not have.
func (o SubmitOptions) warnOfKeptSettings(kept store.Settings) {
	var differences []string
	if o.Priority != "" && o.Priority != kept.Priority {
		differences = append(differences, fmt.Sprintf("its priority is %s, not %s", kept.Priority, o.Priority))
	}
	if o.MaxStates != 0 && o.MaxStates != kept.MaxStates {
		differences = append(differences,
			fmt.Sprintf("its search budget is %d states, not %d", kept.MaxStates, o.MaxStates))
	}
	if o.Retention != 0 && o.Retention.Truncate(time.Millisecond) != kept.Retention {
		differences = append(differences, fmt.Sprintf("its retention is %s, not %s", kept.Retention, o.Retention))
	}
	if o.NoKeys && !kept.NoKeys {
		differences = append(differences, "its jobs get result keys")
	}
	if len(differences) > 0 {
		o.Warn("batch " + o.Batch + " exists already, and keeps its settings: " + strings.Join(differences, "; "))
	}
}
