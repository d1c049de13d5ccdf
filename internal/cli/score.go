package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"sync/atomic"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/options"
	"github.com/puzzleq/puzzleq/internal/verify"
	"github.com/puzzleq/puzzleq/tasks"
)

// A score prints the verdicts on the answers to some puzzles, and counts them.
type score struct {
	app    *app
	req    *options.Request
	source *source
	out    *bufio.Writer
	total  int
	counts map[verify.Reason]int

	// The puzzles may be read on another goroutine than the verdicts.
	flawedInput atomic.Bool // something other than an answer is wrong
	spentBudget atomic.Bool // so some puzzle's true outcome is not known
}

func (a *app) newScore(puzzles string, req *options.Request) *score {
	return &score{
		app:    a,
		req:    req,
		source: a.open([]string{puzzles}, req.InputOptions()),
		out:    bufio.NewWriterSize(a.stdout, bufferSize),
		counts: map[verify.Reason]int{},
	}
}

// solve yields the puzzles with their true outcomes.
func (s *score) solve(ctx context.Context) iter.Seq2[*tasks.Result, error] {
	return func(yield func(*tasks.Result, error) bool) {
		for result, err := range chunk.SolveAll(ctx, s.source.jobs, s.req.MaxStates) {
			if err == nil && chunk.SpentBudget(&result.Outcome) {
				s.spentBudget.Store(true)
			}
			if !yield(result, err) {
				return
			}
		}
	}
}

// addAll counts the verdicts, writes them under --json, and passes the wrong ones on.
func (s *score) addAll(verdicts iter.Seq2[verify.Verdict, error], onWrong func(*verify.Verdict)) error {
	var current verify.Verdict // Sharing it saves an allocation for each verdict.
	for verdict, err := range verdicts {
		if err != nil {
			if s.spentBudget.Load() {
				err = withBudgetHint(err)
			}
			return errors.Join(err, s.out.Flush())
		}
		current = verdict
		if err := s.add(&current); err != nil {
			return errors.Join(err, s.out.Flush())
		}
		if current.Reason != verify.OK {
			onWrong(&current)
		}
	}
	return s.out.Flush()
}

func (s *score) add(v *verify.Verdict) error {
	if s.app.json {
		row, err := v.MarshalJSON()
		if err != nil {
			return err
		}
		if _, err := s.out.Write(append(row, '\n')); err != nil {
			return err
		}
	}
	s.total++
	s.counts[v.Reason]++
	if v.Expected.Status == tasks.Invalid {
		s.flawedInput.Store(true)
	}
	s.app.bar.show("checking", s.total, s.source.estimatedTotal())
	return nil
}

// end writes the total, and returns the exit code that it calls for.
func (s *score) end(w io.Writer) error {
	s.app.bar.clear()
	if _, err := fmt.Fprintln(w, s.text()); err != nil {
		return err
	}
	if s.counts[verify.OK] < s.total || s.flawedInput.Load() {
		return exitFlawed
	}
	return nil
}

func (s *score) text() string {
	correct := s.counts[verify.OK]
	text := fmt.Sprintf("%s of %s correct", countText(correct), countText(s.total))
	if correct == s.total {
		return text
	}
	var wrong []string
	for _, reason := range verify.Reasons() {
		if reason != verify.OK && s.counts[reason] > 0 {
			wrong = append(wrong, countText(s.counts[reason])+" "+string(reason))
		}
	}
	perMille := 1000 * correct / s.total // It is rounded down, so that 100% means all.
	return fmt.Sprintf("%s (%.1f%%): %s", text, float64(perMille)/10, strings.Join(wrong, ", "))
}
