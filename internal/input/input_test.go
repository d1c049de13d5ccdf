package input_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"iter"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/tasks"
)

// One board of each kind, as text and as describe shows it.
const (
	marbleRows = "#######\n#.O..B#\n#R#...#\n#######\n"
	marbleText = "4 7\n" + marbleRows
	marble     = "marble #######/#.O..B#/#R#...#/#######"

	pacmanRows = ".X..\nP..G\n..XP\n"
	pacmanText = "3 4\n" + pacmanRows
	pacman     = "pacman .X../P..G/..XP"

	rectangleRows = "1 1 0\n0 0 0\n0 0 1\n"
	rectangleText = "3 3\n" + rectangleRows + "1 2 2 1 3 1\n"
	rectangle     = "rectangle 110/000/001 [1 2 2 1 3 1]"

	pacmanJSON = `{"kind":"pacman","grid":[".X..","P..G","..XP"]}`
)

func describe(job *tasks.Job) string {
	p := job.Puzzle
	if job.Fault != nil {
		return fmt.Sprintf("invalid at %d: %s", job.Fault.Line, job.Fault.Cause)
	}
	if err := p.Check(); err != nil {
		return fmt.Sprintf("invalid at %d: %v", job.Line, err)
	}
	var rows []string
	for row := range p.Rows {
		rows = append(rows, string(p.Row(row)))
	}
	text := p.Kind.Name + " " + strings.Join(rows, "/")
	if len(p.Params) > 0 {
		text += fmt.Sprint(" ", p.Params)
	}
	return text
}

func collect(stream iter.Seq2[tasks.Job, error]) (jobs []tasks.Job, err error) {
	for job, err := range stream {
		if err != nil {
			return jobs, err
		}
		job.Puzzle.Cells = bytes.Clone(job.Puzzle.Cells)
		jobs = append(jobs, job)
	}
	return jobs, nil
}

func read(text string, opts input.Options) ([]tasks.Job, error) {
	return collect(input.Read("f", strings.NewReader(text), opts))
}

// expect checks the jobs in text, as describe shows them, and that more kinds change none of them.
func expect(t *testing.T, text string, want ...string) {
	t.Helper()
	for _, config := range []input.Config{{}, {MoreKinds: carefulKinds}} {
		r := iotest.OneByteReader(strings.NewReader(text))
		jobs, err := collect(input.Read("f", r, input.Options{}.With(config)))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for i := range jobs {
			got = append(got, describe(&jobs[i]))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("reading %.400q (-want +got):\n%s", text, diff)
		}
	}
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text) // A buffer takes any write.
	_ = w.Close()
	return out.String()
}

func TestUnreadableInput(t *testing.T) {
	t.Parallel()
	zipped := gzipped(strings.Repeat(marbleText, 100))
	for name, test := range map[string]struct{ text, want string }{
		"empty":          {"", "f: no puzzle"},
		"prose":          {"Nothing here.\nGo, Bob!\n", "f: no puzzle"},
		"answers":        {"1\n0\n1\n1\n10\n11\n-1\n3 NES\n", "f: no puzzle"},
		"results in CSV": {"id,kind,name,status,moves\n", "results in CSV"},
		"empty array":    {"[]\n", "f: no puzzle"},
		"binary":         {"PK\x03\x04\x00\x00\x08\x00\n###\n", "not a text file"},
		"cut gzip":       {zipped[:len(zipped)-12], "gzip"},
		"cut gzip start": {zipped[:5], "gzip"},
		"cut array":      {"[" + pacmanJSON + ",\n", "never closed"},
	} {
		jobs, err := read(test.text, input.Options{})
		if !errors.Is(err, tasks.ErrInvalid) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want an ErrInvalid that says %q", name, err, test.want)
		}
		for _, job := range jobs {
			if job.Fault != nil {
				t.Errorf("%s: the error was also blamed on a puzzle: %s", name, job.Fault.Cause)
			}
		}
	}
}

func TestReadErrorsStayMatchable(t *testing.T) {
	t.Parallel()
	broken := errors.New("broken")
	many := strings.Repeat(marbleText, 100)
	for _, text := range []string{"", many + "4 7\n####", gzipped(many)[:40], strings.Repeat(pacmanJSON, 20)[:700]} {
		r := io.MultiReader(strings.NewReader(text), iotest.ErrReader(broken))
		jobs, err := collect(input.Read("f", r, input.Options{}))
		if !errors.Is(err, broken) || errors.Is(err, tasks.ErrInvalid) {
			t.Errorf("got %v, want the reader's error alone", err)
		}
		if len(jobs) > 0 && jobs[len(jobs)-1].Fault != nil {
			t.Errorf("the failed read made an invalid puzzle: %s", jobs[len(jobs)-1].Fault.Cause)
		}
	}
}

