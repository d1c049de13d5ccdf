package draw

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzleq/puzzleq/solver/grid"
)

// A canvas draws positions as tiles of two characters, each for a square of cells.
type canvas struct {
	*replay
	scale      int // cells along a tile's side
	rows, cols int // of tiles
	color      bool
	terrain    []string
}

// A frame is a position, with the trails of the moves since the frame before.
type frame struct {
	caption string
	lines   []string
}

func newCanvas(r *replay, scale int, color bool) *canvas {
	c := &canvas{replay: r, scale: scale, rows: divideUp(r.Rows, scale), cols: divideUp(r.Cols, scale), color: color}
	c.terrain = slices.Repeat([]string{c.tile(grid.Symbol{})}, c.rows*c.cols)
	for _, symbol := range r.Kind.Symbols {
		if symbol.Role == grid.Floor || symbol.Role == grid.Mover {
			continue
		}
		tile := c.tile(symbol)
		for at := range c.terrain {
			if share := r.share(symbol.Role, at/c.cols, at%c.cols, scale); share >= 0.5 || share > 0 && symbol.Role == grid.Target {
				c.terrain[at] = tile
			}
		}
	}
	return c
}

// tile draws every kind's floors and walls alike, and the rest by their letters.
func (c *canvas) tile(symbol grid.Symbol) string {
	switch {
	case symbol.Role == grid.Floor && c.color:
		return "\x1b[2m· \x1b[0m"
	case symbol.Role == grid.Floor:
		return ". "
	case symbol.Role == grid.Wall && c.color:
		return "\x1b[48;5;60m  \x1b[0m"
	case symbol.Role == grid.Wall:
		return "# "
	case symbol.Role == grid.Mover:
		return c.paint(symbol.Char, "1;38;5;16;48", symbol.Color)
	}
	return c.paint(symbol.Char, "1;38", symbol.Color)
}

// paint ends a style with the nearest to #rrggbb of the 216 colours that nearly
// every terminal has.
func (c *canvas) paint(char byte, style, color string) string {
	if !c.color {
		return string(char) + " "
	}
	rgb, _ := strconv.ParseUint(strings.TrimPrefix(color, "#"), 16, 24) // black if it has none
	level := func(shift int) int { return max(int(rgb>>shift&0xff)-35, 0) / 40 }
	return fmt.Sprintf("\x1b[%s;5;%dm%c \x1b[0m", style, 16+36*level(16)+6*level(8)+level(0), char)
}

func (c *canvas) legend() string {
	if c.scale == 1 {
		return ""
	}
	return fmt.Sprintf("Scaled down: each tile is %d x %[1]d cells, and a wall if half of them are.\n", c.scale)
}

// frames returns the start, and at most that many positions after it.
func (c *canvas) frames(most int) []frame {
	frames := []frame{{"start", c.lines(0, 0)}}
	for from, stride := 0, divideUp(len(c.path), most); from < len(c.path); from += stride {
		to := min(from+stride, len(c.path))
		caption := fmt.Sprintf("%d. %s", to, c.path[from:to])
		if to-from > 1 {
			caption = fmt.Sprintf("%d-%d. %s", from+1, to, c.path[from:to])
		}
		if len(caption) > max(2*c.cols, 12) {
			caption = fmt.Sprintf("%d-%d.", from+1, to)
		}
		frames = append(frames, frame{caption, c.lines(from, to)})
	}
	return frames
}

// lines draws the position after to moves, with the trails since from.
func (c *canvas) lines(from, to int) []string {
	tiles := slices.Clone(c.terrain)
	put := func(row, col int, tile string) { tiles[row/c.scale*c.cols+col/c.scale] = tile }
	for i := range c.tracks {
		c.trail(&c.tracks[i], from, to, put)
	}
	// The first piece is the one to watch, so it goes on top.
	for _, t := range slices.Backward(c.tracks) {
		tile := c.tile(t.Symbol)
		for cell := range t.Height * t.Width {
			put(int(t.spots[to].row)+cell/t.Width, int(t.spots[to].col)+cell%t.Width, tile)
		}
	}
	var lines []string
	for row := range slices.Chunk(tiles, c.cols) {
		lines = append(lines, strings.Join(row, ""))
	}
	return lines
}

// trail puts an arrow on each cell that a piece's corner leaves.
func (c *canvas) trail(t *track, from, to int, put func(row, col int, tile string)) {
	var arrows [4]string
	for dir := range arrows {
		arrows[dir] = c.paint("^>v<"[dir], "38", t.Color)
	}
	for move := from; move < to; move++ {
		dir, end := c.direction(move), t.spots[move+1]
		down, right := dir.Delta()
		row, col := int(t.spots[move].row), int(t.spots[move].col)
		for ; c.Contains(row, col) && (row != int(end.row) || col != int(end.col)); row, col = row+down, col+right {
			put(row, col, arrows[dir])
		}
	}
}
