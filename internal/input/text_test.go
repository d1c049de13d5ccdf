package input_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"pgregory.net/rapid"

	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/solver"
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
			text, _ = e.NewEncoder().String(text) // any Unicode encoding takes any text
			return text
		}
	}
	spaced := replace("#", "# ", ".", ". ", "R", "R ", "B", "B ", "O", "O ", "X", "X ", "P", "P ", "G", "G ")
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
		"block comment":    func(text string) string { return "/*\n" + wrap(" * ", "")(text) + " */\nint main()\n{\n}\n" },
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
			expect(t, save(marbleText), input.Options{}, marble)
			expect(t, save("2\n"+pacmanText+pacmanText), input.Options{}, pacman, pacman)
			expect(t, save(rectangleText+rectangleText), input.Options{}, rectangle, rectangle)
			expect(t, save(pacmanText+rectangleText+marbleText+pacmanText), input.Options{}, pacman, rectangle, marble, pacman)
			expect(t, save(pacmanRows+"\n"+pacmanRows+"\n"+marbleRows), input.Options{}, pacman, pacman, marble)
			expect(t, save(rectangleText[4:]+rectangleText[4:]), input.Options{}, rectangle, rectangle)
		})
	}
}

func TestLayouts(t *testing.T) {
	t.Parallel()
	const six = "0 0 0 0 0 0\n1 1 1 1 1 1\n"
	for name, test := range map[string]struct {
		text string
		want []string
	}{
		"size with an x":            {"3x4\n" + pacmanRows + "3 × 4\n" + pacmanText, []string{pacman, pacman}},
		"size on two lines":         {"1\n3\n4\n" + pacmanRows, []string{pacman}},
		"count and size on a line":  {"1 3 4\n" + pacmanRows, []string{pacman}},
		"size like rows":            {"10\n10\n" + strings.Repeat("0000000000\n", 10) + "1 1 1 1 1 1", []string{"rectangle " + strings.Repeat("0000000000/", 9) + "0000000000 [1 1 1 1 1 1]"}},
		"numbers on three lines":    {strings.Repeat("3 3\n"+rectangleRows+"1 2\n2 1\n3 1\n", 2), []string{rectangle, rectangle}},
		"a number a line":           {"3\n3\n" + rectangleRows + "1\n2\n2\n1\n3\n1\n", []string{rectangle}},
		"labelled numbers":          {"3 3\n" + rectangleRows + "H W Sr Sc Fr Fc\n1 2 2 1 3 1\n", []string{rectangle}},
		"unspaced digits":           {"3 3\n110\n000\n001\n1 2 2 1 3 1\n110\n000\n001\n1 2 2 1 3 1\n", []string{rectangle, rectangle}},
		"numbers like a row":        {"2 6\n" + six + "1 1 1 1 1 1\n\n" + six + "1 1 1 1 1 1\n", []string{"rectangle 000000/111111 [1 1 1 1 1 1]", "rectangle 000000/111111 [1 1 1 1 1 1]"}},
		"one cell":                  {"1 1\n0\n1 1 1 1 1 1\n", []string{"rectangle 0 [1 1 1 1 1 1]"}},
		"one column":                {"3 1\nP\n.\nP\n", []string{"pacman P/./P"}},
		"no floor":                  {"2 2\nPG\nGP\n", []string{"pacman PG/GP"}},
		"one row each":              {"P.P\n\nPXP\n", []string{"pacman P.P", "pacman PXP"}},
		"blank inside":              {"P...\n..X.\n\n...P\n\n" + pacmanRows, []string{"pacman P.../..X./...P", pacman}},
		"blank before the last row": {"P..P\n..X.\n\n....\n", []string{"pacman P..P/..X./...."}},
		"a row of either board":     {pacmanRows + "\n....\n\n" + pacmanRows, []string{"invalid at 5: a blank line", pacman}},
		"sized, then not":           {pacmanText + "\n" + pacmanRows, []string{pacman, pacman}},
		"answers":                   {marbleText + "1\nR\n" + marbleText + "-1\n" + pacmanText + "IMPOSSIBLE\n" + pacmanText + "3 NES\n", []string{marble, marble, pacman, pacman}},
		"answers like rows":         {rectangleText + "10\n" + rectangleText + "0\n" + rectangleText + "101\n", []string{rectangle, rectangle, rectangle}},
		"answers, no sizes":         {marbleRows + "Output 1\n2\nInput 2\n5\nor\n" + marbleRows + "#1 5\n", []string{marble, marble}},
		"words of symbols":          {"Error\n" + marbleText + "door\nBob\n### B\n" + pacmanText + "gg\n", []string{marble, pacman}},
		"ending zeros":              {marbleText + "0 0\n", []string{marble}},
		"joined files":              {"\uFEFF" + marbleText + "\uFEFF" + pacmanJSON + "\n\uFEFF" + marbleText, []string{marble, pacman, marble}},
		"nested lists":              {"[[1, 1, 0],\n [0, 0, 0],\n [0, 0, 1]]\n1 2 2 1 3 1\n", []string{rectangle}},
		"floating point":            {"3.0,3.0\n1.0,1.0,0.0\n0.000e+00 0.000e+00 0.000e+00\n0,0,1.00\n1.0 2.0 2e0 1 3 1\n", []string{rectangle}},
		"tight hash comments":       {"#3 4\n#.X..\n#P..G\n#..XP\n", []string{pacman}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expect(t, test.text, input.Options{}, test.want...)
		})
	}
}

