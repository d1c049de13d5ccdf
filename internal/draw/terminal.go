package draw

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/solver"
)

// Past these, a frame takes in several moves.
const (
	maxStripFrames = 60
	maxStripTiles  = 12_000
	maxPlayFrames  = 150
)

const (
	defaultWidth  = 120
	defaultHeight = 100
	frameGap      = 3 // columns between frames that are side by side
	linesAround   = 5 // lines that are kept free for the legend, the caption and the prompt
)

// A Terminal draws in text. A board that is too large for it is scaled down.
type Terminal struct {
	Width, Height int  // in characters; 0 for 120 wide, and 100 high
	Color         bool // without it, the drawing is plain ASCII
}

// Strip writes the start and the position after each move, side by side. It
// fails, before it writes, if the puzzle is invalid or the path illegal.
func (t Terminal) Strip(w io.Writer, p solver.Puzzle, path string) error {
	t.Height = 0 // A strip can scroll, so the height of the terminal does not limit it.
	c, err := t.canvas(p, path)
	if err != nil {
		return err
	}
	mostFrames := min(max(maxStripTiles/len(c.terrain), 1), maxStripFrames)
	frames := c.frames(mostFrames)
	frameWidth := c.width()
	for _, f := range frames {
		frameWidth = max(frameWidth, output.Width(f.caption))
	}
	pitch := frameWidth + frameGap
	framesAcross := max((t.width()+frameGap)/pitch, 1)

	var out strings.Builder
	out.WriteString(c.legend())
	for row := range slices.Chunk(frames, framesAcross) {
		out.WriteString("\n")
		for _, line := range c.sideBySide(row, pitch) {
			out.WriteString(strings.TrimRight(line, " ") + "\n")
		}
	}
	_, err = io.WriteString(w, out.String())
	return err
}

// Board writes the start alone, with no caption. It fails, before it writes, if the puzzle is invalid.
func (t Terminal) Board(w io.Writer, p solver.Puzzle) error {
	t.Height = 0 // It can scroll, as a strip can.
	c, err := t.canvas(p, "")
	if err != nil {
		return err
	}
	var out strings.Builder
	out.WriteString(c.legend() + "\n")
	for _, line := range c.lines(0, 0) {
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	_, err = io.WriteString(w, out.String())
	return err
}

// sideBySide returns the lines of some frames that start pitch columns apart, with their captions as the first.
func (c *canvas) sideBySide(frames []frame, pitch int) []string {
	lines := make([]string, 1+c.rows)
	for _, f := range frames {
		lines[0] += f.caption + strings.Repeat(" ", pitch-output.Width(f.caption))
		for i, line := range f.lines {
			lines[1+i] += line + strings.Repeat(" ", pitch-c.width())
		}
	}
	return lines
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
		board := strings.Join(f.lines, "\n")
		if _, err := fmt.Fprintf(w, "%s%s\x1b[K\n%s\n", before, f.caption, board); err != nil {
			return err
		}
		before = fmt.Sprintf("\x1b[%dA", 1+c.rows) // This moves the cursor back up to the caption.
	}
	return nil
}

func (t Terminal) width() int { return cmp.Or(t.Width, defaultWidth) }

func (t Terminal) height() int { return cmp.Or(t.Height, defaultHeight) }

// canvas replays a path, and returns a canvas at the smallest scale at which the board fits.
func (t Terminal) canvas(p solver.Puzzle, path string) (*canvas, error) {
	r, err := newReplay(p, path)
	if err != nil {
		return nil, err
	}
	tilesAcross := max(t.width()/tileWidth, 1)
	tilesDown := max(t.height()-linesAround, 1)
	scale := max(divideUp(p.Cols, tilesAcross), divideUp(p.Rows, tilesDown))
	return newCanvas(r, scale, t.Color), nil
}
