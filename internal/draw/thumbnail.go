package draw

import (
	"io"

	"github.com/puzzleq/puzzleq/solver"
)

var thumbnailDetail = detail{boardSize: 200, exactBytes: 20_000, blocks: 50}

// Thumbnail writes a puzzle's start as a small SVG in the colours of an animation, with no motion and no caption.
// Like an animation, it has no script, style, ID or link. The walls of a large board take some tens of kilobytes.
//
// Thumbnail fails, before it writes, if the puzzle is invalid.
func Thumbnail(w io.Writer, p solver.Puzzle) error {
	r, err := newReplay(p, "")
	if err != nil {
		return err
	}
	s := svg{
		replay:    r,
		detail:    thumbnailDetail,
		cell:      thumbnailDetail.cellSize(p),
		wallColor: wallColor,
		holeColor: darkColor,
	}
	s.openStill()
	s.printf(`<rect width="%d" height="%d" rx="%.3g" fill="%s"/>`+"\n",
		p.Cols*unit, p.Rows*unit, s.cornerRadius(), floorColor)
	s.board()
	s.printf("</svg>\n")
	_, err = w.Write(s.out.Bytes())
	return err
}
