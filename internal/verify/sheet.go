package verify

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"runtime"
	"sync/atomic"

	"github.com/puzzleq/puzzleq/internal/ordered"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// pairsPerGroup is how many pairs a core takes at a time.
const pairsPerGroup = 16

// SheetOptions say how a file of answers is judged.
type SheetOptions struct {
	Judge
	MaxStates int
	Attempted bool // a puzzle with no answer is not solved, and gets no verdict
	Warn      func(string)
}

// A Sheet is puzzles and a file of answers to them, in judge output or JSON. It is for one use.
type Sheet struct {
	SheetOptions
	puzzles puzzleList
	answers answerFile

	unmatched      int
	firstUnmatched string
	unreadReplies  atomic.Int64 // counted on another goroutine
}

// ReadSheet reads the puzzles, and the answers unless they are a regular file, which must then stay open. A bad answer
// is no error, since it gets a verdict. Close the sheet after use.
func ReadSheet(
	ctx context.Context, puzzles iter.Seq2[tasks.Job, error], answers io.Reader, opts SheetOptions,
) (*Sheet, error) {
	s := &Sheet{SheetOptions: opts}
	err := s.answers.load(answers)
	if err == nil {
		err = s.puzzles.fill(ctx, puzzles)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close removes the sheet's temporary files.
func (s *Sheet) Close() error { return errors.Join(s.puzzles.Close(), s.answers.Close()) }

// Puzzles returns how many there are.
func (s *Sheet) Puzzles() int { return s.puzzles.count }

// Unmatched returns how many answers had no puzzle, once all the verdicts are taken.
func (s *Sheet) Unmatched() int { return s.unmatched }

// Verdicts solves and judges on every core. It yields a verdict for each puzzle, in their order, and then one for each
// further attempt.
func (s *Sheet) Verdicts(ctx context.Context) iter.Seq2[Verdict, error] {
	return func(yield func(Verdict, error) bool) {
		all, err := s.pairs()
		if err != nil {
			yield(Verdict{}, err)
			return
		}
		cores := runtime.GOMAXPROCS(0)
		limits := ordered.Limits{Workers: cores, Lookahead: 16 * cores}
		for group, err := range ordered.Map(ctx, s.groups(all), limits, s.newGroupJudge) {
			for i := range group {
				err := undecided(&group[i].Expected)
				if !yield(group[i], err) || err != nil {
					return
				}
			}
			if err != nil {
				yield(Verdict{}, err)
				return
			}
		}
		if s.unmatched > 0 {
			s.Warn(fmt.Sprintf("answers that match no puzzle: %d; the first %s", s.unmatched, s.firstUnmatched))
		}
		if count := s.unreadReplies.Load(); count > 0 {
			s.Warn(fmt.Sprintf("replies that were not read, because their lines have a path, moves or a status: %d; "+
				"remove those fields if they are not the attempt's own", count))
		}
	}
}

func (s *Sheet) pairs() (pairs, error) {
	isJSON, err := s.answers.isJSON()
	if err != nil || !isJSON {
		return s.pairOutput, err
	}
	shared, err := s.puzzles.describeSharedNames()
	if shared == "" {
		return s.pairJSON(s.answers.jsonAttempts()), err
	}
	s.Warn(shared)
	return func(yield func(pair, error) bool) { s.pairInMemory(s.answers.jsonAttempts(), yield) }, err
}

// groups yields the pairs that need a verdict.
func (s *Sheet) groups(all pairs) iter.Seq2[[]pair, error] {
	return func(yield func([]pair, error) bool) {
		var group []pair
		for p, err := range all {
			if err != nil {
				yield(nil, err)
				return
			}
			if s.Attempted && p.attempt.claim == nothing {
				continue
			}
			if p.attempt.hasUnreadReply {
				s.unreadReplies.Add(1)
			}
			group = append(group, p)
			if len(group) < pairsPerGroup {
				continue
			}
			if !yield(group, nil) {
				return
			}
			group = make([]pair, 0, pairsPerGroup)
		}
		yield(group, nil)
	}
}

// newGroupJudge returns the work of one core. The verdict on a puzzle that could not be solved has only its Expected.
func (s *Sheet) newGroupJudge() ordered.Func[[]pair, []Verdict] {
	search := &solver.Solver{MaxStates: s.MaxStates}
	return func(ctx context.Context, group []pair) ([]Verdict, error) {
		verdicts := make([]Verdict, len(group))
		for i := range group {
			p := group[i].puzzle
			p.solve(ctx, search)
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			verdicts[i].Expected = p.Result
			if p.Status != tasks.Failed {
				verdicts[i] = s.Verdict(&group[i].attempt, &p.Result)
			}
		}
		return verdicts, nil
	}
}
