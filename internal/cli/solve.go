package cli

import (
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/options"
	"github.com/puzzleq/puzzleq/internal/repeat"
	"github.com/puzzleq/puzzleq/tasks"
)

// flushInterval is the longest that solve leaves a result in its buffer.
const flushInterval = 40 * time.Millisecond

func (a *app) solveCommand() *cobra.Command {
	var req options.Request
	cmd := &cobra.Command{
		Use:   "solve [FILE...]",
		Short: "Solve puzzles on all cores, with no queue",
		Long:  "Solve puzzles on all cores, with no queue and no Redis.\n" + aboutFiles,
		Example: `  puzzleq solve levels.txt
  puzzleq solve --problem 13460 < input.txt`,
		PreRunE: a.checkFormat(&req),
		RunE: func(cmd *cobra.Command, paths []string) error {
			source := a.open(paths, req.InputOptions())
			report := a.newReport(&req)
			err := report.addSolved(cmd.Context(), source, &req)
			return report.end(err)
		},
	}
	addFlags(cmd, req.ForSolve()...)
	addFlags(cmd, req.CountPathsOption())
	addFlags(cmd, req.ForOutput()...)
	return cmd
}

// addSolved solves the jobs of a source in this process, and adds their results. They are printed soon after, however
// long the next one takes.
func (r *report) addSolved(ctx context.Context, source *source, req *options.Request) error {
	live := &liveReport{report: r, source: source}
	ctx, cancel := context.WithCancel(ctx)
	var flushing sync.WaitGroup
	defer flushing.Wait()
	defer cancel()
	flushing.Go(func() { repeat.Every(ctx, flushInterval, live.flush) })

	jobs := source.jobs
	if req.CountPaths {
		jobs = chunk.WithCountPaths(jobs)
	}
	for result, err := range chunk.SolveAll(ctx, jobs, req.MaxStates) {
		if err != nil {
			return err
		}
		if err := live.add(result); err != nil {
			return err
		}
	}
	return nil
}

// A liveReport is a report that one goroutine adds to while another flushes it.
type liveReport struct {
	source *source

	mu             sync.Mutex // guards the fields below
	report         *report
	added, flushed int // results
}

func (l *liveReport) add(result *tasks.Result) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.added++
	return l.report.add(result)
}

// flush prints the results that are new, and shows the progress.
func (l *liveReport) flush() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.added == l.flushed {
		return
	}
	l.flushed = l.added
	_ = l.report.flush() // The next write or flush returns the error too.

	if !isTyped(l.source) { // The bar would be in the way of the typing.
		l.report.app.bar.show("solving", l.added, l.source.estimatedTotal())
	}
}

// isTyped reports whether a source reads from a terminal.
func isTyped(source *source) bool {
	readsStdin := len(source.paths) == 0 || slices.Contains(source.paths, "-")
	file, isFile := source.stdin.(*os.File)
	return readsStdin && isFile && isTerminal(file)
}
