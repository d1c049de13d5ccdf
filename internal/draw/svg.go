package draw

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"io"
	"math"

	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
)

// The picture brings its own background, so it looks the same on any page.
const (
	panelColor = "#161b2c"
	floorColor = "#1f2640"
	wallColor  = "#566394"
	textColor  = "#dfe4f5"
	darkColor  = "#0a0d17"
	plainColor = "#a0a8c0" // of a symbol that has none
)

const fontFamily = "ui-monospace,Menlo,Consolas,monospace"

func colorOf(symbol grid.Symbol) string { return cmp.Or(symbol.Color, plainColor) }

// A cell is unit wide in the board's own coordinates. The rest are pixels.
const (
	unit          = 10
	maxCellSize   = 44
	minWidth      = 200
	margin        = 14
	captionHeight = 34
	letterWidth   = 9
	letterGap     = 7  // between two moves
	countWidth    = 76 // of the number of moves in the caption
)

// SVG writes a looping animation of a path, which may be empty. It has no script,
// style, ID or link, so any number can be inlined under a strict security policy.
//
// The root has data-moves and data-step-seconds, and k steps into the animation
// it shows the position after k moves. To stay under about a megabyte, it shades
// very busy boards by block, and cuts corners on paths of over 10,000 turns.
//
// SVG fails, before it writes, if the puzzle is invalid or the path illegal.
func SVG(w io.Writer, p solver.Puzzle, path string) error {
	r, err := newReplay(p, path)
	if err != nil {
		return err
	}
	s := svg{
		replay:    r,
		detail:    fullDetail,
		cell:      fullDetail.cellSize(p),
		step:      stepSeconds(r.moves),
		wallColor: wallColor,
		holeColor: darkColor,
	}
	s.document()
	_, err = w.Write(s.out.Bytes())
	return err
}

// A detail says how much a picture shows of a large board.
type detail struct {
	boardSize  float64 // the most pixels on a side
	exactBytes int     // of the path of one role's cells; past that they are shaded by block
	blocks     int     // on a side
}

var fullDetail = detail{boardSize: 600, exactBytes: 300_000, blocks: 150}

// cellSize returns the side of a cell, in pixels.
func (d detail) cellSize(p solver.Puzzle) float64 {
	return min(maxCellSize, d.boardSize/float64(max(p.Rows, p.Cols)))
}

// stepSeconds returns how long a move takes: half a second, or less so that all of them take about 20 seconds.
func stepSeconds(moves int) float64 {
	const (
		second   = 10_000 // A step is a whole number of these parts, so that it prints exactly.
		longest  = second / 2
		allMoves = 20 * second
	)
	return min(math.Ceil(allMoves/float64(moves)), longest) / second
}

// An svg is a picture that is being written.
type svg struct {
	*replay
	detail detail
	cell   float64 // its side, in pixels
	step   float64 // seconds a move
	out    bytes.Buffer

	wallColor, holeColor string
	labelsBalls          bool
}

func (s *svg) printf(format string, args ...any) { fmt.Fprintf(&s.out, format, args...) }

func (s *svg) document() {
	boardWidth := int(math.Ceil(s.cell * float64(s.Cols)))
	boardHeight := int(math.Ceil(s.cell * float64(s.Rows)))
	width := max(boardWidth+2*margin, minWidth)
	height := boardHeight + 2*margin
	title := s.title()
	captioned := s.won || s.moves > 0
	if captioned {
		title += ", " + output.Moves(s.moves)
		height += captionHeight
	}
	s.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d"`, width, height)
	s.printf(` role="img" data-moves="%d" data-step-seconds="%g">`+"\n", s.moves, s.step)
	s.printf("<title>%s</title>\n", title)

	panel := roundedPanel(width, height)
	s.printf(`<path fill="%s" d="%s"/>`+"\n", floorColor, panel)
	left := (width - boardWidth) / 2
	s.printf(`<g transform="translate(%d %d) scale(%.6g)" stroke-linejoin="round">`+"\n", left, margin, s.cell/unit)
	s.board()
	s.printf("</g>\n")

	// A frame on top hides the pieces that leave by an edge. A clip path would need
	// an ID, and an inner svg would keep a clock of its own.
	window := fmt.Sprintf("M%d %dh%dv%dh-%[3]dz", left, margin, boardWidth, boardHeight)
	s.printf(`<path fill="%s" fill-rule="evenodd" d="%s%s"/>`+"\n", panelColor, panel, window)
	s.printf(`<path fill="none" stroke="%s" stroke-opacity=".5" d="%s"/>`+"\n", wallColor, panel)
	if captioned {
		s.caption(width, height-margin-8)
	}
	s.printf("</svg>\n")
}

// board draws all that is on the floor.
func (s *svg) board() {
	s.terrain()
	s.pieces()
	s.coveredTargets()
}

// title names the kind and the size, escaped for markup.
func (s *svg) title() string {
	return fmt.Sprintf("%s, %d x %d", html.EscapeString(s.Kind.Name), s.Rows, s.Cols)
}

// roundedPanel returns the path data of the picture's outline, which runs half a pixel inside its edge.
func roundedPanel(width, height int) string {
	const corners = 2*14 + 1 // what two corners and two half pixels take of a side
	return fmt.Sprintf("M.5 14.5q0-14 14-14h%dq14 0 14 14v%dq0 14-14 14h-%[1]dq-14 0-14-14z",
		width-corners, height-corners)
}

// pixel returns the size of a pixel in the board's coordinates. Pieces
// and lines have a least size in pixels, so that they show on a large board.
func (s *svg) pixel() float64 { return unit / s.cell }

// caption writes the number of moves, and their names if there is room.
func (s *svg) caption(width, baseline int) {
	s.printf(`<g font-family="%s" font-size="14" fill="%s">`, fontFamily, textColor)
	s.printf(`<text x="%d" y="%d" fill-opacity=".7">%s</text>`, margin+2, baseline, output.Moves(s.moves))
	left := width - margin - s.moves*s.nameWidth()
	if s.moves > 0 && left >= margin+countWidth {
		s.names(left, baseline)
	}
	s.printf("</g>\n")
}

// nameWidth returns the room that the caption gives each move.
func (s *svg) nameWidth() int {
	longest := 1
	for _, word := range s.words {
		longest = max(longest, len(word))
	}
	return longest*letterWidth + letterGap
}

// names spells the path, above a bar that grows under each move as it is played.
func (s *svg) names(left, baseline int) {
	color := textColor
	if len(s.tracks) > 0 {
		color = colorOf(s.tracks[0].Symbol)
	}
	width := s.nameWidth()
	lastMove := s.fraction(float64(s.moves))
	s.printf(`<rect x="%d" y="%d" width="0" height="3" rx="1.5" fill="%s">`, left, baseline+6, color)
	s.printf(`<animate attributeName="width" values="0;%d;%[1]d;0;0"`, s.moves*width)
	s.printf(` keyTimes="0;%.6g;%.6g;%.6[2]g;1"`, lastMove, s.rewind())
	s.printf(` dur="%.6gs" repeatCount="indefinite"/></rect>`, s.duration())
	for i := range s.moves {
		middle := left + i*width + width/2
		s.printf(`<text x="%d" y="%d" text-anchor="middle">%s</text>`, middle, baseline, s.spell(i, i+1))
	}
}
