package verify

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/internal/verify/reply"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// A Judge gives verdicts. Its zero value goes by each kind's first problem.
type Judge struct {
	Problem     *grid.Problem
	RequirePath bool // an attempt that claims a solution must give its moves
}

// Verdict compares an attempt with the true outcome of its puzzle, which must not be Failed.
func (j Judge) Verdict(attempt *Attempt, want *tasks.Result) Verdict {
	v := Verdict{Expected: *want, name: attempt.name, meta: attempt.meta}
	a := *attempt
	if want.Status != tasks.Invalid {
		a = j.understand(a, want.Puzzle)
	}
	if a.claim == solvable && a.hasPath && want.Status != tasks.Invalid {
		v.judgePath(&a)
	} else {
		v.Reason, v.Detail = j.judgeClaim(&a, want)
	}
	if v.Reason == OK {
		v.Score = 1
	}
	return v
}

// understand reads what could not be read without the puzzle.
func (j Judge) understand(a Attempt, p solver.Puzzle) Attempt {
	switch {
	case a.claim == inReply:
		return j.readReply(a.reply, p)
	case a.claim == solvable && a.isLoose && a.path != "":
		return readLoosePath(a, p)
	case a.fault != "":
		return Attempt{claim: garbled, fault: a.fault}
	}
	return a
}

func (j Judge) readReply(text string, p solver.Puzzle) Attempt {
	answer, err := reply.Read(text, p)
	if err != nil {
		return Attempt{claim: garbled, fault: err.Error()}
	}
	problem := output.ProblemFor(p.Kind, j.Problem)
	says := func(word string) bool {
		return answer.HasMoves && !answer.HasPath && strconv.Itoa(answer.Moves) == word
	}
	switch {
	case answer.Unsolvable, says(problem.No):
		return Attempt{claim: unsolvable}
	case says(problem.Yes):
		return Attempt{claim: solvable}
	}
	return Attempt{
		claim: solvable, hasPath: answer.HasPath, path: answer.Path, hasMoves: answer.HasMoves, moves: answer.Moves,
	}
}

// readLoosePath leaves it to the replay to name the fault in what is plainly meant as moves.
func readLoosePath(a Attempt, p solver.Puzzle) Attempt {
	answer, err := reply.Read(a.path, p)
	switch {
	case answer.Unsolvable:
		return Attempt{claim: unsolvable}
	case err == nil && answer.HasPath:
		a.path = answer.Path
	case a.fault == "" && looksLikeMoves(a.path, p.Kind):
		a.path = p.Kind.TidyPath(a.path)
	case err == nil:
		return garbledf("%.40q is not a list of moves", a.path)
	default:
		return Attempt{claim: garbled, fault: cmp.Or(a.fault, err.Error())}
	}
	return a
}

// looksLikeMoves reports whether a text is one word, or a list of single characters or of the names of moves.
func looksLikeMoves(text string, kind *grid.Kind) bool {
	words := strings.FieldsFunc(text, func(c rune) bool { return unicode.IsSpace(c) || c == ',' })
	for _, word := range words {
		isMove := utf8.RuneCountInString(word) == 1 || kind.IsMoveName(word)
		if strings.ContainsAny(word, `<\`) || !isMove && len(words) > 1 {
			return false
		}
	}
	return true
}

// judgeClaim judges an attempt that has no path to replay.
func (j Judge) judgeClaim(a *Attempt, want *tasks.Result) (Reason, string) {
	switch {
	case a.claim == nothing:
		return Missing, "no answer"
	case a.claim == nullReply:
		return Missing, "the reply is null"
	case a.claim == invalid && want.Status == tasks.Invalid:
		return OK, ""
	case want.Status == tasks.Invalid:
		return WrongVerdict, "the puzzle is invalid: " + want.Error
	case a.claim == garbled:
		return Malformed, a.fault
	case a.claim == invalid:
		return WrongVerdict, "wrongly called invalid: " + truth(want)
	case a.claim == unsolvable && want.Status == tasks.Solved:
		return WrongVerdict, "wrongly called unsolvable: " + truth(want)
	case a.claim == unsolvable:
		return OK, ""
	case j.RequirePath && (!a.hasMoves || a.moves != 0):
		return Malformed, "claims a solution, but does not give its moves"
	case want.Status != tasks.Solved:
		return WrongVerdict, "wrongly called solvable: " + truth(want)
	case a.hasMoves && a.moves != want.Moves():
		return WrongCount, fmt.Sprintf("says %s, but %s", output.Moves(a.moves), truth(want))
	case !a.hasMoves && output.ProblemFor(want.Puzzle.Kind, j.Problem).Yes == "":
		return Malformed, "says solved, but gives neither moves nor a path"
	}
	return OK, ""
}

// judgePath replays an attempt's path on a valid puzzle.
func (v *Verdict) judgePath(a *Attempt) {
	want := &v.Expected
	path, won, err := want.Puzzle.Play(a.path)
	length := grid.CountMoves(path)
	v.Path = &path
	if won && want.Status == tasks.Solved && length > want.Moves() {
		v.Score = float64(want.Moves()) / float64(length)
	}
	theirs := "the answer's path (" + path + ")"
	v.Reason = OK
	switch {
	case err != nil:
		v.Reason, v.Detail = IllegalMove, fmt.Sprintf("%s is %v", theirs, err)
	case !won:
		v.Reason, v.Detail = DoesNotWin, fmt.Sprintf("%s does not win; %s", theirs, truth(want))
	case a.hasMoves && a.moves != length:
		v.Reason, v.Detail = WrongCount, fmt.Sprintf("says %s, but %s has %d", output.Moves(a.moves), theirs, length)
	case want.Status != tasks.Solved:
		v.Reason, v.Detail = WrongVerdict, "wrongly called solvable: "+truth(want)
	case length > want.Moves():
		v.Reason = NotShortest
		v.Detail = fmt.Sprintf("%s wins in %s, but %s", theirs, output.Moves(length), truth(want))
	}
}

// truth puts a valid puzzle's outcome in words.
func truth(want *tasks.Result) string {
	switch {
	case want.Status == tasks.Unsolvable:
		return "the puzzle has no solution"
	case want.Status == tasks.OverLimit:
		return fmt.Sprintf("it takes %s, over the limit of %d", output.Moves(want.Moves()), want.Limit())
	case want.Path == "":
		return "the puzzle takes 0 moves"
	}
	return fmt.Sprintf("our shortest path (%s) has %s", want.Path, output.Moves(want.Moves()))
}

// undecided is the error for a puzzle whose true outcome is not known.
func undecided(want *tasks.Result) error {
	if want.Status != tasks.Failed {
		return nil
	}
	return &undecidedError{number: want.ID.Number, outcome: want.Outcome}
}

// An undecidedError matches solver.ErrBudget if that is its cause.
type undecidedError struct {
	number  int
	outcome tasks.Outcome
}

func (e *undecidedError) Error() string {
	return fmt.Sprintf("cannot judge puzzle %d: %s", e.number, e.outcome.Error)
}

func (e *undecidedError) Is(target error) bool {
	return target == solver.ErrBudget && chunk.SpentBudget(&e.outcome)
}
