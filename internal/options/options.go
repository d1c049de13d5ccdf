// Package options gives each option one meaning on the command line and over HTTP.
//
// An option is declared once, with its name and its setter. The CLI makes a flag
// of it, and the server a query parameter. The setters fill a Request, which then
// gives the options of the layers below.
package options

import (
	"time"

	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

// An Option is one thing that a user can say.
type Option struct {
	Name   string   // with hyphens between its words
	Usage  string   // a line of help, with the name of the value in backquotes
	Switch bool     // it needs no value
	Words  []string // values to suggest, each perhaps followed by a tab and a description
	Needs  string   // the name of an option without which this one means nothing
	Set    Setter
}

// NeedsOther reports whether the option, set to that text, must come with the one that it Needs.
func (o *Option) NeedsOther(text string) bool {
	on, _ := ParseSwitch(text)
	return o.Needs != "" && (on || !o.Switch)
}

// A Request holds all that a user has said. Its zero value stands for the defaults.
type Request struct {
	Choices

	// These are for a new batch.
	Batch      string
	Priority   tasks.Priority
	MaxStates  int
	Retention  time.Duration
	NoKeys     bool
	CountPaths bool

	// These select results, and say how they are written.
	Filter  tasks.Filter
	After   int
	Limit   int  // 0 for none
	Partial bool // what there is of a batch that is not fully submitted will do
	Format  output.Format
	Puzzles bool
	Path    string // the moves to draw

	States []tasks.State // These and Limit narrow the list of batches.

	// Each surface has its own way to ask for a wait, so no shared option sets these.
	Wait    bool
	Timeout time.Duration // 0 for none

	IgnoreNotFound bool
	RequirePath    bool // an attempt that claims a solution must give its moves
}

// SubmitOptions returns the settings of a new batch. A batch that the user did not
// name is discarded if its input breaks, because nobody would resume it.
func (r *Request) SubmitOptions(defaultRetention time.Duration) producer.SubmitOptions {
	return producer.SubmitOptions{
		Batch:         r.Batch,
		Priority:      r.Priority,
		MaxStates:     r.MaxStates,
		Retention:     r.Retention,
		NoKeys:        r.NoKeys,
		CountPaths:    r.CountPaths,
		DiscardBroken: r.Batch == "",

		DefaultRetention: defaultRetention,
	}
}

// Query returns the query for results. Its timeout starts now. Limit and Partial
// are left to the caller's loop.
func (r *Request) Query() producer.Query {
	query := producer.Query{
		Filter:   r.Filter,
		After:    r.After,
		Puzzles:  r.Puzzles,
		Wait:     r.Wait,
		MaxMoves: r.limitsByKind(),
	}
	if r.Timeout > 0 {
		query.Deadline = time.Now().Add(r.Timeout)
	}
	return query
}

// OutputOptions says how results are written. The default format applies if no
// option names or implies another.
func (r *Request) OutputOptions(defaultFormat output.Format) output.Options {
	opts := output.Options{Format: defaultFormat, Problem: r.Problem, Puzzles: r.Puzzles, Paths: r.CountPaths}
	switch {
	case r.Format != "":
		opts.Format = r.Format
	case r.Puzzles:
		opts.Format = output.JSONL // which is valid input
	case r.Problem != nil:
		opts.Format = output.Judge
	}
	return opts
}

// PathToDraw returns the user's moves, or else the result's own.
func (r *Request) PathToDraw(result *tasks.Result) string {
	kind := result.Puzzle.Kind
	if r.Path == "" || kind == nil {
		return result.Path
	}
	return kind.TidyPath(r.Path)
}
