package options

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// ForSubmit returns the options for submitting a batch.
func (r *Request) ForSubmit() []Option {
	return append(r.ForSolve(),
		r.CountPathsOption(), r.batchOption(), r.priorityOption(), r.retentionOption(), r.noKeysOption())
}

// ForGenBatch returns the options for a batch that makes puzzles.
func (r *Request) ForGenBatch() []Option {
	batch := r.batchOption()
	batch.Usage = "have the workers search, as the batch `NAME`; the same command resumes it"
	return []Option{batch, r.priorityOption(), r.retentionOption(), r.noKeysOption()}
}

// ForSolve returns the options for reading puzzles and solving them.
func (r *Request) ForSolve() []Option {
	return append(r.moveLimits(), r.KindOption(), r.StrictOption(), r.MaxStatesOption())
}

// ForOutput returns the options that filter results and say how they are written.
func (r *Request) ForOutput() []Option {
	return slices.Concat(r.formats(), r.filters())
}

// ForResults returns the options for reading the results of a stored batch.
func (r *Request) ForResults() []Option {
	return slices.Concat(r.moveLimits(), r.ForOutput(), r.paging())
}

// ForJob returns the options for reading the result of one stored job.
func (r *Request) ForJob() []Option {
	return slices.Concat(r.moveLimits(), r.formats())
}

// ForDrawing returns the options for drawing one stored job.
func (r *Request) ForDrawing() []Option {
	path := Option{
		Name:  "path",
		Usage: "draw these `MOVES` in place of a shortest path",
		Set:   Text(&r.Path, func(string) error { return nil }), // only the board can tell which moves are legal
	}
	return append(r.moveLimits(), path)
}

// ForList returns the options that narrow the list of batches.
func (r *Request) ForList() []Option {
	return []Option{
		{
			Name:  "state",
			Usage: "list only batches in this `STATE`; separate several with commas",
			Words: words(tasks.States()...),
			Set:   r.addStates,
		},
		{
			Name:  "limit",
			Usage: "list at most `N` batches",
			Set:   Count(&r.Limit, 1),
		},
	}
}

func (r *Request) addStates(names string) error {
	listed := strings.Fields(strings.ReplaceAll(names, ",", " "))
	if len(listed) == 0 {
		// To list all batches for an empty variable could make a script delete them all.
		return errors.New("it names no state")
	}
	for _, name := range listed {
		state := tasks.State(name)
		if err := state.Check(); err != nil {
			return err
		}
		r.States = append(r.States, state)
	}
	return nil
}

// ForRetry returns the options for running a batch's failed and canceled jobs again.
func (r *Request) ForRetry() []Option {
	maxStates := r.MaxStatesOption()
	maxStates.Usage = "raise the search budget of each job to `N` states"
	return []Option{maxStates}
}

// ForDelete returns the options for deleting a batch.
func (r *Request) ForDelete() []Option {
	return []Option{{
		Name:   "ignore-not-found",
		Usage:  "succeed if there is no such batch",
		Switch: true,
		Set:    Switch(&r.IgnoreNotFound),
	}}
}

// RequirePathOption is for judging attempts.
func (r *Request) RequirePathOption() Option {
	return Option{
		Name:   "require-path",
		Usage:  "call an attempt malformed if it claims a solution without giving its moves",
		Switch: true,
		Set:    Switch(&r.RequirePath),
	}
}

// MaxStatesOption sets the search budget.
func (r *Request) MaxStatesOption() Option {
	return Option{
		Name:  "max-states",
		Usage: fmt.Sprintf("fail a job whose search visits over `N` states (default %d)", solver.DefaultMaxStates),
		Set:   Count(&r.MaxStates, 1),
	}
}

// CountPathsOption asks for the number of shortest paths.
func (r *Request) CountPathsOption() Option {
	return Option{
		Name:   "count-paths",
		Usage:  "also count each puzzle's different shortest paths, up to a billion",
		Switch: true,
		Set:    Switch(&r.CountPaths),
	}
}

func (r *Request) batchOption() Option {
	return Option{
		Name:  "batch",
		Usage: "the batch's `NAME`; the same input under the same name resumes it",
		Set:   Text(&r.Batch, tasks.CheckBatchID),
	}
}

func (r *Request) priorityOption() Option {
	return Option{
		Name:  "priority",
		Usage: "its `SHARE` of the workers: high, normal (the default) or low",
		Words: words(tasks.High, tasks.Normal, tasks.Low),
		Set:   Text(&r.Priority, tasks.Priority.Check),
	}
}

func (r *Request) retentionOption() Option {
	return Option{
		Name:  "retention",
		Usage: "keep the batch for `DURATION` after it ends (default 7d)",
		Set:   Parsed(&r.Retention, ParseRetention),
	}
}

func (r *Request) noKeysOption() Option {
	return Option{
		Name:   "no-keys",
		Usage:  "store the results only packed, with no Redis key for each job",
		Switch: true,
		Set:    Switch(&r.NoKeys),
	}
}

func (r *Request) moveLimits() []Option {
	return []Option{r.MaxMovesOption(), r.ProblemOption()}
}

func (r *Request) formats() []Option {
	return []Option{
		{
			Name:  "format",
			Usage: "write results as `FORMAT`: text (the default), jsonl, csv or judge",
			Words: words(output.Text, output.JSONL, output.CSV, output.Judge),
			Set:   Parsed(&r.Format, output.ParseFormat),
		},
		{
			Name:   "with-puzzles",
			Usage:  "include each puzzle; the format is then jsonl by default, which is valid input",
			Switch: true,
			Set:    Switch(&r.Puzzles),
		},
	}
}

func (r *Request) filters() []Option {
	return []Option{
		{
			Name:  "status",
			Usage: "only jobs of this `STATUS`; separate several with commas",
			Words: words(tasks.Statuses()...),
			Set:   r.Filter.AddStatuses,
		},
		{
			Name:  "moves",
			Usage: "only jobs whose shortest path is in this `RANGE`: 8..14, 8.., ..14 or 8",
			Set:   r.setMoves,
		},
	}
}

// setMoves takes an empty range for no filter, because that is how a form sends an empty field.
func (r *Request) setMoves(text string) error {
	if text == "" {
		r.Filter.Moves = nil
		return nil
	}
	return r.Filter.SetMoves(text)
}

func (r *Request) paging() []Option {
	return []Option{
		{
			Name:  "after",
			Usage: "start at the job after number `N`",
			Set:   Count(&r.After, 0),
		},
		{
			Name:  "limit",
			Usage: "stop after `N` results",
			Set:   Count(&r.Limit, 1),
		},
		{
			Name:   "partial",
			Usage:  "accept what there is of a batch that is not fully submitted",
			Switch: true,
			Set:    Switch(&r.Partial),
		},
	}
}

func words[T ~string](values ...T) []string {
	list := make([]string, len(values))
	for i, value := range values {
		list[i] = string(value)
	}
	return list
}
