package input

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

var (
	inputExtensions = strings.Fields(".in .txt .json .jsonl .ndjson .csv .tsv")
	otherExtensions = strings.Fields(`
		.out .ans .a .sol .expected .md .rst .html .pdf .log .bak .swp .png .jpg .svg .zip .exe
		.c .cc .cpp .h .go .java .js .kt .py .rs .sh .toml .yaml .yml`)
	answerWords = strings.Fields(`
		out output outputs ans answer answers expected result results solution solutions readme license notes`)
)

// listFolder follows links to files but not to folders, which could loop.
func (src *source) listFolder(folder string) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return CompareNatural(a.Name(), b.Name()) })
	// filepath.Join would clean the folder's path, and results name it as it was given.
	const separator = string(filepath.Separator)
	prefix := strings.TrimSuffix(folder, separator) + separator
	for _, entry := range entries {
		if err := src.listEntry(prefix+entry.Name(), entry); err != nil {
			return err
		}
	}
	return nil
}

func (src *source) listEntry(path string, entry fs.DirEntry) error {
	use := useOfName(entry.Name())
	if use == notInput {
		src.passedOver = append(src.passedOver, path)
		return nil
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case entry.IsDir():
		return src.listFolder(path)
	case info.Mode().IsRegular():
		src.files = append(src.files, file{path: path, size: info.Size(), optional: use == maybeInput})
	default:
		src.passedOver = append(src.passedOver, path)
	}
	return nil
}

// A nameUse is what the name of a folder's entry says about it.
type nameUse uint8

const (
	notInput   nameUse = iota
	maybeInput         // It is read, and may turn out to hold no puzzle.
	surelyInput
)

func useOfName(name string) nameUse {
	name = strings.TrimSuffix(strings.ToLower(name), ".gz")
	ext := filepath.Ext(name)
	words := strings.FieldsFunc(strings.TrimSuffix(name, ext), func(c rune) bool { return !unicode.IsLetter(c) })
	switch {
	case isHiddenOrBackup(name), slices.Contains(otherExtensions, ext):
		return notInput
	case ext == ".in":
		return surelyInput
	case len(words) > 0 && isAnswerWord(words[len(words)-1]):
		return notInput
	case !slices.Contains(inputExtensions, ext), slices.ContainsFunc(words, isAnswerWord):
		return maybeInput
	}
	return surelyInput
}

func isHiddenOrBackup(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "__") || strings.HasSuffix(name, "~")
}

func isAnswerWord(word string) bool { return slices.Contains(answerWords, word) }

// CompareNatural orders names with their numbers by value, in any letter case.
func CompareNatural(a, b string) int {
	a, b = strings.ToLower(a), strings.ToLower(b)
	for a != "" && b != "" {
		x, y := a[:1], b[:1]
		if isDigit(a[0]) && isDigit(b[0]) {
			x, a = cutNumber(a)
			y, b = cutNumber(b)
		} else {
			a, b = a[1:], b[1:]
		}
		if len(x) != len(y) {
			return cmp.Compare(len(x), len(y))
		}
		if x != y {
			return cmp.Compare(x, y)
		}
	}
	return cmp.Compare(a, b)
}

// cutNumber returns the digits that s starts with, less leading zeros, and the rest.
func cutNumber(s string) (digits, rest string) {
	rest = strings.TrimLeft(s, "0123456789")
	digits = s[:len(s)-len(rest)]
	return strings.TrimLeft(digits, "0"), rest
}