func TestMalformedPuzzlesCostOneJob(t *testing.T) {
	t.Parallel()
	const six = "0 0 0 0 0 0\n"
	for name, test := range map[string]struct{ text, want string }{
		"short of a size with x": {"4x4\n" + pacmanRows, "1: the size line says 4 rows"},
		"short of a noted size":  {"4 4 # rows, columns\n" + pacmanRows, "1: the size line says 4 rows"},
		"a row commented out":    {".X..\n// P..G\n.PXP\n", "2: row 2 is behind a comment mark"},
		"short row":              {"3 4\n.X..\nP.G\n..XP\n", "3: row 2 has 3 cells, but the size line says 4"},
		"ragged":                 {".X..\nP.G\n..XP\n", "2: row 2 has 3 cells, but row 1 has 4"},
		"too few rows":           {"4 4\n" + pacmanRows, "1: the size line says 4 rows, but the board has 3"},
		"too many rows":          {pacmanText + "....\n", "1: the size line says 3 rows, but the board has 4"},
		"a row set apart":        {pacmanText + "\n....\n", "1: the size line says 3 rows"},
		"damaged extra row":      {pacmanText + "..?.\n", "1: the size line says 3 rows"},
		"size swapped":           {"4 3\n" + pacmanRows, "2: row 1 has 4 cells"},
		"no rows":                {"3 4\n", "1: the size line says 3 x 4, but no rows"},
		"negative size":          {"-3 4\n" + pacmanRows, "1: the size line says -3 x 4"},
		"size past the limit":    {"3 400\n" + pacmanRows, "1: the board is over the pacman limit"},
		"foreign symbol":         {"3 4\n.X..\nP..G\n.#XP\n", `4: "#" in row 3, column 2`},
		"damaged first row":      {".?..\nP..G\n..XP\n", `1: "?" in row 1`},
		"damaged last row":       {".X..\nP..P\n??X?\n", `3: "?" in row 3`},
		"row behind text":        {"board = \"\"\".X..\nP..G\n..XP\n", "1: a row shares its line"},
		"row before text":        {".X..\nP..P\n.... is the last row\n", "3: row 3 has spaces"},
		"all on one line":        {"3 4 .X.. P..G ..XP\n", "1: row 1 has spaces"},
		"bad digit":              {"2 3\n0 2 0\n0 0 0\n1 1 1 1 2 2\n", `2: "2" in row 1`},
		"word for a cell":        {"NaN 0 0\n0 0 0\n1 1 1 1 2 2\n", `1: "?" in row 1, column 1`},
		"first row like a size":  {"2 3\n1 1 7\n0 0 0\n1 1 2 1 2 2\n", `2: "7" in row 1`},
		"one grid or two":        {rectangleRows + "\n" + rectangleText[4:], "5: a blank line"},
		"size and row joined":    {"3 3 1 1 1\n0 0 0\n0 0 1\n1 1 1 1 1 2\n", "1: a row shares its line"},
		"bad digit, six wide":    {"2 6\n0 2 0 0 0 0\n" + six + "1 1 1 1 2 2\n", `2: "2" in row 1`},
		"digit row missing":      {"2 6\n" + six + "1 1 1 1 1 2\n", "1: the size line says 2 rows"},
		"digit row extra":        {"1 3\n0 0 0\n0 0 0\n1 1 1 1 1 2\n", "1: the size line says 1 row, but"},
		"extra like numbers":     {"1 6\n" + six + "1 1 1 1 1 1\n1 1 1 1 1 2\n", "1: the size line says 1 row, but"},
		"extra walls":            {"1 3\n0 0 0\n1 1 1\n1 1 1 1 1 2\n", "1: the size line says 1 row, but"},
		"numbers missing":        {"3 3\n" + rectangleRows, "4: a rectangle puzzle takes 6 numbers"},
		"four numbers":           {"3 3\n" + rectangleRows + "1 2 2 1\n", "5: a rectangle puzzle takes 6 numbers"},
		"seven numbers":          {"3 3\n" + rectangleRows + "1 2 2 1 3 1 1\n", "5: a rectangle puzzle takes 6 numbers"},
		"counted from 0":         {"3 3\n" + rectangleRows + "1 1 1 0 1 1\n", "1: a 1 x 1 rectangle at the start (1, 0)"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			want := "invalid at " + test.want
			expect(t, test.text, input.Options{}, want)
			expect(t, test.text+marbleText, input.Options{}, want, marble)
			expect(t, test.text+rectangleText, input.Options{}, want, rectangle)
			expect(t, test.text+pacmanJSON, input.Options{}, want, pacman)
		})
	}
}

