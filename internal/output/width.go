package output

import (
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// Width returns how many columns of a terminal some printable text takes.
func Width(text string) int {
	// uniseg is slow, and most text is ASCII, or ends in it as "NAME-17" does. An ASCII character takes one column.
	end := len(text)
	for end > 0 && text[end-1] < utf8.RuneSelf {
		end--
	}
	if end == 0 {
		return len(text)
	}
	return uniseg.StringWidth(text[:end]) + len(text) - end
}
