package input_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/tasks"
)

// A pausingReader pauses before each read.
type pausingReader struct{ text io.Reader }

func (r pausingReader) Read(p []byte) (int, error) {
	time.Sleep(time.Second)
	return r.text.Read(p)
}

// someTexts returns every case and every way of saving, and then mixtures of them with a damaged byte.
func someTexts(t *testing.T, random *rand.Rand, mixtures int) []string {
	t.Helper()
	var texts []string
	for _, file := range caseFiles(t) {
		for _, c := range loadCases(t, file) {
			if text := c.input(); len(text) < 2000 {
				texts = append(texts, text)
			}
		}
	}
	cases := len(texts)
	ways := savings()
	for _, name := range slices.Sorted(maps.Keys(ways)) {
		texts = append(texts, ways[name]("3\n"+marbleText+pacmanText+rectangleText))
		texts = append(texts, ways[name]("예제\n["+pacmanJSON+",\n"+prettyJSON+"]\n"))
	}
	for range mixtures {
		text := []byte(texts[random.IntN(cases)] + texts[random.IntN(cases)])
		const damage = "\n\r #.01{[\"/"
		text[random.IntN(len(text))] = damage[random.IntN(len(damage))]
		texts = append(texts, string(text))
	}
	return texts
}

func TestJobsDoNotDependOnHowTheBytesArrive(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(12, 12))
	texts := someTexts(t, random, 1000)
	synctest.Test(t, func(t *testing.T) {
		for _, text := range texts {
			want := transcript(strings.NewReader(text), input.Options{})
			for name, r := range map[string]io.Reader{
				"byte by byte":        iotest.OneByteReader(strings.NewReader(text)),
				"in random pieces":    choppyReader{text: strings.NewReader(text), random: random},
				"with the end joined": iotest.DataErrReader(strings.NewReader(text)),
			} {
				if diff := cmp.Diff(want, transcript(r, input.Options{})); diff != "" {
					t.Fatalf("reading %q %s (-want +got):\n%s", text, name, diff)
				}
			}
		}
	})
}

var lateTitle = regexp.MustCompile(`\nwarning: f:(\d+): the puzzle's title .* too late to name it`)

// withoutName removes from a transcript the name of the job at a line.
func withoutName(transcript, line string) string {
	return regexp.MustCompile(`(?m)^(`+line+`: .*) name=".*"$`).ReplaceAllString(transcript, "$1")
}

func TestOnlyTheFirstTitleCanComeTooLate(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		const text = "#@$.#\n\nTitle: One\n\n#@$.#\n\nTitle: Two\n\n#@$.#\n"
		const want = `1: sokoban #@$.#
warning: f:1: the puzzle's title "One" came after a pause, too late to name it
5: sokoban #@$.# name="Two"
9: sokoban #@$.#`
		got := transcript(pausingReader{iotest.OneByteReader(strings.NewReader(text))}, input.Options{})
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

func TestPausesChangeNoJobWithoutAnErrorOrAWarning(t *testing.T) {
	t.Parallel()
	texts := someTexts(t, rand.New(rand.NewPCG(13, 13)), 1000)
	synctest.Test(t, func(t *testing.T) {
		for _, text := range texts {
			want := transcript(strings.NewReader(text), input.Options{})
			got := transcript(pausingReader{iotest.OneByteReader(strings.NewReader(text))}, input.Options{})
			hasLateRows := strings.HasSuffix(got, "more rows came after a pause") && strings.Contains(want, "invalid")
			if late := lateTitle.FindStringSubmatch(got); late != nil {
				got = strings.Replace(got, late[0], "", 1)
				got = withoutName(got, late[1])
				want = withoutName(want, late[1])
			}
			if diff := cmp.Diff(want, got); diff != "" && !hasLateRows {
				t.Fatalf("reading %q (-want +got):\n%s", text, diff)
			}
		}
	})
}

func TestARowTooManyAfterAPauseIsAnError(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		r := io.MultiReader(strings.NewReader(pacmanText), pausingReader{strings.NewReader("....\n" + marbleText)})
		jobs, err := collect(input.Read("f", r, input.Options{}))
		const want = "f: the board at line 1 was taken as whole after the 3 rows of its size line, " +
			"but more rows came after a pause"
		if len(jobs) != 1 || !errors.Is(err, tasks.ErrInvalid) || err.Error() != want {
			t.Errorf("got %d jobs and %v", len(jobs), err)
		}
	})
}

