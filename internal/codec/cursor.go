package codec

import "encoding/binary"

// A cursor reads fields from its data, one after another, without copying.
// Past the end it returns zeros and sets damaged, so a caller checks only once.
type cursor struct {
	data    []byte
	at      int
	damaged bool
}

func (c *cursor) atEnd() bool { return c.at == len(c.data) }

func (c *cursor) byte() byte {
	if c.atEnd() {
		c.damaged = true
		return 0
	}
	c.at++
	return c.data[c.at-1]
}

func (c *cursor) int() int {
	n, size := binary.Varint(c.data[c.at:])
	if size <= 0 {
		c.damaged = true
		return 0
	}
	c.at += size
	return int(n)
}

// length reads a number of things that take at least a byte each.
func (c *cursor) length() int {
	n := c.int()
	if n < 0 || n > len(c.data)-c.at {
		c.damaged = true
		return 0
	}
	return n
}

func (c *cursor) bytes() []byte {
	n := c.length()
	if n == 0 {
		return nil
	}
	c.at += n
	return c.data[c.at-n : c.at : c.at]
}

func (c *cursor) string() string { return string(c.bytes()) }
