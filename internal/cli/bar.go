package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	barDelay = 500 * time.Millisecond // Shorter work gets no bar.
	barGap   = 100 * time.Millisecond // This is the least time between two drawings.
)

// A bar is the progress line at the foot of a terminal. Elsewhere it is silent.
type bar struct {
	terminal *os.File // nil if there is none

	mu          sync.Mutex
	label       string
	began       time.Time
	doneAtStart int
	drawn       time.Time
	showing     bool
	openLine    bool // other output has stopped in the middle of a line
}

func newBar(file *os.File) *bar {
	if !isTerminal(file) {
		return &bar{}
	}
	return &bar{terminal: file}
}

// show reports progress; total is 0 if it is unknown. A new label starts a new measure.
func (b *bar) show(label string, done, total int) {
	if b.terminal == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now()
	if label != b.label {
		b.label = label
		b.began = now
		b.doneAtStart = done
	}
	elapsed := now.Sub(b.began)
	tooSoon := elapsed < barDelay || now.Sub(b.drawn) < barGap
	if tooSoon || b.openLine {
		return
	}
	perSecond := float64(done-b.doneAtStart) / elapsed.Seconds()
	line := label + " " + progress{done: done, total: total, perSecond: perSecond}.text()
	if width, _, err := term.GetSize(int(b.terminal.Fd())); err == nil && width > 1 {
		line = cutToWidth(line, width-1) // A line that wraps cannot be erased.
	}
	fmt.Fprint(b.terminal, "\r", line, eraseToLineEnd)
	b.drawn = now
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
