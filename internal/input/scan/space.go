package scan

import (
	"unicode"
	"unicode/utf8"
)

// IsSpace reports whether c shows as nothing: a space, a control character or a character without width.
func IsSpace(c rune) bool {
	if c < utf8.RuneSelf {
		return c <= ' '
	}
	return unicode.IsSpace(c) || unicode.Is(unicode.Cf, c)
}
