package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/puzzleq/puzzleq/tasks"
)

const (
	barDelay = 500 * time.Millisecond // Shorter work gets no bar.
	barGap   = 100 * time.Millisecond // This is the least time between two drawings.
)

// A bar is the progress line at the foot of a terminal. Elsewhere it is silent.
type bar struct {
	terminal *os.File // nil if there is none

	mu       sync.Mutex
	stage    stage
	began    time.Time // when the stage did
	meter    meter
	drawn    time.Time
	showing  bool
	openLine bool // other output has stopped in the middle of a line
}

// A stage is one kind of work, which has a rate of its own.
type stage struct {
	label string
	batch string // if the work is that of a batch
}

// A step is how far a stage has come.
type step struct {
	done      int
	total     int  // 0 if it is unknown
	openEnded bool // the rate does not tell when the work will end
	stalled   bool // nothing moves, and done may be out of date
}

func newBar(file *os.File) *bar {
	if !takesEscapes(file) {
		return &bar{}
	}
	return &bar{terminal: file}
}

// show reports the progress of this process's own work; total is 0 if it is unknown.
func (b *bar) show(label string, done, total int) {
	b.showStep(stage{label: label}, step{done: done, total: total})
}

// showBatch reports the progress of the workers on a batch.
func (b *bar) showBatch(batch tasks.Batch) {
	wasRead := batch.State != ""
	b.showStep(stage{label: "solving", batch: batch.ID}, step{
		done:      batch.Finished - batch.Counts.Canceled,
		total:     batch.Total,
		openEnded: batch.State != tasks.StateRunning,
		stalled:   batch.Stalled != "" || !wasRead,
	})
}

// showStep draws the bar if that is due. What was done before a stage's first step does not count in its rate.
func (b *bar) showStep(current stage, s step) {
	if b.terminal == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now()
	if current != b.stage {
		b.clearLocked()
		b.stage = current
		b.began = now
		b.meter = meter{}
	}
	p := progress{done: s.done, total: s.total}
	if s.stalled {
		b.meter = meter{}
	} else {
		p.perSecond = b.meter.measure(sample{at: now, done: s.done})
	}
	if p.perSecond > 0 && !s.openEnded {
		p.secondsLeft = float64(s.total-s.done) / p.perSecond
	}
	tooSoon := now.Sub(b.began) < barDelay || now.Sub(b.drawn) < barGap
	if tooSoon || b.openLine {
		return
	}
	b.drawLocked(current.label + " " + p.text())
}

func (b *bar) drawLocked(line string) {
	if width, _, err := term.GetSize(int(b.terminal.Fd())); err == nil && width > 1 {
		line = cutToWidth(line, width-1) // A line that wraps cannot be erased.
	}
	fmt.Fprint(b.terminal, "\r", line, eraseToLineEnd)
	b.drawn = time.Now()
	b.showing = true
}

func (b *bar) clear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.clearLocked()
}

func (b *bar) clearLocked() {
	if b.showing {
		fmt.Fprint(b.terminal, "\r", eraseToLineEnd)
		b.showing = false
		b.drawn = time.Time{}
	}
}

// beside returns a writer for output that shares the bar's terminal.
func (b *bar) beside(w io.Writer) io.Writer { return besideBar{bar: b, w: w} }

type besideBar struct {
	*bar
	w io.Writer
}

func (b besideBar) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(p) > 0 {
		b.clearLocked()
		b.openLine = p[len(p)-1] != '\n'
	}
	return b.w.Write(p)
}
