package grid

// A Symmetry is a rotation or a reflection of a board. The flips come before the transposition.
type Symmetry struct {
	FlipRows  bool // the top row becomes the bottom one
	FlipCols  bool // the left column becomes the right one
	Transpose bool // rows become columns
}

// Symmetries returns all eight, starting with the one that changes nothing.
func Symmetries() []Symmetry {
	all := make([]Symmetry, 8)
	for i := range all {
		all[i] = Symmetry{FlipRows: i&1 != 0, FlipCols: i&2 != 0, Transpose: i&4 != 0}
	}
	return all
}

// AllMirrors is the Mirrors of a kind whose rules treat all directions alike, and that has no Params.
func AllMirrors(b Board) []Board {
	var mirrors []Board
	for _, symmetry := range Symmetries()[1:] {
		mirrors = append(mirrors, symmetry.Board(b))
	}
	return mirrors
}

// Board returns the image of a board's cells. It leaves the Params as they are.
func (s Symmetry) Board(b Board) Board {
	image := b.Clone()
	if s.Transpose {
		image.Rows, image.Cols = b.Cols, b.Rows
	}
	for at, cell := range b.Cells {
		to := s.Piece(b, Piece{Row: at / b.Cols, Col: at % b.Cols, Height: 1, Width: 1})
		image.Row(to.Row)[to.Col] = cell
	}
	return image
}

// Piece returns where a piece of a board is in that board's image.
func (s Symmetry) Piece(b Board, p Piece) Piece {
	if s.FlipRows {
		p.Row = b.Rows - p.Row - p.Height
	}
	if s.FlipCols {
		p.Col = b.Cols - p.Col - p.Width
	}
	if s.Transpose {
		p.Row, p.Col = p.Col, p.Row
		p.Height, p.Width = p.Width, p.Height
	}
	return p
}
