package input

import (
	"math/bits"
	"slices"
	"unicode"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
)

// A kindSet has bit i set for alphabet.kinds[i].
type kindSet uint32

const anyKind = ^kindSet(0)

func (s kindSet) single() bool { return s != 0 && s&(s-1) == 0 }

// An alphabet is what each byte means to the kinds.
type alphabet struct {
	kinds   []*grid.Kind
	forced  *grid.Kind
	allowed kindSet      // the kinds that a puzzle may have
	maxSide int          // of any kind
	in      [256]kindSet // the kinds that have the symbol
	ground  [256]bool    // a floor or a wall, which words are not made of
	piece   [256]bool    // a symbol of which a board has a fixed number
	fold    [256]byte    // the symbol meant, in either letter case; 0 parts cells
}

func newAlphabet(forced *grid.Kind) *alphabet {
	a := &alphabet{kinds: solver.Kinds(), forced: forced, allowed: anyKind}
	if forced != nil {
		if !slices.Contains(a.kinds, forced) {
			a.kinds = append(a.kinds, forced)
		}
		a.allowed = a.setOf(forced)
	}
	for c := byte('!'); c <= '~'; c++ {
		a.fold[c] = c
	}
	for _, c := range []byte(",;|\"'[]{}") {
		a.fold[c] = 0
	}
	for i, kind := range a.kinds {
		a.maxSide = max(a.maxSide, kind.MaxSide)
		for _, symbol := range kind.Symbols {
			c := symbol.Char
			a.in[c] |= 1 << i
			a.ground[c] = a.ground[c] || symbol.Role == grid.Floor || symbol.Role == grid.Wall
			a.piece[c] = a.piece[c] || symbol.Count > 0
			a.fold[c] = c
			if other := byte(unicode.ToLower(rune(c))); a.in[other] == 0 {
				a.fold[other] = c
			}
		}
	}
	return a
}

func (a *alphabet) setOf(kind *grid.Kind) kindSet { return 1 << slices.Index(a.kinds, kind) }

// first returns a kind from a set that is not empty.
func (a *alphabet) first(set kindSet) *grid.Kind { return a.kinds[bits.TrailingZeros32(uint32(set))] }

// having returns the kinds that have all of the cells among their symbols.
func (a *alphabet) having(cells []byte) kindSet {
	set := anyKind
	for _, c := range cells {
		set &= a.in[c]
	}
	return set
}

// closest returns the kinds that have the most of the cells, and how many that is.
func (a *alphabet) closest(cells []byte) (best kindSet, most int) {
	for i := range a.kinds {
		n := 0
		for _, c := range cells {
			n += int(a.in[c] >> i & 1)
		}
		if n > most {
			best, most = 0, n
		}
		if n == most {
			best |= 1 << i
		}
	}
	return best, most
}

// recognise returns the kind of a board, or nil if the cells do not tell.
func (a *alphabet) recognise(cells []byte) *grid.Kind {
	if a.forced != nil || len(cells) == 0 {
		return a.forced
	}
	set := a.having(cells)
	if set == 0 {
		set, _ = a.closest(cells)
	}
	if set.single() {
		return a.first(set)
	}
	for i, kind := range a.kinds {
		miscounted := func(s grid.Symbol) bool {
			return s.Count > 0 && grid.Board{Cells: cells}.Count(s.Char) != s.Count
		}
		if set>>i&1 == 1 && piecesOf(kind) > 0 && !slices.ContainsFunc(kind.Symbols, miscounted) {
			return kind
		}
	}
	return nil
}

// count returns how many of the cells a table holds true for.
func count(cells []byte, table *[256]bool) (n int) {
	for _, c := range cells {
		if table[c] {
			n++
		}
	}
	return n
}

// piecesOf returns how many cells of a valid board are pieces.
func piecesOf(kind *grid.Kind) (n int) {
	for _, symbol := range kind.Symbols {
		n += symbol.Count
	}
	return n
}
