package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/puzzleq/puzzleq/internal/verify"
)

// verifyFiles prints the verdicts on a file or a folder of answers, and then the total.
func (s *score) verifyFiles(ctx context.Context, puzzles, answers string) error {
	var err error
	switch {
	case answers == "-" || !isFolder(answers):
		err = s.addFile(ctx, answers, func(*verify.Verdict) {})
	case isFolder(puzzles):
		err = s.addTestSet(ctx, puzzles, answers)
	default:
		err = fmt.Errorf("%s is a folder of answers, so %s must be a folder of .in files", answers, puzzles)
	}
	if err != nil {
		return err
	}
	summary := s.app.stderr
	if s.isText() {
		summary = s.app.stdout
	}
	if s.counts[verify.OK] < s.total {
		s.app.bar.clear()
		fmt.Fprint(summary, s.difficulties.table()) // A failure shows in the next write.
	}
	return s.end(summary)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// addTestSet numbers the puzzles through all the files, and has each verdict name its own.
func (s *score) addTestSet(ctx context.Context, inputFolder, answerFolder string) error {
	set, err := verify.ListTestSet(inputFolder, answerFolder)
	if err != nil {
		return err
	}
	for _, test := range set.Tests {
		s.source = s.app.open([]string{test.Input}, s.req.InputOptions())
		earlier := s.puzzles
		err := s.addFile(ctx, test.Answers, func(v *verify.Verdict) {
			want := &v.Expected
			want.ID.Number += earlier
			want.Name = cmp.Or(want.Name, fmt.Sprintf("%s:%d", want.File, want.Line))
			switch {
			case test.Answers == "":
				v.Detail = "it has no .out or .ans file in " + answerFolder
			case v.Reason != verify.OK:
				v.Detail = test.Answers + ": " + v.Detail
			}
		})
		if err != nil {
			return fmt.Errorf("test %s: %w", test.Input, err)
		}
	}
	if count := len(set.Orphans); count > 0 {
		s.unmatched += count
		s.app.note(fmt.Sprintf("files of answers with no .in file: %d; the first is %s", count, set.Orphans[0]))
	}
	return nil
}

// addFile judges the answers to the present source, which are none if the path is empty. It lets label change each
// verdict first.
func (s *score) addFile(ctx context.Context, path string, label func(*verify.Verdict)) (err error) {
	a := s.app
	var answers io.Reader
	switch path {
	case "":
		answers = strings.NewReader("")
	case "-":
		answers = a.stdin
	default:
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		answers = file
	}
	source := s.source
	source.onProgress = func() { a.bar.show("reading", source.jobsRead(), source.estimatedTotal()) }
	sheet, err := verify.ReadSheet(ctx, source.jobs, answers, verify.SheetOptions{
		Judge:     verify.Judge{Problem: s.req.Problem, RequirePath: s.req.RequirePath},
		MaxStates: s.req.MaxStates,
		Attempted: s.attempted,
		Warn:      a.note,
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sheet.Close()) }()

	verdicts := func(yield func(verify.Verdict, error) bool) {
		var current verify.Verdict // Sharing it saves an allocation for each verdict.
		for verdict, err := range sheet.Verdicts(ctx) {
			current = verdict
			label(&current)
			if !yield(current, err) {
				return
			}
		}
	}
	err = s.addAll(verdicts, func(wrong *verify.Verdict) {
		if s.isText() {
			fmt.Fprintln(s.out, verdictText(wrong, a.terminal))
		}
	})
	if err != nil {
		return err
	}
	s.puzzles += sheet.Puzzles()
	s.unmatched += sheet.Unmatched()
	return nil
}
