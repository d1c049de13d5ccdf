package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	barDelay = 500 * time.Millisecond // short work gets no bar
	barGap   = 100 * time.Millisecond
)

// A bar is the progress line at the foot of a terminal. Elsewhere it is silent.
type bar struct {
	terminal *os.File // nil if there is none

	mu       sync.Mutex
	label    string
	began    time.Time
	base     int // what was done already when it began
	drawn    time.Time
	showing  bool
	openLine bool // other output has stopped in the middle of a line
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
		b.label, b.began, b.base = label, now, done
	}
	if now.Sub(b.began) < barDelay || now.Sub(b.drawn) < barGap || b.openLine {
		return
	}
	line := label + " " + progressText(done, total, float64(done-b.base)/now.Sub(b.began).Seconds(), true)
	if width, _, err := term.GetSize(int(b.terminal.Fd())); err == nil && width > 1 {
		line = fmt.Sprintf("%.*s", width-1, line) // a line that wraps cannot be erased
	}
	fmt.Fprint(b.terminal, "\r", line, "\x1b[K")
	b.drawn, b.showing = now, true
}

func (b *bar) clear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.erase()
}

func (b *bar) erase() {
	if b.showing {
		fmt.Fprint(b.terminal, "\r\x1b[K")
		b.showing, b.drawn = false, time.Time{}
	}
}

// beside returns a writer for output that shares the bar's terminal.
func (b *bar) beside(w io.Writer) io.Writer { return besideBar{b, w} }

type besideBar struct {
	*bar
	w io.Writer
}

func (b besideBar) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(p) > 0 {
		b.erase()
		b.openLine = p[len(p)-1] != '\n'
	}
	return b.w.Write(p)
}

func progressText(done, total int, perSecond float64, moving bool) string {
	text := grouped(done)
	if total > 0 {
		const width = 20
		total = max(total, done) // it may be an estimate
		filled := width * done / total
		text = fmt.Sprintf("%s%s %3d%%  %s of %s", strings.Repeat("█", filled), strings.Repeat("░", width-filled), 100*done/total, text, grouped(total))
	}
	if perSecond > 0 {
		if text += "  " + rateText(perSecond); moving && total > done {
			text += "  " + secondsText(float64(total-done)/perSecond) + " left"
		}
	}
	return text
}

func rateText(perSecond float64) string {
	if perSecond < 10 {
		return fmt.Sprintf("%.1f/s", perSecond)
	}
	return grouped(int(perSecond)) + "/s"
}

func secondsText(seconds float64) string {
	const most = 1e9
	return max(time.Duration(min(seconds, most)*float64(time.Second)).Round(time.Second), time.Second).String()
}

// grouped writes a count with commas between the thousands.
func grouped(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}
