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
	Batches []tasks.Batch `json:"batches"`        // the unfinished ones and then the others, each newest first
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
	for _, states := range statesOfEachPass(opts.States) {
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

// statesOfEachPass returns the filters of the listings that put the unfinished batches first.
// The last has all that are wanted, so a batch whose state changes between two is not missed.
func statesOfEachPass(wanted []tasks.State) [][]tasks.State {
	if len(wanted) == 0 {
		return [][]tasks.State{{tasks.StateSubmitting, tasks.StateRunning}, wanted}
	}
	unfinished := slices.DeleteFunc(slices.Clone(wanted), tasks.State.Ended)
	if len(unfinished) == 0 || len(unfinished) == len(wanted) {
		return [][]tasks.State{wanted}
	}
	return [][]tasks.State{unfinished, wanted}
}