func TestAFailedReadChangesNoJob(t *testing.T) {
	t.Parallel()
	broken := errors.New("broken")
	random := rand.New(rand.NewPCG(14, 14))
	texts := someTexts(t, random, 0)
	synctest.Test(t, func(t *testing.T) {
		for _, text := range texts {
			whole, _ := read(text, input.Options{})
			for range 10 {
				start := text[:random.IntN(len(text))]
				r := io.MultiReader(strings.NewReader(start), iotest.ErrReader(broken))
				jobs, err := collect(input.Read("f", r, input.Options{}))
				if err == nil || len(jobs) > len(whole) {
					t.Fatalf("reading %q: got %d jobs and %v", start, len(jobs), err)
				}
				for i := range jobs {
					if diff := cmp.Diff(whole[i], jobs[i], sameKind()); diff != "" {
						t.Fatalf("reading %q (-whole +cut off):\n%s", start, diff)
					}
				}
			}
		}
	})
}

// expectJobAfterEachPiece checks that each piece gives one job while the stream stays open, and that the jobs are
// those of the whole text. The end closes the text.
func expectJobAfterEachPiece(t *testing.T, pieces []string, end string) {
	t.Helper()
	want, err := read(strings.Join(pieces, "")+end, input.Options{})
	if err != nil || len(want) != len(pieces) {
		t.Fatalf("%q has %d jobs and %v", pieces, len(want), err)
	}
	for _, wrap := range []func(io.Reader) io.Reader{iotest.HalfReader, iotest.OneByteReader} {
		synctest.Test(t, func(t *testing.T) {
			r, w := io.Pipe()
			defer w.Close()
			jobs := make(chan string, len(pieces)+1)
			go func() {
				for job, err := range input.Read("f", wrap(r), input.Options{}) {
					if err == nil {
						jobs <- describe(&job)
					}
				}
			}()
			for i, piece := range pieces {
				_, _ = io.WriteString(w, piece) // The reader does not close the pipe.
				select {
				case got := <-jobs:
					if got != describe(&want[i]) {
						t.Fatalf("piece %d of %q gave %s", i+1, pieces, got)
					}
				case <-time.After(time.Hour):
					t.Fatalf("piece %d of %q gave no job", i+1, pieces)
				}
			}
		})
	}
}

