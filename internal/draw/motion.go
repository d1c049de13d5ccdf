package draw

import "fmt"

const (
	maxKeys = 10_000

	// After the last move the animation rests, then shows the start for a while.
	restSeconds  = 1.6
	readySeconds = 0.8
)

// A key is where a piece's corner is at some moment. Between keys it moves evenly.
type key struct {
	moves float64
	x, y  int
}

// A motion is keys in order. Two at the same moment make a jump.
type motion []key

// follow returns the fewest keys that trace a track.
func (s *svg) follow(t *track) motion {
	at := func(moves int) key {
		return key{float64(moves), int(t.spots[moves].col) * unit, int(t.spots[moves].row) * unit}
	}
	m := motion{at(0)}
	for move := range len(s.path) {
		from, to := at(move), at(move+1)
		if s.wraps(t, move) {
			down, right := s.direction(move).Delta()
			half, x, y := from.moves+0.5, right*unit/2, down*unit/2
			m = append(m, key{half, from.x + x, from.y + y}, key{half, to.x - x, to.y - y})
		}
		if last := len(m) - 1; last > 0 && steady(m[last-1], m[last], to) {
			m = m[:last]
		}
		m = append(m, to)
	}
	if len(m) <= maxKeys {
		return m
	}
	for i := range maxKeys {
		m[i] = m[i*(len(m)-1)/(maxKeys-1)]
	}
	return m[:maxKeys]
}

// steady reports whether a piece keeps its speed and direction through b.
func steady(a, b, c key) bool {
	before, after := b.moves-a.moves, c.moves-b.moves
	return float64(b.x-a.x)*after == float64(c.x-b.x)*before && float64(b.y-a.y)*after == float64(c.y-b.y)*before
}

// trail returns the motion as path data.
func (m motion) trail() []byte {
	var d []byte
	for i, k := range m {
		command := 'L'
		if i == 0 || k.moves == m[i-1].moves {
			command = 'M'
		}
		d = fmt.Appendf(d, "%c%d %d", command, k.x, k.y)
	}
	return d
}

// animate moves the enclosing element.
func (s *svg) animate(m motion) {
	if s.path == "" {
		return
	}
	s.printf(`<animateTransform attributeName="transform" type="translate" dur="%.8gs" repeatCount="indefinite" values="`, s.duration())
	for _, k := range m {
		s.printf("%d %d;", k.x, k.y)
	}
	s.printf(`%d %d;%d %d;%[3]d %[4]d" keyTimes="`, m[len(m)-1].x, m[len(m)-1].y, m[0].x, m[0].y)
	for _, k := range m {
		s.printf("%.8f;", s.fraction(k.moves))
	}
	s.printf(`%.8f;%.8[1]f;1"/>`, s.rewind())
}

func (s *svg) duration() float64 { return float64(len(s.path))*s.step + restSeconds + readySeconds }

// fraction is how far through the animation that many moves have been made.
func (s *svg) fraction(moves float64) float64 { return moves * s.step / s.duration() }

// rewind is how far through the animation the pieces go back to the start.
func (s *svg) rewind() float64 { return 1 - readySeconds/s.duration() }
