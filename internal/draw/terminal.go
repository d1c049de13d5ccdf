package draw

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/puzzleq/puzzleq/solver"
)

// Past these, a frame takes in several moves.
const (
	maxStripFrames = 60
	maxStripCells  = 12_000
	maxPlayFrames  = 150
)

// A Terminal draws in text. A board that is too large for it is scaled down.
type Terminal struct {
	Width, Height int  // in characters; 0 for 120 wide, and 100 high
	Color         bool // without it, the drawing is plain ASCII
}

// Strip writes the start and the position after each move, side by side. It
// fails, before it writes, if the puzzle is invalid or the path illegal.
func (t Terminal) Strip(w io.Writer, p solver.Puzzle, path string) error {
	t.Height = 0 // it can scroll
	c, err := t.canvas(p, path)
	if err != nil {
		return err
	}
	const gap = 3
	frames := c.frames(min(max(maxStripCells/len(c.terrain), 1), maxStripFrames))
	width := 2 * c.cols
	for _, f := range frames {
		width = max(width, len(f.caption))
	}
	var out strings.Builder
	out.WriteString(c.legend())
	for row := range slices.Chunk(frames, max((t.width()+gap)/(width+gap), 1)) {
		lines := make([]string, 1+c.rows)
		for _, f := range row {
			lines[0] += fmt.Sprintf("%-*s", width+gap, f.caption)
			for i, line := range f.lines {
				lines[1+i] += line + strings.Repeat(" ", width+gap-2*c.cols)
			}
		}
		for _, line := range lines {
			out.WriteString("\n" + strings.TrimRight(line, " "))
		}
		out.WriteString("\n")
	}
	_, err = io.WriteString(w, out.String())
	return err
}

// Play draws the positions one over the other, pausing between them. It moves
// the cursor, so w must be a terminal.
func (t Terminal) Play(ctx context.Context, w io.Writer, p solver.Puzzle, path string, pause time.Duration) error {
	c, err := t.canvas(p, path)
	if err != nil {
		return err
	}
	before := c.legend() + "\n"
	for i, f := range c.frames(maxPlayFrames) {
		if i > 0 {
			select {
			case <-time.After(pause):
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		if _, err := fmt.Fprintf(w, "%s%s\x1b[K\n%s\n", before, f.caption, strings.Join(f.lines, "\n")); err != nil {
			return err
		}
		before = fmt.Sprintf("\x1b[%dA", 1+c.rows)
	}
	return nil
}

func (t Terminal) width() int { return cmp.Or(t.Width, 120) }

func (t Terminal) canvas(p solver.Puzzle, path string) (*canvas, error) {
	r, err := newReplay(p, path)
	if err != nil {
		return nil, err
	}
	const otherLines = 5
	scale := max(divideUp(p.Cols, max(t.width()/2, 1)), divideUp(p.Rows, max(cmp.Or(t.Height, 100)-otherLines, 1)))
	return newCanvas(r, scale, t.Color), nil
}