func TestResultsInCSVAreMatchable(t *testing.T) {
	t.Parallel()
	_, err := read("id,kind,name,status,moves\n", input.Options{})
	if !errors.Is(err, input.ErrResultsCSV) {
		t.Errorf("got %v, want ErrResultsCSV", err)
	}
}

func TestMaxBytesCountsDecompressedBytes(t *testing.T) {
	t.Parallel()
	text := strings.Repeat(marbleText, 1000)
	size := int64(len(text))
	if _, err := read(gzipped(text), input.Options{MaxBytes: size}); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if _, err := read(gzipped(text), input.Options{MaxBytes: size - 1}); !errors.Is(err, input.ErrTooLarge) {
		t.Errorf("past the limit: got %v, want ErrTooLarge", err)
	}
}

func TestStoppingEarly(t *testing.T) {
	t.Parallel()
	array := "[" + pacmanJSON + "," + pacmanJSON + "]"
	for _, text := range []string{marbleText + marbleText, array, "4 7\n4 7\n" + marbleText} {
		for _, err := range input.Read("f", strings.NewReader(text), input.Options{}) {
			if err != nil {
				t.Error(err)
			}
			break // One more yield would panic.
		}
	}
}

// This test is not parallel, since it measures what the whole process allocates.
func TestRefusalsAllocateLittle(t *testing.T) {
	row := strings.Repeat("0", 5000) + "\n"
	for name, test := range map[string]struct {
		text string
		most uint64
	}{
		"size line":   {"2000000000 2000000000\n" + rectangleRows + "1 1 1 1 2 2\n", 1 << 20},
		"sized board": {"5000 5000\n" + strings.Repeat(row, 5000) + "1 1 1 1 2 2\n", 1 << 20},
		"wide board":  {strings.Repeat(row, 5000) + "1 1 1 1 2 2\n", 1 << 20},
		"tall board":  {strings.Repeat("#..#\n", 1<<18) + "#RB#\n\n", 1 << 20},
		"long line":   {strings.Repeat("#", 20<<20) + "\n\n", 4 << 20},
		"long string": {`{"grid":"` + strings.Repeat("#", 20<<20) + "\"}\n", 8 << 20},
		"nesting":     {`{"meta":` + strings.Repeat("[", 2<<20) + "\n", 1 << 20},
	} {
		text := test.text + pacmanJSON
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		jobs, err := read(text, input.Options{})
		runtime.ReadMemStats(&after)
		if err != nil || len(jobs) != 2 {
			t.Fatalf("%s: got %d jobs and %v, want two", name, len(jobs), err)
		}
		first, second := describe(&jobs[0]), describe(&jobs[1])
		if !strings.Contains(first, "limit") || second != pacman {
			t.Errorf("%s: got %q and %q, want one over a limit and then the next", name, first, second)
		}
		if used := after.TotalAlloc - before.TotalAlloc; used > test.most {
			t.Errorf("%s: allocated %d bytes, want at most %d", name, used, test.most)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	const wall, floor = "##########\n", "#..#.....#\n"
	small := wall + "#R..O...B#\n" + strings.Repeat(floor, 7) + wall
	large := strings.Repeat(strings.Repeat("0 0 1 0 ", 250)[:1999]+"\n", 1000)
	for _, test := range []struct {
		name, board string
		count       int
	}{
		{"marble", "10 10\n" + small, 50_000},
		{"marble-crlf", strings.ReplaceAll("10 10\n"+small, "\n", "\r\n"), 50_000},
		{"marble-json", `{"kind":"marble","grid":["` + strings.Join(strings.Fields(small), `","`) + "\"]}\n", 50_000},
		{"rectangle", "1000 1000\n" + large + "1 1 1 1 9 9\n", 20},
	} {
		b.Run(test.name, func(b *testing.B) {
			text := strings.Repeat(test.board, test.count)
			b.ReportAllocs()
			for b.Loop() {
				for job, err := range input.Read("f", strings.NewReader(text), input.Options{}) {
					if err != nil || job.Fault != nil {
						b.Fatal(err, job.Fault)
					}
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*test.count), "ns/board")
		})
	}
}
