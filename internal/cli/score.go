package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"sync/atomic"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/options"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/internal/verify"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// A score prints the verdicts on the answers to some puzzles, and counts them.
type score struct {
	app    *app
	req    *options.Request
	source *source
	out    *bufio.Writer
	format output.Format // output.Text has only the wrong verdicts, which the caller writes

	attempted bool // leave out the puzzles that have no attempt

	total        int
	counts       map[verify.Reason]int
	difficulties difficulties
	puzzles      int          // in the files that are done
	unmatched    int          // answers
	invalid      atomic.Int64 // puzzles that no wrong verdict tells of; they may be read on another goroutine
}

func (a *app) newScore(puzzles string, req *options.Request) *score {
	format := cmp.Or(req.Format, output.Text)
	if a.json {
		format = output.JSONL
	}
	return &score{
		app:    a,
		req:    req,
		source: a.open([]string{puzzles}, req.InputOptions()),
		out:    bufio.NewWriterSize(a.stdout, bufferSize),
		format: format,
		counts: map[verify.Reason]int{},
	}
}

func (s *score) isText() bool { return s.format == output.Text }

// solve yields the puzzles with their true outcomes.
func (s *score) solve(ctx context.Context) iter.Seq2[*tasks.Result, error] {
	return chunk.SolveAll(ctx, s.source.jobs, s.req.MaxStates)
}

// addAll counts the verdicts, writes them unless the format is text, and passes the wrong ones on.
func (s *score) addAll(verdicts iter.Seq2[verify.Verdict, error], onWrong func(*verify.Verdict)) error {
	var current verify.Verdict // Sharing it saves an allocation for each verdict.
	for verdict, err := range verdicts {
		if err != nil {
			if errors.Is(err, solver.ErrBudget) {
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
	if err := s.write(v); err != nil {
		return err
	}
	s.total++
	s.counts[v.Reason]++
	s.difficulties.add(v)
	if v.Expected.Status == tasks.Invalid && v.Reason == verify.OK {
		s.invalid.Add(1)
	}
	s.app.bar.show("checking", s.total, max(s.total, s.source.estimatedTotal()))
	return nil
}

func (s *score) write(v *verify.Verdict) error {
	var row []byte
	switch s.format {
	case output.JSONL:
		var err error
		row, err = v.MarshalJSON()
		if err != nil {
			return err
		}
		row = append(row, '\n')
	case output.CSV:
		if s.total == 0 {
			row = []byte(verify.CSVHeader)
		}
		row = v.AppendCSV(row)
	default:
	}
	_, err := s.out.Write(row)
	return err
}

// end writes the total, and returns the exit code that it calls for.
func (s *score) end(w io.Writer) error {
	s.app.bar.clear()
	text, isFlawless := s.text()
	if _, err := fmt.Fprintln(w, text); err != nil {
		return err
	}
	if !isFlawless {
		return exitFlawed
	}
	return nil
}

// text names everything that is wrong, and reports whether there is nothing.
func (s *score) text() (string, bool) {
	correct := s.counts[verify.OK]
	text := fmt.Sprintf("%s of %s correct", countText(correct), countText(s.total))
	var wrong, others []string
	for _, reason := range verify.Reasons() {
		if reason != verify.OK && s.counts[reason] > 0 {
			wrong = append(wrong, countText(s.counts[reason])+" "+string(reason))
		}
	}
	if wrong != nil {
		text = fmt.Sprintf("%s (%s): %s", text, percentText(correct, s.total), strings.Join(wrong, ", "))
	}
	if s.attempted && s.total == 0 {
		others = append(others, "no puzzle has an attempt")
	}
	if s.unmatched > 0 {
		others = append(others, countOf(s.unmatched, "answer matches", "answers match")+" no puzzle")
	}
	if invalid := int(s.invalid.Load()); invalid > 0 {
		others = append(others, countOf(invalid, "puzzle is", "puzzles are")+" invalid")
	}
	if others != nil {
		text += ", but " + strings.Join(others, " and ")
	}
	return text, wrong == nil && others == nil
}

func countOf(count int, one, several string) string {
	if count == 1 {
		return "1 " + one
	}
	return countText(count) + " " + several
}
