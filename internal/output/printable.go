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

// escape is Printable, except that it leaves the allowed characters as they are.
func escape(text, allowed string) string {
	needsEscape := func(r rune) bool {
		if ' ' <= r && r <= '~' {
			return false
		}
		return isUnsafe(r) && !strings.ContainsRune(allowed, r)
	}
	var escaped []byte
	for {
		at := strings.IndexFunc(text, needsEscape)
		if at < 0 {
			break
		}
		_, size := utf8.DecodeRuneInString(text[at:])
		quoted := strconv.Quote(text[at : at+size])
		escaped = append(escaped, text[:at]...)
		escaped = append(escaped, quoted[1:len(quoted)-1]...)
		text = text[at+size:]
	}
	if escaped == nil {
		return text
	}
	return string(escaped) + text
}

func isUnsafe(r rune) bool {
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
