package store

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
//	packed = format byte, block..., CRC-32 of all that
//	block  = plain length, coded length, coded bytes
//
// A block that does not shrink is kept plain, and a run of one byte as that byte.
const blockSize = 128 << 10

// A packer reuses its memory from one call to the next.
type packer struct {
	scratch huff0.Scratch
	packed  []byte
}

func (p *packer) pack(plain []byte) string {
	p.packed, p.scratch.Reuse = append(p.packed[:0], format), huff0.ReusePolicyNone
	for block := range slices.Chunk(plain, blockSize) {
		coded, _, err := huff0.Compress4X(block, &p.scratch)
		if errors.Is(err, huff0.ErrUseRLE) {
			coded = block[:1]
		} else if err != nil || len(coded) >= len(block) {
			coded = block
		}
		p.packed = appendText(appendInt(p.packed, len(block)), coded)
	}
	p.packed = binary.LittleEndian.AppendUint32(p.packed, crc32.ChecksumIEEE(p.packed))
	return string(p.packed)
}

func unpack(packed string) ([]byte, error) {
	switch {
	case packed == "":
		return nil, errors.New("it is missing")
	case packed[0] != format:
		return nil, fmt.Errorf("its format is %d, and this release reads format %d; upgrade puzzleq", packed[0], format)
	case len(packed) < 1+crc32.Size:
		return nil, errDamaged
	}
	data := []byte(packed)
	blocks, sum := data[1:len(data)-crc32.Size], binary.LittleEndian.Uint32(data[len(data)-crc32.Size:])
	if crc32.ChecksumIEEE(data[:1+len(blocks)]) != sum {
		return nil, errDamaged
	}
	return unpackBlocks(blocks)
}

func unpackBlocks(blocks []byte) ([]byte, error) {
	total := 0
	for d := (decoder{data: blocks}); d.at < len(blocks); d.bytes() {
		size := d.int()
		if total += size; d.damaged || size < 1 || size > blockSize || total > maxPlainBytes {
			return nil, errDamaged
		}
	}
	plain, scratch := make([]byte, 0, total), new(huff0.Scratch)
	for d := (decoder{data: blocks}); d.at < len(blocks); {
		size, coded := d.int(), d.bytes()
		block := plain[len(plain) : len(plain)+size : len(plain)+size]
		if err := unpackBlock(block, coded, scratch); err != nil || d.damaged {
			return nil, errDamaged
		}
		plain = plain[:len(plain)+size]
	}
	return plain, nil
}

// maxPlainBytes is far above any real chunk. It keeps damaged lengths from exhausting memory.
const maxPlainBytes = 512 << 20

func unpackBlock(block, coded []byte, scratch *huff0.Scratch) error {
	switch len(coded) {
	case len(block):
		copy(block, coded)
	case 1:
		for i := range block {
			block[i] = coded[0]
		}
	default:
		table, streams, err := huff0.ReadTable(coded, scratch)
		if err == nil {
			_, err = table.Decoder().Decompress4X(block[:0], streams)
		}
		return err
	}
	return nil
}
