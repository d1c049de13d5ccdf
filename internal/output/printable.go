package output

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable returns a user's text made safe for one line of a terminal. Control
// codes, line breaks, bidirectional overrides and bytes that are not UTF-8 are
// spelled out, as in \x1b.
func Printable(text string) string { return escape(text, "") }

func escape(text, allowed string) string {
	unsafe := func(r rune) bool {
		if ' ' <= r && r <= '~' {
			return false
		}
		return r == utf8.RuneError ||
			unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) && !strings.ContainsRune(allowed, r)
	}
	var safe []byte
	for at := strings.IndexFunc(text, unsafe); at >= 0; at = strings.IndexFunc(text, unsafe) {
		_, size := utf8.DecodeRuneInString(text[at:])
		quoted := strconv.Quote(text[at : at+size])
		safe = append(append(safe, text[:at]...), quoted[1:len(quoted)-1]...)
		text = text[at+size:]
	}
	if safe == nil {
		return text
	}
	return string(safe) + text
}
