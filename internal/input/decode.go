package input

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const (
	byteOrderMark = "\uFEFF"
	gzipMagic     = "\x1f\x8b"
	sniffLen      = 512 // the most bytes that are looked at to tell how a file is encoded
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
	var head []byte
	for len(head) < sniffLen && !showsEncoding(head) {
		arrived, err := all.Peek(len(head) + 1)
		if errors.Is(err, io.EOF) {
			return bufio.NewReader(bytes.NewReader(arrived)), arrived, nil
		}
		if err != nil {
			return nil, nil, err
		}
		head, _ = all.Peek(min(all.Buffered(), sniffLen)) // These bytes have arrived, so it cannot fail.
	}
	return all, head, nil
}

// showsEncoding reports whether the first bytes of a stream are enough to go by. Those of any whole puzzle are.
func showsEncoding(head []byte) bool {
	const (
		longestMark = 4  // bytes
		fewWide     = 12 // bytes; the smallest puzzle has more in UTF-16
	)
	switch {
	case len(head) < longestMark:
		return false
	case hasAnyPrefix(head, []string{gzipMagic, byteOrderMark, "\xff\xfe", "\xfe\xff"}):
		return true
	case bytes.IndexByte(head, 0) >= 0:
		return len(head) >= fewWide && wideEncoding(head) != nil
	}
	// In UTF-16, each of these characters would have come with a zero.
	lineEnds := bytes.Count(head, []byte("\n")) + bytes.Count(head, []byte("\r"))
	isOneLinePuzzle := lineEnds == 1 && len(head) >= fewWide && !bytes.ContainsFunc(head, isBeyondASCII)
	return lineEnds >= 2 || isOneLinePuzzle || bytes.Contains(head, []byte(`":`))
}

func isBeyondASCII(c rune) bool { return c >= utf8.RuneSelf }

// refusingBinary fails with errNotText once the first sniffLen bytes of text have had two zeros. CRLF counts as one.
func refusingBinary(text io.Reader) io.Reader {
	seen, zeros := 0, 0
	var last byte
	return readFunc(func(p []byte) (int, error) {
		n, err := text.Read(p)
		for i := 0; i < n && seen < sniffLen; i++ {
			if p[i] == 0 {
				zeros++
			}
			if p[i] != '\n' || last != '\r' {
				seen++
			}
			last = p[i]
		}
		if zeros > 1 {
			return 0, errNotText
		}
		return n, err
	})
}

// gunzip decompresses r. Any error that is not r's own becomes a contentError.
func gunzip(r io.Reader) (io.Reader, error) {
	var readErr error
	source := bufio.NewReader(readFunc(func(p []byte) (int, error) {
		n, err := r.Read(p)
		readErr = err
		return n, err
	}))
	classify := func(err error) error {
		if err == nil || errors.Is(err, io.EOF) || errors.Is(err, readErr) {
			return err
		}
		return contentError("the gzip data is damaged or cut short: " + err.Error())
	}
	member, err := gzip.NewReader(source)
	if err != nil {
		return nil, classify(err)
	}
	unzipped := &gzipMembers{source: source, member: member}
	return readFunc(func(p []byte) (int, error) {
		n, err := unzipped.Read(p)
		return n, classify(err)
	}), nil
}

// A gzipMembers reads the members of a gzip stream in turn. A gzip.Reader can do that too, but it holds back the end of
// each member until the next has begun.
type gzipMembers struct {
	source *bufio.Reader
	member *gzip.Reader
}

func (g *gzipMembers) Read(p []byte) (int, error) {
	for {
		g.member.Multistream(false) // Reset turns it on again.
		n, err := g.member.Read(p)
		if !errors.Is(err, io.EOF) {
			return n, err
		}
		if n > 0 {
			return n, nil // The next read meets the member's end again.
		}
		if err := g.member.Reset(g.source); err != nil {
			return 0, err
		}
	}
}
