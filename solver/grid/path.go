package grid

import (
	"iter"
	"strings"
)

// SplitPath yields the names of a path's moves. A path is a letter for each move, as in "rrUL", or else words with a
// space between them, as in "B+1 A+4". A word is made of letters, digits, + and -. It starts with no sign and ends
// in a digit, so that a path can be counted without knowing its kind.
func (k *Kind) SplitPath(path string) iter.Seq[string] {
	if k.Letters == "" {
		return strings.FieldsSeq(path)
	}
	return strings.SplitSeq(path, "")
}

// JoinPath returns the path that has these moves.
func (k *Kind) JoinPath(moves []string) string {
	if k.Letters == "" {
		return strings.Join(moves, " ")
	}
	return strings.Join(moves, "")
}

// TidyPath returns a path that someone has typed, with any spaces, commas and letter case, as a replay takes it.
func (k *Kind) TidyPath(typed string) string {
	path := k.JoinPath(strings.Fields(strings.ReplaceAll(typed, ",", " ")))
	if k.Rules == nil { // With Rules, a replay takes either case itself.
		return strings.Map(upperASCII, path)
	}
	return path
}

// upperASCII leaves other letters as they were typed, for an error to quote.
func upperASCII(c rune) rune {
	if 'a' <= c && c <= 'z' {
		return c - 'a' + 'A'
	}
	return c
}

// IsMoveName reports whether a path of this kind can have that name in it.
func (k *Kind) IsMoveName(name string) bool {
	if k.Letters != "" {
		return len(name) == 1 && strings.Contains(k.Letters, name)
	}
	const wordCharacters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+-"
	return endsInDigit(name) && strings.Trim(name, wordCharacters) == "" && name[0] != '+' && name[0] != '-'
}

// CountMoves returns the number of moves in a path that JoinPath has made, of any kind.
func CountMoves(path string) int {
	if endsInDigit(path) {
		return strings.Count(path, " ") + 1
	}
	return len(path)
}

func endsInDigit(text string) bool {
	return text != "" && '0' <= text[len(text)-1] && text[len(text)-1] <= '9'
}
