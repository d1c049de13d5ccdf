package input

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/puzzleq/puzzleq/tasks"
)

// A board with a row more than its size line says is invalid, so only the line after a board proves that it is whole.
// On a stream, that line may not come until the sender has the board's result. So once a board has the rows of its size
// line and the stream pauses, its job is emitted early. The rules then go on as if nothing had happened. Should they
// come to another job, the stream ends with an error. So all readings that succeed give the same jobs.
//
// A puzzle that awaits a title may be emitted at a pause too, as titleWait describes.

// longestPause is how long a full board waits for the line after it.
const longestPause = 50 * time.Millisecond

// errStopped ends the reading once the consumer wants no more jobs. It is never yielded.
var errStopped = errors.New("the consumer has stopped")

// A pauseWatcher reads raw, and emits the reader's board if that is full and raw pauses.
type pauseWatcher struct {
	raw    io.Reader
	reader *reader // nil until the encoding is known
}

type readOutcome struct {
	n   int
	err error
}

// Read leaves a read of raw under way if the consumer stops at the early job.
func (w *pauseWatcher) Read(p []byte) (int, error) {
	r := w.reader
	switch {
	case r == nil:
	case r.board.awaitsOnlyNextLine():
		if r.board.fullSince.IsZero() {
			r.board.fullSince = time.Now()
		}
		return w.readOrEmit(p, longestPause-time.Since(r.board.fullSince), r.emitEarly)
	case r.title.endsAtPause():
		return w.readOrEmit(p, longestPause, r.emitBeforeTitle)
	}
	return w.raw.Read(p)
}

func (w *pauseWatcher) readOrEmit(p []byte, patience time.Duration, emit func()) (int, error) {
	done := make(chan readOutcome, 1)
	go func() {
		n, err := w.raw.Read(p)
		done <- readOutcome{n: n, err: err}
	}()
	select {
	case read := <-done:
		return read.n, read.err
	case <-time.After(patience):
	}
	emit()
	if w.reader.stopped {
		return 0, errStopped
	}
	read := <-done
	return read.n, read.err
}

// awaitsOnlyNextLine reports whether the board has all that its size line promised, and is yet to be emitted.
func (b *board) awaitsOnlyNextLine() bool {
	isFull := b.takesRows && b.sized && b.Rows == b.wantRows
	return isFull && len(b.kind.Params) == 0 && b.early == nil
}

// emitEarly emits the board as it stands, and leaves it open for more rows.
func (r *reader) emitEarly() {
	open := r.board
	job := tasks.Job{Line: open.line}
	r.finish(&job)
	r.board = open // finish may have given it a fault.
	r.board.early = &job
}

// checkEarlyJob fails if the lines after the pause have made another job of the board.
func (r *reader) checkEarlyJob() error {
	b := &r.board
	job := tasks.Job{Line: b.line}
	r.fillJob(&job)
	isSame := job.Puzzle.Kind == b.early.Puzzle.Kind && isSameFault(job.Fault, b.early.Fault)
	if isSame || r.scanner.CutShort() {
		return nil
	}
	return contentError(fmt.Sprintf(
		"the board at line %d was taken as whole after the %s of its size line, but more rows came after a pause",
		b.line, plural(b.wantRows, "row")))
}

func isSameFault(a, b *tasks.Fault) bool {
	if a == nil || b == nil {
		return a == b
	}
	return *a == *b
}
