package input

import (
	"fmt"
	"slices"
	"unicode"

	"github.com/puzzleq/puzzleq/internal/input/judge"
	"github.com/puzzleq/puzzleq/solver/grid"
)

// separators may stand between cells or around a row, as any space may.
const separators = ",;|\"'[]{}"

// An alphabet is what each byte means in judge text, however it was saved.
type alphabet struct {
	judge.Alphabet
	maxSide int       // of any of the kinds
	ground  [256]bool // a floor or a wall, which words are not made of
	piece   [256]bool // a symbol of which a board has a fixed number
	fold    [256]byte // the cell meant, in either letter case, or 0 for a separator
}

func newAlphabet(kinds []*grid.Kind) *alphabet {
	a := &alphabet{Alphabet: judge.NewAlphabet(kinds)}
	for c := byte('!'); c <= '~'; c++ {
		a.fold[c] = c
	}
	for _, c := range []byte(separators) {
		a.fold[c] = 0
	}
	for _, kind := range kinds {
		a.maxSide = max(a.maxSide, kind.MaxSide)
		for _, symbol := range kind.Symbols {
			a.addSymbol(symbol)
		}
	}
	return a
}

func (a *alphabet) addSymbol(symbol grid.Symbol) {
	c := symbol.Char
	if symbol.Role == grid.Floor || symbol.Role == grid.Wall {
		a.ground[c] = true
	}
	if symbol.Count > 0 {
		a.piece[c] = true
	}
	a.fold[c] = c
	lower := byte(unicode.ToLower(rune(c)))
	if a.In[lower] == 0 {
		a.fold[lower] = c
	}
}

// closest returns the kinds that have the most of the cells, and how many that is.
func (a *alphabet) closest(cells []byte) (best judge.KindSet, most int) {
	for i := range a.Kinds {
		n := 0
		for _, c := range cells {
			n += int(a.In[c] >> i & 1)
		}
		if n > most {
			best = 0
			most = n
		}
		if n == most {
			best |= 1 << i
		}
	}
	return best, most
}

// recognise returns the kind of a board, or nil if the cells do not tell.
func (a *alphabet) recognise(cells []byte) *grid.Kind {
	if len(cells) == 0 {
		return nil
	}
	set := a.Having(cells)
	if set == 0 {
		set, _ = a.closest(cells)
	}
	if set.Single() {
		return a.First(set)
	}
	for i, kind := range a.Kinds {
		if set>>i&1 == 1 && hasPiecesOf(kind, cells) {
			return kind
		}
	}
	return nil
}

// overLimit says why a size is too large for a kind, or for all of them if kind is nil. It returns "" for a size
// that is not.
func (a *alphabet) overLimit(kind *grid.Kind, rows, cols int) string {
	name, side := "size", a.maxSide
	if kind != nil {
		name, side = kind.Name, kind.MaxSide
	}
	if max(rows, cols) <= side {
		return ""
	}
	return fmt.Sprintf("the board is over the %s limit of %d x %[2]d", name, side)
}

func (a *alphabet) countGround(cells []byte) int { return count(cells, &a.ground) }
func (a *alphabet) countPieces(cells []byte) int { return count(cells, &a.piece) }

// count returns how many of the cells a table holds true for.
func count(cells []byte, table *[256]bool) int {
	n := 0
	for _, c := range cells {
		if table[c] {
			n++
		}
	}
	return n
}

// piecesOf returns how many cells of a valid board are pieces.
func piecesOf(kind *grid.Kind) int {
	n := 0
	for _, symbol := range kind.Symbols {
		n += symbol.Count
	}
	return n
}

// hasPiecesOf reports whether the kind has pieces, and the cells have the right number of each.
func hasPiecesOf(kind *grid.Kind, cells []byte) bool {
	board := grid.Board{Cells: cells}
	miscounted := func(s grid.Symbol) bool { return s.Count > 0 && board.Count(s.Char) != s.Count }
	return piecesOf(kind) > 0 && !slices.ContainsFunc(kind.Symbols, miscounted)
}
