package draw

import (
	"iter"
	"slices"
)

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

// motion returns the fewest keys that trace a track, or an even sample of them if they are over maxKeys.
// They are counted first, so that only the sample is held.
func (s *svg) motion(t *track) motion {
	count := 0
	for range s.keys(t) {
		count++
	}
	var m motion
	index := 0
	for k := range s.keys(t) {
		if count <= maxKeys || index == len(m)*(count-1)/(maxKeys-1) {
			m = append(m, k)
		}
		index++
	}
	return m
}

// keys yields the fewest keys that trace a track.
func (s *svg) keys(t *track) iter.Seq[key] {
	keyAt := func(moves int) key {
		at := t.spots[moves]
		return key{moves: float64(moves), x: int(at.col) * unit, y: int(at.row) * unit}
	}
	return func(yield func(key) bool) {
		m := motion{keyAt(0)} // the keys that are yet to be yielded
		for move := range s.moves {
			from, to := keyAt(move), keyAt(move+1)
			if s.wraps(t, move) {
				// The piece goes half a cell out by one edge, and jumps to half a cell outside the other.
				dir, _ := s.direction(t, move)
				down, right := dir.Delta()
				dx, dy := right*unit/2, down*unit/2
				halfway := from.moves + 0.5
				leaves := key{moves: halfway, x: from.x + dx, y: from.y + dy}
				enters := key{moves: halfway, x: to.x - dx, y: to.y - dy}
				m = append(m, leaves, enters)
			}
			if t.jumps(move) {
				halfway := from.moves + 0.5
				m = append(m, key{moves: halfway, x: from.x, y: from.y}, key{moves: halfway, x: to.x, y: to.y})
			}
			last := len(m) - 1
			if last > 0 && steady(m[last-1], m[last], to) {
				m = m[:last]
			}
			m = append(m, to)

			// The next move looks at the last two keys only.
			for len(m) > 2 {
				if !yield(m[0]) {
					return
				}
				m = slices.Delete(m, 0, 1)
			}
		}
		slices.Values(m)(yield)
	}
}

// steady reports whether a piece keeps its speed and direction through b.
func steady(a, b, c key) bool {
	before, after := b.moves-a.moves, c.moves-b.moves
	steadyX := float64(b.x-a.x)*after == float64(c.x-b.x)*before
	steadyY := float64(b.y-a.y)*after == float64(c.y-b.y)*before
	return steadyX && steadyY
}

// animate makes the enclosing element follow a motion.
func (s *svg) animate(m motion) {
	if s.moves == 0 {
		return
	}
	s.printf(`<animateTransform attributeName="transform" type="translate"`)
	s.printf(` dur="%.8gs" repeatCount="indefinite" values="`, s.duration())
	for _, k := range m {
		s.printf("%d %d;", k.x, k.y)
	}
	// Three more keys rest at the end, jump to the start, and wait there.
	start, end := m[0], m[len(m)-1]
	s.printf(`%d %d;%d %d;%[3]d %[4]d" keyTimes="`, end.x, end.y, start.x, start.y)
	s.keyTimes(m)
	s.printf(`"/>`)
}

// keyTimes writes the time of each key, twice that of the jump to the start, and that of the end.
func (s *svg) keyTimes(m motion) {
	for _, k := range m {
		s.printf("%.8f;", s.fraction(k.moves))
	}
	s.printf("%.8f;%.8[1]f;1", s.rewind())
}

// duration is the length of the animation, in seconds.
func (s *svg) duration() float64 { return float64(s.moves)*s.step + restSeconds + readySeconds }

// fraction is how far through the animation that many moves have been made.
func (s *svg) fraction(moves float64) float64 { return moves * s.step / s.duration() }

// rewind is how far through the animation the pieces go back to the start.
func (s *svg) rewind() float64 { return 1 - readySeconds/s.duration() }
