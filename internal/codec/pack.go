package codec

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/klauspost/compress/huff0"
)

// Boards have few symbols and few repeats, so Huffman coding alone packs them as
// tightly as zstd does, in a fraction of the time.
//
//	packed = version byte, block..., CRC-32 of all that
//	block  = plain length, coded length, coded bytes
//
// A block that does not shrink is kept plain, and a run of one byte is kept as that byte.
const blockSize = 128 << 10

// maxPlainBytes is far above any real chunk. It keeps damaged lengths from exhausting memory.
const maxPlainBytes = 512 << 20

// A packer reuses its memory from one call to the next.
type packer struct {
	scratch huff0.Scratch
	packed  []byte
}

func (p *packer) pack(plain []byte) string {
	p.packed = append(p.packed[:0], version)
	for block := range slices.Chunk(plain, blockSize) {
		p.packed = appendInt(p.packed, len(block))
		p.packed = appendText(p.packed, p.codeBlock(block))
	}
	checksum := crc32.ChecksumIEEE(p.packed)
	p.packed = binary.LittleEndian.AppendUint32(p.packed, checksum)
	return string(p.packed)
}

func (p *packer) codeBlock(block []byte) []byte {
	p.scratch.Reuse = huff0.ReusePolicyNone // Each block carries its own table.
	coded, _, err := huff0.Compress4X(block, &p.scratch)
	if errors.Is(err, huff0.ErrUseRLE) {
		return block[:1]
	}
	if err != nil || len(coded) >= len(block) {
		return block
	}
	return coded
}

func unpack(packed string) ([]byte, error) {
	switch {
	case packed == "":
		return nil, errors.New("it is missing")
	case packed[0] != version:
		return nil, fmt.Errorf("its encoding is %d, and this release reads %d; upgrade puzzleq", packed[0], version)
	case len(packed) < 1+crc32.Size:
		return nil, ErrDamaged
	}
	data := []byte(packed)
	end := len(data) - crc32.Size
	if crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, ErrDamaged
	}
	return unpackBlocks(data[1:end])
}

func unpackBlocks(blocks []byte) ([]byte, error) {
	total, err := plainSize(blocks)
	if err != nil {
		return nil, err
	}
	plain := make([]byte, total)
	unfilled := plain
	scratch := new(huff0.Scratch)
	c := cursor{data: blocks}
	for !c.atEnd() {
		size := c.int()
		coded := c.bytes()
		if err := decodeBlock(unfilled[:size:size], coded, scratch); err != nil {
			return nil, ErrDamaged
		}
		unfilled = unfilled[size:]
	}
	return plain, nil
}

// plainSize adds up the plain lengths of the blocks, and checks all their lengths.
func plainSize(blocks []byte) (int, error) {
	total := 0
	c := cursor{data: blocks}
	for !c.atEnd() {
		size := c.int()
		c.bytes()
		if c.damaged || size < 1 || size > blockSize {
			return 0, ErrDamaged
		}
		total += size
		if total > maxPlainBytes {
			return 0, ErrDamaged
		}
	}
	return total, nil
}

// decodeBlock fills block, whose capacity must be its length.
func decodeBlock(block, coded []byte, scratch *huff0.Scratch) error {
	switch len(coded) {
	case len(block):
		copy(block, coded)
		return nil
	case 1:
		for i := range block {
			block[i] = coded[0]
		}
		return nil
	}
	table, streams, err := huff0.ReadTable(coded, scratch)
	if err != nil {
		return err
	}
	_, err = table.Decoder().Decompress4X(block[:0], streams)
	return err
}

// PlainSize returns the bytes that a stored list takes once it is unpacked. It is 0 if the lengths are damaged.
func PlainSize(packed string) int {
	if len(packed) < 1+crc32.Size {
		return 0
	}
	size, _ := plainSize([]byte(packed[1 : len(packed)-crc32.Size])) // Decode reports the damage.
	return size
}
