package producer

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

// firstListPage is how many batches a listing with no limit reads at first.
const firstListPage = 100

// ListOptions narrow the list of batches. The zero value lists all.
type ListOptions struct {
	// States, unless it is empty, keeps only the batches in one of them. If all are unfinished states, the batches
	// that have ended cost nothing. Otherwise List reads every batch until it reaches the limit.
	States []tasks.State
	// After, unless it is "", starts the list after that batch, which may be in any state.
	After string
	// Limit, unless it is 0, is the most batches to list.
	Limit int
}

func (o *ListOptions) check() error {
	if o.Limit < 0 {
		return fmt.Errorf("%w limit %d: it must not be negative", tasks.ErrInvalid, o.Limit)
	}
	for _, state := range o.States {
		if err := state.Check(); err != nil {
			return err
		}
	}
	return nil
}

func (o *ListOptions) keeps(state tasks.State) bool {
	return len(o.States) == 0 || slices.Contains(o.States, state)
}

// List yields batches, newest first and each once. A batch that cannot be read has
// no state: it comes with only its ID and the reason in Stalled.
func (c *Client) List(ctx context.Context, opts ListOptions) iter.Seq2[tasks.Batch, error] {
	params := store.ListParams{
		After:        opts.After,
		MaySkipEnded: len(opts.States) > 0 && !slices.ContainsFunc(opts.States, tasks.State.Ended),
		FirstPage:    cmp.Or(opts.Limit, firstListPage),
	}
	return func(yield func(tasks.Batch, error) bool) {
		if err := opts.check(); err != nil {
			yield(tasks.Batch{}, err)
			return
		}
		listed := 0
		for record, err := range c.store.List(ctx, params) {
			if err != nil {
				yield(tasks.Batch{}, err)
				return
			}
			if !opts.keeps(record.State) {
				continue
			}
			record, err = c.withStall(ctx, record)
			listed++
			if !yield(record.Batch, err) || err != nil || listed == opts.Limit {
				return
			}
		}
	}
}

// Batches is List for every batch, starting after the one named unless that is "".
func (c *Client) Batches(ctx context.Context, after string) iter.Seq2[tasks.Batch, error] {
	return c.List(ctx, ListOptions{After: after})
}

// CountBatches returns the number of batches, at a cost that does not depend on it.
func (c *Client) CountBatches(ctx context.Context) (int, error) {
	return c.store.Count(ctx)
}
