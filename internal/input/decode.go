package input

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const (
	byteOrderMark = "\uFEFF"
	sniffLen      = 512
)

// Decode undoes gzip, a byte-order mark, UTF-16 and UTF-32. Other bytes pass
// through as they are, line ends included.
func Decode(r io.Reader) (io.Reader, error) {
	text, head, err := sniff(r)
	if err == nil && bytes.HasPrefix(head, []byte("\x1f\x8b")) {
		if r, err = gunzip(text); err == nil {
			text, head, err = sniff(r)
		}
	}
	if err != nil {
		return nil, err
	}
	// Without a mark, UTF-16 shows by the zero that pads each ASCII character.
	var zeros [2]int
	for i, c := range head {
		if c == 0 {
			zeros[i%2]++
		}
	}
	starts := func(mark string) bool { return bytes.HasPrefix(head, []byte(mark)) }
	switch {
	case starts(byteOrderMark):
		_, err = text.Discard(len(byteOrderMark))
	case starts("\xff\xfe\x00\x00"), starts("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM).NewDecoder().Reader(text), nil
	case starts("\xff\xfe"), starts("\xfe\xff"), zeros[1]-zeros[0] > len(head)/4:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Reader(text), nil
	case zeros[0]-zeros[1] > len(head)/4:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Reader(text), nil
	}
	return text, err
}

// sniff returns all of r, and a look at its start. Once r has ended it is not
// read again, or a terminal would wait for a second Ctrl-D.
func sniff(r io.Reader) (*bufio.Reader, []byte, error) {
	all := bufio.NewReader(r)
	head, err := all.Peek(sniffLen)
	if errors.Is(err, io.EOF) {
		return bufio.NewReader(bytes.NewReader(head)), head, nil
	}
	return all, head, err
}

// gunzip decompresses r, and blames the content for any error that is not r's.
func gunzip(r io.Reader) (io.Reader, error) {
	var failure error
	blame := func(err error) error {
		if err == nil || errors.Is(err, io.EOF) || errors.Is(err, failure) {
			return err
		}
		return contentError("the gzip data is damaged or cut short: " + err.Error())
	}
	unzipped, err := gzip.NewReader(readFunc(func(p []byte) (n int, err error) {
		n, failure = r.Read(p)
		return n, failure
	}))
	if err != nil {
		return nil, blame(err)
	}
	return readFunc(func(p []byte) (int, error) {
		n, err := unzipped.Read(p)
		return n, blame(err)
	}), nil
}
