package input_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"pgregory.net/rapid"

	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/solver/grid"
)

// savings are ways to save judge input that leave its meaning alone.
func savings() map[string]func(string) string {
	replace := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	wrap := func(before, after string) func(string) string {
		return func(text string) string {
			return before + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", after+"\n"+before) + after + "\n"
		}
	}
	encode := func(e encoding.Encoding) func(string) string {
		return func(text string) string {
			text, _ = e.NewEncoder().String(text) // Any Unicode encoding takes any text.
			return text
		}
	}
	spaced := replace("#", "# ", ".", ". ", "R", "R ", "B", "B ", "O", "O ", "X", "X ", "P", "P ", "G", "G ")
	blockComment := func(text string) string { return "/*\n" + wrap(" * ", "")(text) + " */\nint main()\n{\n}\n" }
	return map[string]func(string) string{
		"as it is":         func(text string) string { return text },
		"BOM":              encode(unicode.UTF8BOM),
		"UTF-16LE":         encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16BE":         encode(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"bare UTF-16LE":    encode(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)),
		"bare UTF-16BE":    encode(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)),
		"UTF-32":           encode(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)),
		"gzip":             gzipped,
		"gzip with a BOM":  func(text string) string { return gzipped("\uFEFF" + text) },
		"CRLF":             replace("\n", "\r\n"),
		"CR":               replace("\n", "\r"),
		"CRCRLF":           replace("\n", "\r\r\n"),
		"no last line end": strings.TrimSpace,
		"Ctrl-Z":           func(text string) string { return text + "\x1a" },
		"tabs":             replace(" ", "\t"),
		"commas":           replace(" ", ","),
		"semicolons":       replace(" ", ";"),
		"padded CSV":       func(text string) string { return wrap("", ",,,")(replace(" ", ",")(spaced(text))) },
		"no-break spaces":  replace(" ", "\u00a0"),
		"Latin-1 spaces":   replace(" ", "\xa0"),
		"full width":       replace(" ", "\u3000", "#", "＃", "P", "Ｐ", "0", "０"),
		"ellipses":         replace("...", "…"),
		"double spacing":   replace("\n", "\n\n"),
		"lower case":       strings.ToLower,
		"spaced":           spaced,
		"trailing spaces":  wrap("", " "),
		"indented":         wrap("\t  ", ""),
		"quoted":           wrap("> > ", ""),
		"line comments":    wrap("// ", ""),
		"row comments":     wrap("", " // note"),
		"hash comments":    wrap("# ", ""),
		"block comment":    blockComment,
		"string literals":  wrap(`"`, `\n",`),
		"fenced":           func(text string) string { return "## Example 1\n```text\n" + text + "```\n" },
		"CP949 around":     func(text string) string { return "\xb9\xae\xc1\xa6\n" + text + "\xb4\xe4: 3\n" },
	}
}

func TestWaysOfSaving(t *testing.T) {
	t.Parallel()
	for name, save := range savings() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expect(t, save(marbleText), marble)
			expect(t, save("2\n"+pacmanText+pacmanText), pacman, pacman)
			expect(t, save(rectangleText+rectangleText), rectangle, rectangle)
			mixed := pacmanText + rectangleText + marbleText + pacmanText
			expect(t, save(mixed), pacman, rectangle, marble, pacman)
			expect(t, save(pacmanRows+"\n"+pacmanRows+"\n"+marbleRows), pacman, pacman, marble)
			expect(t, save(rectangleText[4:]+rectangleText[4:]), rectangle, rectangle)
		})
	}
}

// Damaged boards are the likeliest place for the strict reader and the tolerant layer to disagree.
func TestTheStrictReaderChangesNothing(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.IntRange(1, 12).Draw(t, "rows")
		cols := rapid.IntRange(1, 40).Draw(t, "cols")
		symbols := rapid.SampledFrom([]string{"0 1", "# . R", "X ."}).Draw(t, "symbols")
		row := rapid.SliceOfN(rapid.SampledFrom(strings.Fields(symbols)), cols, cols)
		separator := rapid.SampledFrom([]string{"", " "}).Draw(t, "separator")
		text := fmt.Appendf(nil, "%d %d\n", rows, cols)
		for range rows {
			text = fmt.Appendln(text, strings.Join(row.Draw(t, "row"), separator))
		}
		if rapid.Bool().Draw(t, "damaged") {
			at := rapid.IntRange(0, len(text)-1).Draw(t, "at")
			text[at] = rapid.SampledFrom([]byte("012! \nX")).Draw(t, "byte")
		}
		text = append(text, "1 1 1 1 1 2\n"...)
		got := transcript(bytes.NewReader(text), input.Options{})
		want := transcript(bytes.NewReader(text), input.Options{}.With(input.Config{TolerantOnly: true}))
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("reading %q (-tolerant +strict):\n%s", text, diff)
		}
	})
}

// wallsOf returns judge text for a square board of walls.
func wallsOf(kind *grid.Kind, side int) string {
	separator := ""
	if kind.Judge.Spaced {
		separator = " "
	}
	cells := slices.Repeat([]string{string(kind.Symbols[1].Char)}, side)
	row := strings.Join(cells, separator) + "\n"
	return fmt.Sprintf("%d %[1]d\n%s1 1 1 1 1 2\n", side, strings.Repeat(row, side))
}

func TestLargestBoards(t *testing.T) {
	t.Parallel()
	for _, kind := range kindsOfJudgeText() {
		side := kind.MaxSide
		jobs, err := read(wallsOf(kind, side), input.Options{Kind: kind})
		if err != nil || len(jobs) != 1 {
			t.Fatalf("%s: got %d jobs and %v, want one", kind.Name, len(jobs), err)
		}
		if walls := jobs[0].Puzzle.Count(kind.Symbols[1].Char); walls != side*side {
			t.Errorf("%s: got %d walls, want %d", kind.Name, walls, side*side)
		}
	}
}

func TestAFormatGetsNoBoardTooLongToTry(t *testing.T) {
	t.Parallel()
	text := strings.Repeat(strings.Repeat("0 ", 400)+"\n", 400) + "1 1 1 1 2 2\n"
	jobs, err := read(text, input.Options{}.With(input.Config{MoreKinds: []*grid.Kind{greedy}}))
	if err != nil || len(jobs) != 1 || jobs[0].Puzzle.Check() != nil {
		t.Errorf("got %d jobs and %v, want the one rectangle", len(jobs), err)
	}
}
