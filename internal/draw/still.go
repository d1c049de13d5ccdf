package draw

import (
	"io"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
)

// A still is light, which saves ink and leaves room for a pencil.
const (
	paperColor     = "#fff"
	paperLineColor = "#d3d7e3"
	paperWallColor = "#79829f"
	paperHoleColor = "#dfe3ec"
)

// Still writes a puzzle's start as an SVG for paper, with no motion and no caption.
// Like an animation, it has no script, style, ID or link.
//
// Still fails, before it writes, if the puzzle is invalid.
func Still(w io.Writer, p solver.Puzzle) error {
	r, err := newReplay(p, "")
	if err != nil {
		return err
	}
	s := svg{
		replay:      r,
		detail:      fullDetail,
		cell:        fullDetail.cellSize(p),
		wallColor:   paperWallColor,
		holeColor:   paperHoleColor,
		labelsBalls: hasUnlikeBalls(r.tracks), // A printer may have no colours to tell them apart by.
	}
	s.still()
	_, err = w.Write(s.out.Bytes())
	return err
}

func hasUnlikeBalls(tracks []track) bool {
	chars := map[byte]bool{}
	for _, t := range tracks {
		if t.Role == grid.Mover && t.Figure == grid.Ball {
			chars[t.Char] = true
		}
	}
	return len(chars) > 1
}

func (s *svg) still() {
	s.openStill()
	outline := 1.5 * s.pixel()
	s.printf(`<rect width="%d" height="%d" rx="%.3g" fill="%s" stroke="%s" stroke-width="%.3g"/>`+"\n",
		s.Cols*unit, s.Rows*unit, s.cornerRadius(), paperColor, paperWallColor, outline)
	if s.isDetailed() {
		s.cellLines()
	}
	s.board()
	s.printf("</svg>")
}

// openStill starts a picture that holds only the board, and has the board's coordinates.
func (s *svg) openStill() {
	padding := 5 * s.pixel() // A piece at its least size may reach over the edge of a large board.
	width, height := float64(s.Cols*unit)+2*padding, float64(s.Rows*unit)+2*padding
	s.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%.6g" height="%.6g"`, width/s.pixel(), height/s.pixel())
	s.printf(` viewBox="%.6g %.6[1]g %.6g %.6g"`, -padding, width, height)
	s.printf(` role="img" aria-label="%s" stroke-linejoin="round">`+"\n", s.title())
}

// cornerRadius is that of the floor of a still.
func (s *svg) cornerRadius() float64 { return min(2, unit/s.pixel()) }

// cellLines draws the lines between the cells, by which a reader can count them.
func (s *svg) cellLines() {
	s.printf(`<path stroke="%s" stroke-width="%.3g" d="`, paperLineColor, s.pixel())
	for row := 1; row < s.Rows; row++ {
		s.printf("M0 %dh%d", row*unit, s.Cols*unit)
	}
	for col := 1; col < s.Cols; col++ {
		s.printf("M%d 0v%d", col*unit, s.Rows*unit)
	}
	s.printf("\"/>\n")
}
