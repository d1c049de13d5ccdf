package draw

import (
	"bytes"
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
)

// A cell is unit wide in the board's own coordinates. The rest are pixels.
const (
	unit          = 10
	maxCellSize   = 44
	maxBoardSize  = 600
	minWidth      = 200
	margin        = 14
	captionHeight = 34
	letterWidth   = 16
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
	s := svg{replay: r, cell: min(maxCellSize, maxBoardSize/float64(max(p.Rows, p.Cols)))}
	// Half a second a move, or less so that all of them take about 20 seconds.
	s.step = min(math.Ceil(20e4/float64(len(path))), 5e3) / 1e4
	s.document()
	_, err = w.Write(s.out.Bytes())
	return err
}

type svg struct {
	*replay
	cell float64 // its side, in pixels
	step float64 // seconds a move
	out  bytes.Buffer
}

func (s *svg) printf(format string, args ...any) { fmt.Fprintf(&s.out, format, args...) }

func (s *svg) document() {
	boardWidth, boardHeight := int(math.Ceil(s.cell*float64(s.Cols))), int(math.Ceil(s.cell*float64(s.Rows)))
	width, height := max(boardWidth+2*margin, minWidth), boardHeight+2*margin
	title := fmt.Sprintf("%s, %d x %d", html.EscapeString(s.Kind.Name), s.Rows, s.Cols)
	captioned := s.won || s.path != ""
	if captioned {
		title, height = title+", "+output.Moves(len(s.path)), height+captionHeight
	}
	s.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" data-moves="%d" data-step-seconds="%g">`+"\n",
		width, height, len(s.path), s.step)
	s.printf("<title>%s</title>\n", title)
	panel := fmt.Sprintf("M.5 14.5q0-14 14-14h%dq14 0 14 14v%dq0 14-14 14h-%[1]dq-14 0-14-14z", width-29, height-29)
	s.printf(`<path fill="%s" d="%s"/>`+"\n", floorColor, panel)
	left := (width - boardWidth) / 2
	s.printf(`<g transform="translate(%d %d) scale(%.6g)" stroke-linejoin="round">`+"\n", left, margin, s.cell/unit)
	s.terrain()
	s.pieces(unit / s.cell)
	s.printf("</g>\n")

	// A frame on top hides the pieces that leave by an edge. A clip path would need
	// an ID, and an inner svg would keep a clock of its own.
	s.printf(`<path fill="%s" fill-rule="evenodd" d="%sM%d %dh%dv%dh-%[5]dz"/>`+"\n", panelColor, panel, left, margin, boardWidth, boardHeight)
	s.printf(`<path fill="none" stroke="%s" stroke-opacity=".5" d="%s"/>`+"\n", wallColor, panel)
	if captioned {
		s.caption(width, height-margin-8)
	}
	s.printf("</svg>\n")
}

// pieces draws the targets and trails, and the movers above them. A pixel is
// that many units, by which small pieces on a large board stay visible.
func (s *svg) pieces(pixel float64) {
	motions := make([]motion, len(s.tracks))
	for i := range s.tracks {
		t := &s.tracks[i]
		if t.Role != grid.Mover {
			s.printf(`<g transform="translate(%d %d)" fill="%s" fill-opacity=".2" stroke="%[3]s" stroke-width="%.3g">`, t.Col*unit, t.Row*unit, t.Color, 2*pixel)
			s.block(t, pixel)
			s.printf("</g>\n")
		} else if motions[i] = s.follow(t); s.path != "" {
			aside := float64(2*i-1) * 0.6 // trails that share a line lie side by side
			s.printf(`<path transform="translate(%.5g %.5g)" fill="none" stroke="%s" stroke-opacity=".55" stroke-width="%.3g" stroke-linecap="round" d="%s"/>`+"\n",
				float64(t.Width*unit)/2+aside, float64(t.Height*unit)/2+aside, t.Color, max(0.8, pixel), motions[i].trail())
		}
	}
	// The first mover is the one to watch, so it goes on top.
	for i := len(s.tracks) - 1; i >= 0; i-- {
		if t := &s.tracks[i]; t.Role == grid.Mover {
			s.printf(`<g transform="translate(%d %d)" fill="%s">`, t.Col*unit, t.Row*unit, t.Color)
			s.mover(t, pixel)
			s.animate(motions[i])
			s.printf("</g>\n")
		}
	}
}

// mover draws a ball for a piece that is written in the cells, and a block for
// one that has a size of its own.
func (s *svg) mover(t *track, pixel float64) {
	if s.At(t.Row, t.Col) != t.Char {
		s.block(t, pixel)
		return
	}
	s.printf(`<circle cx="5" cy="5" r="%.3g"/><circle cx="3.8" cy="3.7" r="1" fill="#fff" fill-opacity=".55"/>`, max(3.6, 4*pixel))
}

func (s *svg) block(t *track, pixel float64) {
	width, height := max(float64(t.Width*unit-2), 9*pixel), max(float64(t.Height*unit-2), 9*pixel)
	s.printf(`<rect x="%.5g" y="%.5g" width="%.5g" height="%.5g" rx="2"/>`,
		(float64(t.Width*unit)-width)/2, (float64(t.Height*unit)-height)/2, width, height)
}

// caption writes the number of moves, and their letters if there is room, with
// a marker that passes under each as it is played.
func (s *svg) caption(width, baseline int) {
	const countWidth = 76
	s.printf(`<g font-family="ui-monospace,Menlo,Consolas,monospace" font-size="14" fill="%s">`, textColor)
	s.printf(`<text x="%d" y="%d" fill-opacity=".7">%s</text>`, margin+2, baseline, output.Moves(len(s.path)))
	if left := width - margin - len(s.path)*letterWidth; s.path != "" && left >= margin+countWidth {
		s.printf(`<rect x="%d" y="%d" width="0" height="3" rx="1.5" fill="%s">`, left, baseline+6, s.tracks[0].Color)
		s.printf(`<animate attributeName="width" values="0;%d;%[1]d;0;0" keyTimes="0;%.6g;%.6g;%.6[3]g;1" dur="%.6gs" repeatCount="indefinite"/></rect>`,
			len(s.path)*letterWidth, s.fraction(float64(len(s.path))), s.rewind(), s.duration())
		for i, letter := range s.path {
			s.printf(`<text x="%d" y="%d" text-anchor="middle">%c</text>`, left+i*letterWidth+letterWidth/2, baseline, letter)
		}
	}
	s.printf("</g>\n")
}
