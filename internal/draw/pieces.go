package draw

import (
	"html"

	"github.com/puzzleq/puzzleq/solver/grid"
)

// pieces draws the targets and trails, and the movers above them.
func (s *svg) pieces() {
	motions := make([]motion, len(s.tracks))
	for i := range s.tracks {
		t := &s.tracks[i]
		if t.Role != grid.Mover {
			s.target(t)
			continue
		}
		motions[i] = s.motion(t)
		if s.hasTrail(i) {
			s.trail(t, motions[i], s.trailOffset(i))
		}
	}
	// The first mover is the one to watch, so it goes on top.
	for i := len(s.tracks) - 1; i >= 0; i-- {
		t := &s.tracks[i]
		if t.Role == grid.Mover {
			s.mover(t, motions[i])
		}
	}
}

func (s *svg) target(t *track) {
	s.printf(`<g transform="translate(%d %d)"`, t.Col*unit, t.Row*unit)
	s.printf(` fill="%s" fill-opacity=".2" stroke="%[1]s" stroke-width="%.3g">`, colorOf(t.Symbol), 2*s.pixel())
	s.block(t)
	s.printf("</g>\n")
}

// mover draws a piece as its figure. One that is not written in the cells has a size of its own, and so is a block.
func (s *svg) mover(t *track, m motion) {
	s.printf(`<g transform="translate(%d %d)" fill="%s">`, m[0].x, m[0].y, colorOf(t.Symbol))
	isCell := t.Height*t.Width == 1 && s.Kind.Rules != nil || s.At(t.Row, t.Col) == t.Char
	isBall := t.Figure == grid.Ball && isCell
	switch {
	case isBall && s.labelsBalls:
		s.labelledBall(t)
	case isBall:
		s.ball()
	case t.Figure == grid.LabelledBlock:
		s.block(t)
		s.label(t)
	default:
		s.block(t)
	}
	s.animate(m)
	s.printf("</g>\n")
}

func (s *svg) ball() {
	s.printf(`<circle cx="5" cy="5" r="%.3g"/>`, max(3.6, 4*s.pixel()))
	s.printf(`<circle cx="3.8" cy="3.7" r="1" fill="#fff" fill-opacity=".55"/>`)
}

func (s *svg) labelledBall(t *track) {
	s.printf(`<circle cx="5" cy="5" r="%.3g"/>`, max(4.4, 4*s.pixel()))
	s.printf(`<text x="5" y="7.4" font-family="%s" font-size="6.6" font-weight="bold"`, fontFamily)
	s.printf(` text-anchor="middle" fill="#fff">%s</text>`, html.EscapeString(string(t.Char)))
}

func (s *svg) block(t *track) {
	fullWidth, fullHeight := float64(t.Width*unit), float64(t.Height*unit)
	width := max(fullWidth-2, 9*s.pixel())
	height := max(fullHeight-2, 9*s.pixel())
	s.printf(`<rect x="%.5g" y="%.5g" width="%.5g" height="%.5g" rx="2"/>`,
		(fullWidth-width)/2, (fullHeight-height)/2, width, height)
}

func (s *svg) label(t *track) {
	const baseline = 1.6 // below the middle
	s.printf(`<text x="%d" y="%.5g" font-family="%s" font-size="4.5" font-weight="bold"`,
		t.Width*unit/2, float64(t.Height*unit)/2+baseline, fontFamily)
	s.printf(` text-anchor="middle" fill="%s">%s</text>`, darkColor, html.EscapeString(string(t.Char)))
}
