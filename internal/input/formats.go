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
// without it, and the rules below choose between the two readings.

// An offer is what a kind's format made of the text at the line peeked at.
type offer struct {
	expected bool
	reading  grid.Reading
	trial    trialResult // set unless the kind was expected
}

// A trialResult is the first thing that comes of reading some lines without a format.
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
		if r.scanner.Line() < r.nextOffer[kind] {
			continue
		}
		reading := kind.ReadText(grid.Text{Line: text.line, Expected: expected, AwaitsTitle: r.title.kind == kind})
		if reading.Lines <= 0 {
			continue
		}
		if isNotes(&reading) && !expected {
			r.postponeOffers(kind, reading.Lines)
			continue
		}
		r.offer = offer{expected: expected, reading: reading}
		if !expected {
			r.offer.trial = r.tryWithout(kind, text.offset)
		}
		if decide(r, offerRules) {
			r.takeReading(kind)
			return true
		}
	}
	return false
}

// postponeOffers is for lines in which a format has found only notes. It is offered just the last of them again, since
// it would read all the rest anew from each line.
func (r *reader) postponeOffers(kind *grid.Kind, notes int) {
	const offeredAgain = 100 // lines
	if notes <= offeredAgain {
		return
	}
	if r.nextOffer == nil {
		r.nextOffer = map[*grid.Kind]int{}
	}
	r.nextOffer[kind] = r.scanner.Line() + notes - offeredAgain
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
	return len(r.peekedText()) > 0 || r.title.kind != nil // A blank line may part a title from its puzzle.
}

func isNotes(reading *grid.Reading) bool { return reading.Fault == "" && len(reading.Board.Cells) == 0 }

// tryWithout reads the lines of the offer without that kind's format, and consumes nothing.
// If the format found a valid puzzle, the trial sees only the bytes that were looked at, so it never waits.
// Otherwise the lines may be a heading, and it goes on to the file's first puzzle.
func (r *reader) tryWithout(kind *grid.Kind, lookedAt int) trialResult {
	result := foundText
	without := r.catalog
	without.formats = nil
	if !r.hasJobs() { // The first puzzle may be in a format that outranks this one.
		without.formats = r.formats[:slices.Index(r.formats, kind)]
	}
	side := r.side(without, func(job tasks.Job) bool {
		result = foundInvalid
		if job.Fault == nil && job.Puzzle.Check() == nil {
			result = foundValid
		}
		return false
	})
	buffer := spareBuffers.Get().(*[scan.BufferSize]byte)
	defer spareBuffers.Put(buffer)
	reading := &r.offer.reading
	isValid := reading.Fault == "" && solver.Puzzle{Kind: kind, Board: reading.Board}.Check() == nil
	fork := r.scanner.Fork(buffer[:])
	if isValid {
		fork = r.scanner.ForkShort(buffer[:], lookedAt)
	}
	trial := newReader(side, r.name, fork)
	trial.held = slices.Clone(r.held)

	end := r.scanner.Line() + reading.Lines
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
		trial.emitUntitled()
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
	r.awaitTitle(&job)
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
