// Package judge is the strict reader of judge text: size lines and rows exactly as a judge writes them. It is fast
// and guesses nothing. It leaves any other line unread, for the tolerant layer in package input.
package judge

import (
	"math/bits"
	"slices"

	"github.com/puzzleq/puzzleq/solver/grid"
)

// A KindSet has bit i set for Alphabet.Kinds[i].
type KindSet uint32

// AnyKind is the set of all kinds.
const AnyKind = ^KindSet(0)

// Single reports whether the set has exactly one kind.
func (s KindSet) Single() bool { return s != 0 && s&(s-1) == 0 }

// An Alphabet says which of a few kinds have each byte among their symbols.
type Alphabet struct {
	Kinds []*grid.Kind
	In    [256]KindSet
}

// NewAlphabet returns the alphabet of up to 32 kinds.
func NewAlphabet(kinds []*grid.Kind) Alphabet {
	a := Alphabet{Kinds: kinds}
	for i, kind := range kinds {
		for _, symbol := range kind.Symbols {
			a.In[symbol.Char] |= 1 << i
		}
	}
	return a
}

// SetOf returns the set of that one kind, which is empty if the alphabet lacks the kind.
func (a *Alphabet) SetOf(kind *grid.Kind) KindSet {
	i := slices.Index(a.Kinds, kind)
	if i < 0 {
		return 0
	}
	return 1 << i
}

// First returns the first kind of a set that is not empty.
func (a *Alphabet) First(set KindSet) *grid.Kind {
	return a.Kinds[bits.TrailingZeros32(uint32(set))]
}

// Having returns the kinds that have all of the cells among their symbols.
func (a *Alphabet) Having(cells []byte) KindSet {
	set := AnyKind
	for _, c := range cells {
		set &= a.In[c]
	}
	return set
}

// Size reads the line "ROWS COLS". It declines two single digits, which could also be a row.
func Size(line []byte) (rows, cols int, ok bool) {
	if len(line) < len("10 9") || len(line) > len("1000 1000") {
		return 0, 0, false
	}
	number := 0
	for _, c := range line {
		switch {
		case c == ' ' && rows == 0 && number > 0:
			rows = number
			number = 0
		case c-'0' > 9:
			return 0, 0, false
		case c == '0' && number == 0:
			return 0, 0, false
		default:
			number = number*10 + int(c-'0')
		}
	}
	return rows, number, rows > 0 && number > 0
}