func TestWarnings(t *testing.T) {
	t.Parallel()
	for text, want := range map[string][]string{
		"2\n" + pacmanText + "\n" + pacmanText:  nil,
		"1\n" + pacmanText + "1\n" + pacmanText: nil,
		"3\n" + pacmanText + pacmanText:         {"f:1: the count line says 3 cases, but the file has 2"},
		"1\n" + pacmanText + pacmanText:         {"f:1: the count line says 1 case, but the file has 2"},
		pacmanText + "7\n" + pacmanText + "end": {"skipped 2 lines of text outside the puzzles, starting at f:5"},
	} {
		if diff := cmp.Diff(want, expect(t, text, input.Options{}, pacman, pacman)); diff != "" {
			t.Errorf("warnings for %q (-want +got):\n%s", text, diff)
		}
	}
}

func TestForcedKind(t *testing.T) {
	t.Parallel()
	kind, err := solver.KindNamed("pacman")
	if err != nil {
		t.Fatal(err)
	}
	text := marbleText + rectangleText + pacmanText + `{"kind":"marble","grid":"RBO"}`
	expect(t, text, input.Options{Kind: kind}, `invalid at 2: "#"`, `invalid at 7: "1"`, pacman, "invalid at 15: the puzzle's kind is marble")
}

// The shortcuts for clean rows must agree with the general way, which reads
// the same text once it is indented.
func TestCleanRowsAgreeWithTheGeneralWay(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		rows, cols := rapid.IntRange(1, 4).Draw(t, "rows"), rapid.IntRange(1, 40).Draw(t, "cols")
		cell := rapid.SampledFrom(strings.Fields(rapid.SampledFrom([]string{"0 1", "# . R", "X ."}).Draw(t, "symbols")))
		gap := rapid.SampledFrom([]string{"", " "}).Draw(t, "gap")
		text := fmt.Appendf(nil, "%d %d\n", rows, cols)
		for range rows {
			text = fmt.Appendln(text, strings.Join(rapid.SliceOfN(cell, cols, cols).Draw(t, "row"), gap))
		}
		if rapid.Bool().Draw(t, "damaged") {
			text[rapid.IntRange(0, len(text)-1).Draw(t, "at")] = rapid.SampledFrom([]byte("012! \nX")).Draw(t, "byte")
		}
		clean := string(text) + "1 1 1 1 1 2\n"
		got, _ := read(clean, input.Options{})
		want, _ := read(" "+strings.ReplaceAll(clean, "\n", "\n "), input.Options{})
		if diff := cmp.Diff(want, got, sameKind()); diff != "" {
			t.Fatalf("reading %q (-indented +clean):\n%s", clean, diff)
		}
	})
}

func TestLargestBoards(t *testing.T) {
	t.Parallel()
	for _, kind := range solver.Kinds() {
		side, gap := kind.MaxSide, ""
		if kind.Judge.Spaced {
			gap = " "
		}
		row := strings.Repeat(gap+string(kind.Symbols[1].Char), side)[len(gap):] + "\n"
		jobs, err := read(fmt.Sprintf("%d %[1]d\n%s1 1 1 1 1 2\n", side, strings.Repeat(row, side)), input.Options{Kind: kind})
		if err != nil || len(jobs) != 1 || jobs[0].Puzzle.Kind != kind || len(jobs[0].Puzzle.Cells) != side*side {
			t.Errorf("%s: got %d jobs and %v, want one board of %d a side", kind.Name, len(jobs), err, side)
		}
	}
}

func TestAFirstRowThatFitsSeveralKinds(t *testing.T) {
	t.Parallel()
	expect(t, "....\n\nP.PX\n\n.G..\n", input.Options{}, "pacman ..../P.PX/.G..")
}
