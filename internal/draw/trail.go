package draw

import "math"

// maxStretches bounds the size of a trail. That of a piece which wraps around more often ends there.
const maxStretches = 500

// trailOffset sets two trails that share a line side by side.
func (s *svg) trailOffset(index int) float64 {
	if s.Kind.Rules != nil {
		return 0
	}
	return float64(2*index-1) * 0.6
}

// trail draws the line that the middle of a mover leaves behind, moved down and right by offset.
func (s *svg) trail(t *track, m motion, offset float64) {
	stretches := m.stretches()
	if len(stretches) == 0 {
		return
	}
	x := float64(t.Width*unit)/2 + offset
	y := float64(t.Height*unit)/2 + offset
	s.printf(`<g transform="translate(%.5g %.5g)" fill="none" stroke="%s"`, x, y, colorOf(t.Symbol))
	s.printf(` stroke-opacity=".55" stroke-width="%.3g">`+"\n", max(0.8, s.pixel()))
	for _, stretch := range stretches[:min(len(stretches), maxStretches)] {
		s.growingLine(stretch)
	}
	s.printf("</g>\n")
}

// growingLine draws a stretch as one dash, which slides in as the piece goes.
// Each stretch needs a path of its own, since dashes start anew after a jump.
func (s *svg) growingLine(stretch motion) {
	length := stretch.length()
	s.printf(`<path stroke-dasharray="%.8g %.8g" stroke-dashoffset="%.8[1]g" d="M`, length, 2*length)
	for _, k := range stretch {
		s.printf(" %d %d", k.x, k.y)
	}
	s.printf(`"><animate attributeName="stroke-dashoffset" dur="%.8gs" repeatCount="indefinite"`, s.duration())
	s.printf(` values="%.8g;%.8[1]g;`, length)
	ahead := length
	for i := 1; i < len(stretch); i++ {
		ahead -= distance(stretch[i-1], stretch[i])
		s.printf("%.8g;", max(ahead, 0))
	}
	// The line stays while the pieces rest, and goes when they jump to the start.
	s.printf(`0;%.8g;%.8[1]g" keyTimes="0;`, length)
	s.keyTimes(stretch)
	s.printf(`"/></path>` + "\n")
}

// stretches cuts a motion at its jumps, and leaves out the parts in which the piece stands still.
func (m motion) stretches() []motion {
	var stretches []motion
	start := 0
	for end := 1; end <= len(m); end++ {
		goesOn := end < len(m) && m[end].moves != m[end-1].moves
		if goesOn {
			continue
		}
		if stretch := m[start:end]; stretch.length() > 0 {
			stretches = append(stretches, stretch)
		}
		start = end
	}
	return stretches
}

// length returns how far a motion without jumps goes.
func (m motion) length() float64 {
	total := 0.0
	for i := 1; i < len(m); i++ {
		total += distance(m[i-1], m[i])
	}
	return total
}

func distance(a, b key) float64 { return math.Hypot(float64(b.x-a.x), float64(b.y-a.y)) }
