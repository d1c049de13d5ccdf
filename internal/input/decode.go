package input

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const (
	byteOrderMark = "\uFEFF"
	gzipMagic     = "\x1f\x8b"
	sniffLen      = 512 // bytes that show how a file is encoded
)

// Decode undoes gzip, a byte-order mark, UTF-16 and UTF-32. Other bytes pass through as they are, line ends included.
func Decode(r io.Reader) (io.Reader, error) {
	text, head, err := sniff(r)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(head, []byte(gzipMagic)) {
		unzipped, err := gunzip(text)
		if err != nil {
			return nil, err
		}
		text, head, err = sniff(unzipped)
		if err != nil {
			return nil, err
		}
	}
	if bytes.HasPrefix(head, []byte(byteOrderMark)) {
		_, err := text.Discard(len(byteOrderMark))
		return text, err
	}
	if wide := wideEncoding(head); wide != nil {
		return wide.NewDecoder().Reader(text), nil
	}
	return text, nil
}

// wideEncoding returns the form of UTF-16 or UTF-32 that a file starts in, or nil.
func wideEncoding(head []byte) encoding.Encoding {
	switch {
	case hasAnyPrefix(head, []string{"\xff\xfe\x00\x00", "\x00\x00\xfe\xff"}):
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM)
	case hasAnyPrefix(head, []string{"\xff\xfe", "\xfe\xff"}):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	}
	// Without a mark, UTF-16 shows by the zero that pads each ASCII character.
	var zeros [2]int // at even and at odd offsets
	for i, c := range head {
		if c == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case zeros[1]-zeros[0] > len(head)/4:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case zeros[0]-zeros[1] > len(head)/4:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

// sniff returns all of r, and a look at its start. Once r has ended it is not read again, or a terminal would wait
// for a second Ctrl-D.
func sniff(r io.Reader) (*bufio.Reader, []byte, error) {
	all := bufio.NewReader(r)
	head, err := all.Peek(sniffLen)
	if errors.Is(err, io.EOF) {
		return bufio.NewReader(bytes.NewReader(head)), head, nil
	}
	return all, head, err
}

// gunzip decompresses r. Any error that is not r's own becomes a contentError.
func gunzip(r io.Reader) (io.Reader, error) {
	var readErr error
	source := readFunc(func(p []byte) (int, error) {
		n, err := r.Read(p)
		readErr = err
		return n, err
	})
	classify := func(err error) error {
		if err == nil || errors.Is(err, io.EOF) || errors.Is(err, readErr) {
			return err
		}
		return contentError("the gzip data is damaged or cut short: " + err.Error())
	}
	unzipped, err := gzip.NewReader(source)
	if err != nil {
		return nil, classify(err)
	}
	return readFunc(func(p []byte) (int, error) {
		n, err := unzipped.Read(p)
		return n, classify(err)
	}), nil
}