func TestEachPuzzleIsYieldedBeforeMoreInputComes(t *testing.T) {
	t.Parallel()
	const level = "#####\n#@$.#\n#####\n"
	const carRows = "ooBo\nAABo\nooox\noooo\n"
	wideRectangle := "1 40\n" + strings.Repeat("0", 40) + "\n1 1 1 1 1 2\n"
	for name, test := range map[string]struct {
		pieces []string
		end    string
	}{
		"marble":                {pieces: []string{marbleText, marbleText}},
		"pacman":                {pieces: []string{pacmanText, pacmanText}},
		"rectangle":             {pieces: []string{rectangleText, rectangleText}},
		"counted marble":        {pieces: []string{"2\n" + marbleText, marbleText}},
		"counted pacman":        {pieces: []string{"2\n" + pacmanText, pacmanText}},
		"counted rectangle":     {pieces: []string{"2\n" + rectangleText, rectangleText}},
		"smallest":              {pieces: []string{"1 2\nPP\n", "1 3\nRBO\n"}},
		"unspaced rectangle":    {pieces: []string{wideRectangle, wideRectangle}},
		"bare rectangle":        {pieces: []string{rectangleText[4:], rectangleText[4:]}},
		"blank line after":      {pieces: []string{marbleText + "\n", pacmanText + "\n\n"}},
		"start of the next":     {pieces: []string{marbleText + "3 ", pacmanText[2:]}},
		"invalid":               {pieces: []string{"2 3\n###\n#R\n", "1 3\nR.O\n", `{"grid":7}` + "\n", marbleText}},
		"JSON Lines":            {pieces: []string{`{"grid":"PP"}` + "\n", with(`"world":1`) + "\n"}},
		"JSON with no line end": {pieces: []string{pacmanJSON, "\n" + pacmanJSON}},
		"pretty JSON":           {pieces: []string{prettyJSON, "\n" + prettyJSON}},
		"array on one line":     {pieces: []string{"[" + pacmanJSON, ", " + pacmanJSON}, end: "]"},
		"array of lines":        {pieces: []string{"[\n  " + pacmanJSON, ",\n  " + prettyJSON}, end: "\n]\n"},
		"sokoban":               {pieces: []string{level + "\n", "; 2\n" + level + "\n", "#@$.#|5#\n"}},
		"sokoban with titles":   {pieces: []string{level + "Title: One\n", level + "By: me\nTitle: Two\n"}},
		"rushhour":              {pieces: []string{"ooBoAABooooxoooo\n", "02 ooBoAABooooxoooo 7\n"}},
		"rushhour rows":         {pieces: []string{carRows + "\n", carRows + "\n", "4 4\n" + carRows}},
		"mixed":                 {pieces: []string{marbleText, pacmanJSON + "\n", rectangleText, pacmanText}},
	} {
		t.Run(name, func(t *testing.T) {
			for _, way := range []string{"as it is", "CRLF", "CR", "bare UTF-16LE", "bare UTF-16BE", "gzip"} {
				save := savings()[way]
				var pieces []string
				for _, piece := range test.pieces {
					pieces = append(pieces, save(piece))
				}
				expectJobAfterEachPiece(t, pieces, save(test.end))
			}
			withMark := slices.Clone(test.pieces)
			withMark[0] = "\uFEFF" + withMark[0]
			expectJobAfterEachPiece(t, withMark, test.end)
			pieces, end := flushedGzip(test.pieces, test.end)
			expectJobAfterEachPiece(t, pieces, end)
		})
	}
}

// flushedGzip compresses pieces and their end as one member, with a flush after each piece.
func flushedGzip(pieces []string, end string) (zippedPieces []string, zippedEnd string) {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	for _, piece := range pieces {
		_, _ = io.WriteString(w, piece) // A buffer takes any write.
		_ = w.Flush()
		zippedPieces = append(zippedPieces, out.String())
		out.Reset()
	}
	_, _ = io.WriteString(w, end)
	_ = w.Close()
	return zippedPieces, out.String()
}

// The rows of a small grid look like counts, sizes and closing numbers, which makes the rules look ahead.
func TestSmallRectanglesAreYieldedBeforeMoreInputComes(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(15, 15))
	for range 300 {
		rows, cols := 2+random.IntN(2), 2+random.IntN(6)
		text := fmt.Sprintln(rows, cols)
		for range rows {
			cells := make([]string, cols)
			for i := range cells {
				cells[i] = fmt.Sprint(min(1, random.IntN(4)))
			}
			text += strings.Join(cells, " ") + "\n"
		}
		text += "1 1 1 1 2 2\n"
		expectJobAfterEachPiece(t, []string{text, text}, "")
	}
}

func TestStoppingWhileTheStreamStaysOpen(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{marbleText: marble, rectangleText: rectangle, pacmanJSON: pacman} {
		synctest.Test(t, func(t *testing.T) {
			r, w := io.Pipe()
			defer w.Close()
			var got string
			for job, err := range input.Read("f", io.MultiReader(strings.NewReader(text), r), input.Options{}) {
				if err != nil {
					t.Fatal(err)
				}
				got = describe(&job)
				break
			}
			if got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}
