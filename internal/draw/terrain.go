package draw

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/puzzleq/puzzleq/solver/grid"
)

const (
	minDetailedCell = 9.3 // in pixels; smaller cells have no rounded corners or faces
	shades          = 12
	sparseShare     = 0.005 // cells as rare as this are drawn at least two pixels wide
)

// The figures, as path data that starts from the middle of a cell.
const (
	ghostFigure = "m-3.4 3.6v-3.8a3.4 3.4 0 0 1 6.8 0v3.8l-1.7-1.2-1.7 1.2-1.7-1.2z"
	eyesFigure  = "m-1.3-.8v.4m2.6 0v-.4"
	holeFigure  = "m-4.2 0a4.2 4.2 0 0 0 8.4 0a4.2 4.2 0 0 0-8.4 0z"
	dotFigure   = "m-1.7 0a1.7 1.7 0 0 0 3.4 0a1.7 1.7 0 0 0-3.4 0z"
)

func (s *svg) isDetailed() bool { return s.cell >= minDetailedCell }

// terrain draws the cells, which never change.
func (s *svg) terrain() {
	detailed := s.isDetailed()
	if detailed {
		s.roundedWalls()
	} else {
		s.area(grid.Wall, s.wallColor)
	}
	for _, symbol := range s.Kind.Symbols {
		switch {
		case symbol.Role == grid.Hazard && !detailed:
			s.area(grid.Hazard, colorOf(symbol))
		case symbol.Role == grid.Hazard:
			s.stamp(symbol, `fill="`+colorOf(symbol)+`"`, ghostFigure)
			s.stamp(symbol, `stroke="#fff" stroke-width="1.6" stroke-linecap="round"`, eyesFigure)
		case symbol.Role == grid.Target:
			s.stamp(symbol, `fill="`+s.holeColor+`" stroke="`+colorOf(symbol)+`" stroke-width=".9"`, holeFigure)
		}
	}
}

// coveredTargets marks the targets that movers may rest on, above the movers.
func (s *svg) coveredTargets() {
	for _, symbol := range s.Kind.Symbols {
		isCovered := func(other grid.Symbol) bool { return other.Parts != "" && other.Parts[0] == symbol.Char }
		if symbol.Role == grid.Target && slices.ContainsFunc(s.Kind.Symbols, isCovered) {
			s.stamp(symbol, `fill="`+colorOf(symbol)+`" stroke="`+darkColor+`" stroke-width=".6"`, dotFigure)
		}
	}
}

// stamp draws a figure from the middle of every cell that has a symbol as its ground.
func (s *svg) stamp(symbol grid.Symbol, attributes, figure string) {
	s.printf(`<path %s d="`, attributes)
	for at, cell := range s.Cells {
		if s.ground[cell].Char == symbol.Char {
			s.printf("M%d %d%s", at%s.Cols*unit+unit/2, at/s.Cols*unit+unit/2, figure)
		}
	}
	s.printf("\"/>\n")
}

// roundedWalls draws every run of wall, across and down, as a thin rectangle with
// a thick round outline. Only the outer corners of their union come out round.
func (s *svg) roundedWalls() {
	isWall := func(row, col int) bool { return s.role(row, col) == grid.Wall }
	box := func(row, col, height, width int) {
		s.printf("M%d %dh%dv%dh-%[3]dz", col*unit+2, row*unit+2, width*unit-4, height*unit-4)
	}
	s.printf(`<path fill="%s" stroke="%[1]s" stroke-width="4" d="`, s.wallColor)
	for row := range s.Rows {
		for col, length := range runs(s.Cols, func(col int) bool { return isWall(row, col) }) {
			box(row, col, 1, length)
		}
	}
	for col := range s.Cols {
		for row, length := range runs(s.Rows, func(row int) bool { return isWall(row, col) }) {
			if length > 1 {
				box(row, col, length, 1)
			}
		}
	}
	s.printf("\"/>\n")
}

// area fills the cells that have a role. If that takes too many bytes, it shades blocks of cells instead.
func (s *svg) area(role grid.Role, color string) {
	d := s.strokes(s.Rows, s.Cols, func(row, col int) bool { return s.role(row, col) == role })
	if len(d) > s.detail.exactBytes {
		s.shadeBlocks(role, color)
		return
	}
	attributes := ""
	if s.cell < 2 && s.isSparse(role) {
		attributes = fmt.Sprintf(` stroke-width="%.3g" stroke-linecap="square"`, 2/s.cell)
	}
	s.strokePath(1, color, attributes, d)
}

func (s *svg) isSparse(role grid.Role) bool {
	wholeBoard := max(s.Rows, s.Cols)
	return s.share(hasRole(role), 0, 0, wholeBoard) < sparseShare
}

// shadeBlocks shades each square block by the share of its cells that have a role.
func (s *svg) shadeBlocks(role grid.Role, color string) {
	side := divideUp(max(s.Rows, s.Cols), s.detail.blocks)
	rows, cols := divideUp(s.Rows, side), divideUp(s.Cols, side)
	levels := make([]int, rows*cols)
	for at := range levels {
		levels[at] = shadeOf(s.share(hasRole(role), at/cols, at%cols, side))
	}
	for level := 1; level <= shades; level++ {
		d := s.strokes(rows, cols, func(row, col int) bool { return levels[row*cols+col] == level })
		opacity := fmt.Sprintf(` stroke-opacity="%.2g"`, float64(level)/shades)
		s.strokePath(side, color, opacity, d)
	}
}

// shadeOf returns the nearest shade to a share, but 0 only for none, so that thin walls still show.
func shadeOf(share float64) int {
	if share == 0 {
		return 0
	}
	return max(1, int(math.Round(shades*share)))
}

// strokePath draws path data from strokes, whose squares have that many cells on a side.
func (s *svg) strokePath(side int, color, attributes string, d []byte) {
	s.printf(`<path transform="scale(%d) translate(0 .5)"`, side*unit)
	s.printf(` stroke="%s"%s d="%s"/>`+"\n", color, attributes, d)
}

// strokes returns path data with a line through each run of marked cells. It
// stops soon after the exactBytes of the picture's detail.
func (s *svg) strokes(rows, cols int, marked func(row, col int) bool) []byte {
	var d []byte
	for row := 0; row < rows && len(d) <= s.detail.exactBytes; row++ {
		d = fmt.Appendf(d, "M0 %d", row)
		end := 0
		for col, length := range runs(cols, func(col int) bool { return marked(row, col) }) {
			d = fmt.Appendf(d, "m%d 0h%d", col-end, length)
			end = col + length
		}
	}
	return d
}

// runs yields the start and length of each stretch of marked indexes.
func runs(count int, marked func(int) bool) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for end := 0; end < count; end++ {
			start := end
			for end < count && marked(end) {
				end++
			}
			if end == start {
				continue
			}
			if !yield(start, end-start) {
				return
			}
		}
	}
}
