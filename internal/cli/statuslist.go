package cli

import (
	"context"
	"math"
	"slices"

	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

// batchesPerScreen is how many batches the text lists, unless the user sets a limit.
const batchesPerScreen = 15

// A system is what status prints when it is given no batch.
type system struct {
	Batches []tasks.Batch `json:"batches"`
	More    bool          `json:"more,omitempty"` // the limit left some out
	tasks.Overview

	filtered       bool // by state
	moreUnfinished bool // some that were left out are unfinished
	leftOut        int  // it is right only for a list that is not filtered
}

// readSystem returns what it has read even if it fails.
func readSystem(ctx context.Context, client *producer.Client, opts producer.ListOptions) (system, error) {
	all := system{Batches: []tasks.Batch{}, filtered: len(opts.States) > 0}
	if err := all.readBatches(ctx, client, opts); err != nil {
		return all, err
	}
	overview, err := client.Overview(ctx)
	all.Overview = overview
	return all, err
}

func (s *system) readBatches(ctx context.Context, client *producer.Client, opts producer.ListOptions) error {
	listed := map[string]bool{}
	for _, states := range statesOfEachPass(opts) {
		pass := producer.ListOptions{States: states}
		if opts.Limit > 0 && opts.Limit < math.MaxInt {
			pass.Limit = opts.Limit + 1 // One more shows whether any are left out.
		}
		for batch, err := range client.List(ctx, pass) {
			switch {
			case err != nil:
				return err
			case listed[batch.ID]:
				continue
			case opts.Limit > 0 && len(s.Batches) == opts.Limit:
				total, err := client.CountBatches(ctx)
				s.More = true
				s.moreUnfinished = batch.State.Unfinished()
				s.leftOut = max(total-len(s.Batches), 1) // Some may have been deleted meanwhile.
				return err
			}
			listed[batch.ID] = true
			s.Batches = append(s.Batches, batch)
		}
	}
	return nil
}

// statesOfEachPass returns the filters of the listings that put the running batches first, and then the submitting
// ones. Each filter includes the one before, so a batch whose state changes between two is not missed.
func statesOfEachPass(opts producer.ListOptions) [][]tasks.State {
	// A list with no limit leaves nothing out, and scripts rely on its order.
	if opts.Limit == 0 || len(opts.States) == 1 {
		return [][]tasks.State{opts.States}
	}
	var passes [][]tasks.State
	var states []tasks.State
	for _, state := range []tasks.State{tasks.StateRunning, tasks.StateSubmitting} {
		if len(opts.States) == 0 || slices.Contains(opts.States, state) {
			states = append(states, state)
			passes = append(passes, states)
		}
	}
	return append(passes, opts.States)
}
