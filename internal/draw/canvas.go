package draw

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/solver/grid"
)

const (
	tileWidth       = 2  // columns of the terminal
	minCaptionWidth = 12 // a caption may be this wide even above a narrower board
)

// The styles, as the parameters of an escape code that a colour's number completes.
const (
	inColor      = "38;5"
	boldInColor  = "1;38;5"
	blackOnColor = "1;38;5;16;48;5"
)

// A canvas draws positions as tiles of two characters, each for a square of cells.
type canvas struct {
	*replay
	scale      int // cells along a tile's side
	rows, cols int // of tiles
	color      bool
	terrain    []string // the tiles without the pieces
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
			if c.shows(symbol, at/c.cols, at%c.cols) {
				c.terrain[at] = tile
			}
		}
	}
	return c
}

// shows reports whether a tile shows a symbol. It takes one cell for a target, and half of the cells for any other.
func (c *canvas) shows(symbol grid.Symbol, row, col int) bool {
	share := c.share(func(ground *grid.Symbol) bool { return ground.Char == symbol.Char }, row, col, c.scale)
	if symbol.Role == grid.Target {
		return share > 0
	}
	return share >= 0.5
}

// tile draws every kind's floors and walls alike, and the rest by their letters.
func (c *canvas) tile(symbol grid.Symbol) string {
	dotIsTaken := c.ground['.'].Role != grid.Floor
	switch {
	case symbol.Role == grid.Floor && dotIsTaken:
		return "  "
	case symbol.Role == grid.Floor && c.color:
		return "\x1b[2m· \x1b[0m"
	case symbol.Role == grid.Floor:
		return ". "
	case symbol.Role == grid.Wall && c.color:
		return "\x1b[48;5;60m  \x1b[0m"
	case symbol.Role == grid.Wall:
		return "# "
	case symbol.Role == grid.Mover:
		return c.paint(symbol.Char, blackOnColor, colorOf(symbol))
	}
	return c.paint(symbol.Char, boldInColor, colorOf(symbol))
}

// paint returns a tile that holds a character, in a style and a colour given as #rrggbb.
func (c *canvas) paint(char byte, style, color string) string {
	if !c.color {
		return string(char) + " "
	}
	return fmt.Sprintf("\x1b[%s;%dm%c \x1b[0m", style, terminalColor(color), char)
}

// terminalColor returns the number of the nearest to #rrggbb of the 216 colours that
// nearly every terminal has. They are numbered from 16, with six levels of each primary.
func terminalColor(color string) int {
	rgb, _ := strconv.ParseUint(strings.TrimPrefix(color, "#"), 16, 24) // No colour is drawn as black.
	level := func(shift int) int { return max(int(rgb>>shift&0xff)-35, 0) / 40 }
	red, green, blue := level(16), level(8), level(0)
	return 16 + 36*red + 6*green + blue
}

func (c *canvas) legend() string {
	if c.scale == 1 {
		return ""
	}
	return fmt.Sprintf("Scaled down: each tile is %d x %[1]d cells, and a wall if half of them are.\n", c.scale)
}

// width returns how many columns of the terminal the board takes.
func (c *canvas) width() int { return tileWidth * c.cols }

// frames returns the start, and at most that many positions after it.
func (c *canvas) frames(most int) []frame {
	frames := []frame{{caption: "start", lines: c.lines(0, 0)}}
	movesPerFrame := divideUp(c.moves, most)
	for from := 0; from < c.moves; from += movesPerFrame {
		to := min(from+movesPerFrame, c.moves)
		frames = append(frames, frame{caption: c.caption(from, to), lines: c.lines(from, to)})
	}
	return frames
}

// caption numbers the moves between two positions, and spells them if there is room.
func (c *canvas) caption(from, to int) string {
	span := fmt.Sprintf("%d-%d.", from+1, to)
	caption := span + " " + c.spell(from, to)
	if to-from == 1 {
		caption = fmt.Sprintf("%d. %s", to, c.spell(from, to))
	}
	if output.Width(caption) > max(c.width(), minCaptionWidth) {
		return span
	}
	return caption
}

// lines draws the position after to moves, with the trails since from.
func (c *canvas) lines(from, to int) []string {
	tiles := slices.Clone(c.terrain)
	put := func(row, col int, tile string) { tiles[row/c.scale*c.cols+col/c.scale] = tile }
	for i := range c.tracks {
		if c.hasTrail(i) {
			c.trail(&c.tracks[i], from, to, put)
		}
	}
	// The first piece is the one to watch, so it goes on top.
	for _, t := range slices.Backward(c.tracks) {
		if t.spots[to] == absent {
			continue
		}
		top, left := int(t.spots[to].row), int(t.spots[to].col)
		tile := c.tile(c.withGround(t.Symbol, top, left))
		for row := range t.Height {
			for col := range t.Width {
				put(top+row, left+col, tile)
			}
		}
	}
	var lines []string
	for row := range slices.Chunk(tiles, c.cols) {
		lines = append(lines, strings.Join(row, ""))
	}
	return lines
}

// withGround returns the symbol for a mover on the ground of some cell, if the kind has one, and otherwise the mover.
func (c *canvas) withGround(mover grid.Symbol, row, col int) grid.Symbol {
	parts := string([]byte{c.ground[c.At(row, col)].Char, mover.Char})
	for _, symbol := range c.Kind.Symbols {
		if symbol.Parts == parts {
			return symbol
		}
	}
	return mover
}

// trail puts an arrow on each cell that a piece's corner leaves. It stops at the edge if the piece wraps around.
func (c *canvas) trail(t *track, from, to int, put func(row, col int, tile string)) {
	var arrows [4]string
	for dir := range arrows {
		arrows[dir] = c.paint("^>v<"[dir], inColor, colorOf(t.Symbol))
	}
	for move := from; move < to; move++ {
		dir, ok := c.direction(t, move)
		if !ok {
			continue
		}
		down, right := dir.Delta()
		at, end := t.spots[move], t.spots[move+1]
		for at != end && c.Contains(int(at.row), int(at.col)) {
			if c.role(int(at.row), int(at.col)) != grid.Target {
				put(int(at.row), int(at.col), arrows[dir])
			}
			at.row += int16(down)
			at.col += int16(right)
		}
	}
}
