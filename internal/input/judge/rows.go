package input

import (
	"encoding/binary"
	"math/bits"

	"github.com/puzzleq/puzzleq/solver/grid"
)

// These are shortcuts for lines exactly as a judge writes them. They decide
// nothing: a line that they decline is read the general way, to the same effect.

// cleanSize reads "ROWS COLS", unless that could be a row of two digits.
func cleanSize(text []byte) (rows, cols int, ok bool) {
	if len(text) < len("10 9") || len(text) > len("1000 1000") {
		return 0, 0, false
	}
	for _, c := range text {
		switch {
		case c == ' ' && rows == 0 && cols > 0:
			rows, cols = cols, 0
		case isDigit(c) && (c != '0' || cols > 0):
			cols = cols*10 + int(c-'0')
		default:
			return 0, 0, false
		}
	}
	return rows, cols, rows > 0 && cols > 0
}

// cleanRowAhead returns the kinds of the next line if it is an unspaced row of
// that width, and otherwise none.
func (r *reader) cleanRowAhead(cols int) kindSet {
	if text := r.buf[r.pos:r.end]; cols > 0 && cols < len(text) && text[cols] == '\n' {
		return r.abc.having(text[:cols])
	}
	return 0
}

// cleanRows adds the clean rows that come next to a board of known size.
func (r *reader) cleanRows(b *board) {
	cols, in := b.cols, &r.abc.in
	text, cells, kinds, rows := r.buf[r.pos:r.end], b.cells, b.kinds, b.rows
	for ; rows < b.wantRows && len(text) > cols && text[cols] == '\n'; rows++ {
		row, left := cells[len(cells):len(cells)+cols], kinds
		for i, c := range text[:len(row)] {
			row[i] = c
			left &= in[c]
		}
		if left == 0 {
			break
		}
		text, cells, kinds = text[cols+1:], cells[:len(cells)+cols], left
	}
	r.pos = r.end - len(text)
	if rows < b.wantRows && kinds.single() {
		base, free, ok := symbolBits(r.abc.first(kinds))
		for ; ok && rows < b.wantRows; rows++ {
			text = r.window(2*cols + 1)
			n := compact(cells[len(cells):len(cells)+cols], text, base, free)
			if n == 0 {
				break
			}
			r.pos, cells = r.pos+n, cells[:len(cells)+cols]
		}
	}
	r.lineNo += rows - b.rows
	b.cells, b.kinds, b.rows = cells, kinds, rows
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
	const lanes = 0x0001_0001_0001_0001
	want := (uint64(base) | ' '<<8) * lanes
	var diff uint64
	i := 0
	for ; i+16 < len(row); i += 16 {
		from, to := (*[32]byte)(text[2*i:2*i+32]), (*[16]byte)(row[i:i+16])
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
