package judge

import (
	"encoding/binary"
	"math/bits"

	"github.com/puzzleq/puzzleq/internal/input/scan"
	"github.com/puzzleq/puzzleq/solver/grid"
)

// A Board is the rows of a board that have been read so far.
type Board struct {
	Rows, Cols int
	Cells      []byte
	Kinds      KindSet // those that have every cell so far
}

// RowKinds returns the kinds of the next line if it has arrived and is a row of that many cells side by side.
// Otherwise it returns none. It consumes nothing.
func (a *Alphabet) RowKinds(s *scan.Scanner, cols int) KindSet {
	text := s.Buffered()
	if cols <= 0 || cols >= len(text) || text[cols] != '\n' {
		return 0
	}
	return a.Having(text[:cols])
}

// ReadRows adds the rows that come next, until the board has wantRows. b.Cells must have the capacity for them.
func (a *Alphabet) ReadRows(s *scan.Scanner, b *Board, wantRows int) {
	a.readUnspacedRows(s, b, wantRows)
	if b.Rows < wantRows && b.Kinds.Single() {
		a.readSpacedRows(s, b, wantRows)
	}
}

func (a *Alphabet) readUnspacedRows(s *scan.Scanner, b *Board, wantRows int) {
	// The loop is hot, so it works on local copies.
	text, in := s.Buffered(), &a.In
	rows, cols, cells, kinds := b.Rows, b.Cols, b.Cells, b.Kinds
	for ; rows < wantRows && len(text) > cols && text[cols] == '\n'; rows++ {
		row := cells[len(cells) : len(cells)+cols]
		left := kinds
		for i, c := range text[:len(row)] {
			row[i] = c
			left &= in[c]
		}
		if left == 0 {
			break
		}
		text = text[cols+1:]
		cells = cells[:len(cells)+cols]
		kinds = left
	}
	added := rows - b.Rows
	s.AdvanceLines(added*(cols+1), added)
	b.Rows, b.Cells, b.Kinds = rows, cells, kinds
}

func (a *Alphabet) readSpacedRows(s *scan.Scanner, b *Board, wantRows int) {
	base, free, ok := symbolBits(a.First(b.Kinds))
	if !ok {
		return
	}
	for ; b.Rows < wantRows; b.Rows++ {
		if len(s.Buffered()) <= 2*b.Cols {
			s.PeekLine(0) // It waits for the line and no more, since a short line may be the puzzle's last.
		}
		end := len(b.Cells) + b.Cols
		n := compact(b.Cells[len(b.Cells):end], s.Buffered(), base, free)
		if n == 0 {
			return
		}
		s.AdvanceLines(n, 1)
		b.Cells = b.Cells[:end]
	}
}

// symbolBits reports whether a kind's symbols are exactly the bytes that equal
// base outside the free bits, as '0' and '1' are. One mask then checks many.
func symbolBits(kind *grid.Kind) (base, free byte, ok bool) {
	base = kind.Symbols[0].Char
	for _, symbol := range kind.Symbols {
		free |= base ^ symbol.Char
	}
	return base, free, len(kind.Symbols) == 1<<bits.OnesCount8(free)
}

// compact fills row from a line of single-spaced symbols, which may end in a
// space. It returns the line's length with its end, or 0 if it is no such line.
func compact(row, text []byte, base, free byte) int {
	n := 2 * len(row)
	if len(text) > n && text[n-1] == ' ' {
		n++
	}
	if len(text) < n || text[n-1] != '\n' {
		return 0
	}
	// Each 16-bit lane holds a cell and the space after it. diff collects the bits that differ from want.
	const lanes = 0x0001_0001_0001_0001
	want := (uint64(base) | ' '<<8) * lanes
	var diff uint64
	i := 0
	for ; i+16 < len(row); i += 16 {
		from := (*[32]byte)(text[2*i : 2*i+32])
		to := (*[16]byte)(row[i : i+16])
		le := binary.LittleEndian
		a, b, c, d := le.Uint64(from[:]), le.Uint64(from[8:]), le.Uint64(from[16:]), le.Uint64(from[24:])
		diff |= (a ^ want) | (b ^ want) | (c ^ want) | (d ^ want)
		le.PutUint32(to[:], evenBytes(a))
		le.PutUint32(to[4:], evenBytes(b))
		le.PutUint32(to[8:], evenBytes(c))
		le.PutUint32(to[12:], evenBytes(d))
	}
	for ; i < len(row); i++ {
		row[i] = text[2*i]
		diff |= uint64(row[i] ^ base)
		if i+1 < len(row) && text[2*i+1] != ' ' {
			return 0
		}
	}
	if diff&^(uint64(free)*lanes) != 0 {
		return 0
	}
	return n
}

// evenBytes packs bytes 0, 2, 4 and 6 of x. Each product lays a copy of x
// beside itself, so that every other byte, then every other pair, closes up.
func evenBytes(x uint64) uint32 {
	x = (x & 0x00FF_00FF_00FF_00FF) * (1 + 1<<8) & 0x00FF_FF00_00FF_FF00
	return uint32(x * (1<<8 + 1<<24) >> 32)
}
