package input

import (
	"errors"
	"slices"
	"strings"

	"github.com/puzzleq/puzzleq/internal/input/scan"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// A kind with a format of its own is offered the text at each line between puzzles. Its ReadText cannot be trusted
// to leave other kinds' files alone. So until a file has had a puzzle in that format, a trial reads the same lines
// as judge text, and the rules below choose between the two readings.

// An offer is what a kind's format made of the text at the line peeked at.
type offer struct {
	expected bool
	reading  grid.Reading
	trial    trialResult // set unless the kind was expected
}

// A trialResult is the first thing that comes of reading some lines as judge text.
type trialResult uint8

const (
	foundText  trialResult = iota // There was no puzzle.
	foundValid                    // There was a valid puzzle, or one too long to tell.
	foundInvalid
)

// offerRules say whether a kind's format gets the lines that it can read.
var offerRules = []rule[bool]{
	// The user named the kind, or the file has had one of its puzzles.
	{"expected format", func(r *reader) bool { return r.offer.expected }, true},
	// A marble board that a careless format also reads, or a heading above it that the format calls malformed
	{"judge text that a format also reads", func(r *reader) bool { return r.offer.trial == foundValid }, false},
	// A level with walls '#', which would be an invalid marble board
	{"format in place of an invalid puzzle", func(r *reader) bool { return r.offer.trial == foundInvalid }, true},
	// A word among other puzzles, which is text unless the kind is expected
	{"format in place of text among puzzles", (*reader).hasJobs, false},
	// A board of letters at the top of a file
	{"format of the first puzzle", always, true},
}

// readOwnFormat reads the puzzle at the line peeked at, if it is in a kind's own format, and reports whether it was.
func (r *reader) readOwnFormat() bool {
	if !r.mayBeOwnFormat() {
		return false
	}
	text := textAhead{scanner: r.scanner}
	for _, kind := range r.formats {
		expected := kind == r.forced || slices.Contains(r.formatsSeen, kind)
		awaitsTitle := r.untitled != nil && r.untitled.Puzzle.Kind == kind
		reading := kind.ReadText(grid.Text{Line: text.line, Expected: expected, AwaitsTitle: awaitsTitle})
		if reading.Lines <= 0 || isNotes(&reading) && !expected {
			continue
		}
		r.offer = offer{expected: expected, reading: reading}
		if !expected {
			r.offer.trial = r.tryAsJudgeText(kind)
		}
		if decide(r, offerRules) {
			r.takeReading(kind)
			return true
		}
	}
	return false
}

// mayBeOwnFormat spares the formats the lines that are surely not theirs.
func (r *reader) mayBeOwnFormat() bool {
	if len(r.formats) == 0 || r.line.json || r.heldCols() != 0 {
		return false
	}
	isJudgeFile := r.hasJobs() && len(r.formatsSeen) == 0 && r.forced == nil
	if isJudgeFile && r.isSizeLine() {
		return false
	}
	return len(r.peekedText()) > 0
}

func isNotes(reading *grid.Reading) bool { return reading.Fault == "" && len(reading.Board.Cells) == 0 }

// tryAsJudgeText reads the lines of the offer as judge text, and consumes nothing. If the format found no valid
// puzzle in them they may be a heading, so the trial goes on to the file's first puzzle.
func (r *reader) tryAsJudgeText(kind *grid.Kind) trialResult {
	result := foundText
	judgeOnly := r.catalog
	judgeOnly.formats = nil
	side := r.side(judgeOnly, func(job tasks.Job) bool {
		result = foundInvalid
		if job.Fault == nil && job.Puzzle.Check() == nil {
			result = foundValid
		}
		return false
	})
	if r.trialBuffer == nil {
		r.trialBuffer = make([]byte, scan.BufferSize)
	}
	trial := newReader(side, r.name, r.scanner.Fork(r.trialBuffer))
	trial.held = slices.Clone(r.held)

	reading := &r.offer.reading
	end := r.scanner.Line() + reading.Lines
	isValid := reading.Fault == "" && solver.Puzzle{Kind: kind, Board: reading.Board}.Check() == nil
	untilPuzzle := !isValid && !r.hasJobs()
	for !trial.stopped {
		inOffer := trial.scanner.Line() < end
		goesOn := inOffer || untilPuzzle || len(trial.held) > 0
		if !goesOn || trial.peek() == nil {
			break
		}
		if err := trial.readNext(); err != nil {
			return foundInvalid
		}
		if inOffer && errors.Is(trial.scanner.Err(), scan.ErrTooFar) {
			return foundValid
		}
	}
	return result
}

// takeReading consumes the lines of the offer, and emits their puzzle.
func (r *reader) takeReading(kind *grid.Kind) {
	r.releaseAll()
	r.inJSON = false
	reading := &r.offer.reading
	start := r.scanner.Line()
	for range reading.Lines {
		r.take()
	}
	name := strings.ToValidUTF8(reading.Name, "\uFFFD")
	if isNotes(reading) {
		r.giveTitle(kind, name)
		return
	}
	if !slices.Contains(r.formatsSeen, kind) {
		r.formatsSeen = append(r.formatsSeen, kind)
	}
	job := tasks.Job{Line: start + reading.Line, Name: name}
	job.Puzzle.Kind = kind
	if reading.Fault != "" {
		job.Fault = &tasks.Fault{Line: job.Line, Cause: reading.Fault}
	} else {
		job.Puzzle.Board = reading.Board
	}
	if !reading.AwaitsTitle {
		r.emit(&job)
		return
	}
	r.emitUntitled()
	if !r.scanner.CutShort() {
		r.untitled = &job
	}
}

// giveTitle names the puzzle that awaits a title, if there is one of that kind.
func (r *reader) giveTitle(kind *grid.Kind, title string) {
	if title != "" && r.untitled != nil && r.untitled.Puzzle.Kind == kind {
		r.untitled.Name = title
		r.emitUntitled()
	}
}

// emitUntitled ends the wait for a title, if there is one.
func (r *reader) emitUntitled() {
	if job := r.untitled; job != nil {
		r.untitled = nil
		r.yieldJob(job)
	}
}

// A textAhead is the lines from a scanner's position on, as far as they have been asked for.
type textAhead struct {
	scanner *scan.Scanner
	lines   []string
	offset  int // of the next line
}

func (t *textAhead) line(n int) (string, bool) {
	for len(t.lines) <= n {
		text, ok := t.scanner.PeekLine(t.offset)
		if !ok || t.offset+len(text) == scan.MaxLine { // A line that was cut off could be misread.
			return "", false
		}
		t.lines = append(t.lines, string(text))
		t.offset += len(text) + 1
	}
	return t.lines[n], true
}
