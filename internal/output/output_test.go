package output_test

import (
	"encoding/csv"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

func results(t *testing.T) []tasks.Result {
	t.Helper()
	all := []tasks.Result{
		{
			Job:     tasks.Job{Puzzle: testbed.Puzzle(t, "marble", "BRO"), Name: "구슬", Meta: []byte(`{"a":1}`)},
			Outcome: tasks.Outcome{Status: tasks.Solved, Path: "R"},
		},
		{
			Job:     tasks.Job{Puzzle: testbed.Puzzle(t, "pacman", "P.PX"), File: "a.txt", Line: 2},
			Outcome: tasks.Outcome{Status: tasks.Solved, Path: "EE"},
		},
		{
			Job:     tasks.Job{Puzzle: testbed.Puzzle(t, "rectangle", "010 000", 2, 1, 1, 1, 1, 3)},
			Outcome: tasks.Outcome{Status: tasks.Unsolvable},
		},
		{Outcome: tasks.Outcome{Status: tasks.Invalid, Error: "no \x1b[2J rows"}},
	}
	for i := range all {
		all[i].ID = tasks.JobID{Batch: "b", Number: i + 1}
	}
	return all
}

func written(t *testing.T, opts output.Options, results ...tasks.Result) string {
	t.Helper()
	var out strings.Builder
	w := output.NewWriter(&out, opts)
	for i := range results {
		if err := w.Write(&results[i]); err != nil {
			t.Fatal(err)
		}
	}
	for range 2 { // The second Flush must add nothing.
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}
	}
	return out.String()
}

func lines(texts ...string) string { return strings.Join(texts, "\n") + "\n" }

func problem(t *testing.T, number int) *grid.Problem {
	t.Helper()
	_, found, err := solver.ProblemNumbered(number)
	if err != nil {
		t.Fatal(err)
	}
	return &found
}

func TestFormats(t *testing.T) {
	for name, test := range map[string]struct {
		opts output.Options
		want string
	}{
		"text": {
			opts: output.Options{},
			want: lines(
				`b:1  구슬     marble     solved      1 move   R`,
				`b:2  a.txt:2  pacman     solved      2 moves  EE`,
				`b:3           rectangle  unsolvable`,
				`b:4                      invalid              no \x1b[2J rows`,
			),
		},
		"jsonl": {
			opts: output.Options{Format: output.JSONL},
			want: lines(
				`{"id":"b:1","kind":"marble","name":"구슬","status":"solved","moves":1,"path":"R","meta":{"a":1}}`,
				`{"id":"b:2","kind":"pacman","status":"solved","moves":2,"path":"EE","source":"a.txt:2"}`,
				`{"id":"b:3","kind":"rectangle","status":"unsolvable"}`,
				`{"id":"b:4","status":"invalid","error":"no \u001b[2J rows"}`,
			),
		},
		"csv with puzzles": {
			opts: output.Options{Format: output.CSV, Puzzles: true},
			want: lines(
				`id,kind,name,status,moves,path,error,source,meta,grid,params,max_moves`,
				`b:1,marble,구슬,solved,1,R,,,"{""a"":1}",BRO,,10`,
				`b:2,pacman,,solved,2,EE,,a.txt:2,,P.PX,,0`,
				`b:3,rectangle,,unsolvable,,,,,,010/000,2 1 1 1 1 3,0`,
				`b:4,,,invalid,,,no \x1b[2J rows,,,,,`,
			),
		},
		"judge": {
			opts: output.Options{Format: output.Judge},
			want: lines("1", "2 EE", "-1", "INVALID"),
		},
		"judge of another problem": {
			opts: output.Options{Format: output.Judge, Problem: problem(t, 15644)},
			want: lines("1", "R", "2 EE", "-1", "INVALID"),
		},
		"judge with puzzles": {
			opts: output.Options{Format: output.Judge, Puzzles: true},
			want: lines("1 3", "BRO") + lines("1", "1 4", "P.PX") + lines("2 3", "0 1 0", "0 0 0", "2 1 1 1 1 3"),
		},
	} {
		if diff := cmp.Diff(test.want, written(t, test.opts, results(t)...)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestJudgeAnswers(t *testing.T) {
	r := results(t)[0]
	r.Path = "LR"
	for _, test := range []struct {
		problem int
		status  tasks.Status
		want    string
	}{
		{problem: 13459, status: tasks.Solved, want: "1\n"},
		{problem: 13459, status: tasks.OverLimit, want: "0\n"},
		{problem: 13460, status: tasks.OverLimit, want: "-1\n"},
		{problem: 15653, status: tasks.Solved, want: "2\n"},
		{problem: 13460, status: tasks.Failed, want: "FAILED\n"},
		{problem: 13460, status: tasks.Canceled, want: "CANCELED\n"},
		{problem: 13460, status: tasks.Pending, want: "PENDING\n"},
	} {
		r.Status = test.status
		if got := string(output.AppendAnswer(nil, &r, problem(t, test.problem))); got != test.want {
			t.Errorf("%d, %s: got %q, want %q", test.problem, test.status, got, test.want)
		}
	}
}

func TestTextShortensPathsOnRequestAndShowsBoards(t *testing.T) {
	r := results(t)[1]
	r.Path = strings.Repeat("E", 500) + "N"
	shortPath := strings.Repeat("E", 27) + "...EEEEEEEEEN"
	want := lines("b:2  a.txt:2  pacman  solved  501 moves  "+shortPath, "    1 4", "    P.PX", "")
	if got := written(t, output.Options{Puzzles: true, ShortPaths: true}, r); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := written(t, output.Options{}, r); !strings.HasSuffix(got, "  "+r.Path+"\n") {
		t.Errorf("the path is not whole in %q", got)
	}
	if got := written(t, output.Options{Color: true}, r); !strings.Contains(got, "\x1b[32msolved\x1b[0m") {
		t.Errorf("no green status in %q", got)
	}
}

// texts are of the sorts whose width is not their number of characters.
var texts = map[string]struct {
	text  string
	width int
}{
	"nothing":                    {text: "", width: 0},
	"ASCII":                      {text: "level-17", width: 8},
	"Hangul":                     {text: "구슬", width: 4},
	"Hangul amid ASCII":          {text: "a-구슬 탈출-17", width: 14},
	"Hangul as separate letters": {text: "\u1100\u116e\u1109\u1173\u11af", width: 4},
	"combining marks":            {text: "e\u0301te\u0301\u0323", width: 3},
	"an enclosing mark":          {text: "a\u20dd", width: 1},
	"an emoji":                   {text: "\U0001f47b", width: 2},
	"emoji with joiners":         {text: "\U0001f468\u200d\U0001f469\u200d\U0001f467", width: 2},
	"an emoji with a skin tone":  {text: "\U0001f44d\U0001f3fd!", width: 3},
	"a symbol shown as an emoji": {text: "\u2764\ufe0f", width: 2},
	"a flag":                     {text: "\U0001f1f0\U0001f1f7", width: 2},
}

func TestTextAlignsColumnsByWidth(t *testing.T) {
	const widest = "the-widest-name"
	for name, test := range texts {
		if got := output.Width(test.text); got != test.width {
			t.Errorf("%s: got a width of %d, want %d", name, got, test.width)
		}
		first, second := results(t)[0], results(t)[0]
		first.Name = test.text
		second.Name = widest
		padding := strings.Repeat(" ", len(widest)-test.width)
		want := lines(
			"b:1  "+test.text+padding+"  marble  solved  1 move  R",
			"b:1  "+widest+"  marble  solved  1 move  R",
		)
		if diff := cmp.Diff(want, written(t, output.Options{}, first, second)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1":                   "'=1+1",
		" @SUM(A1)":              "' @SUM(A1)",
		"-2":                     "'-2",
		"+2":                     "'+2",
		"\tx":                    "'\tx",
		"＝1":                     "'＝1",
		"a=b":                    "a=b",
		"two\nlines, \"quoted\"": "two\nlines, \"quoted\"",
	} {
		r := tasks.Result{
			Job:     tasks.Job{Name: text, File: text, Line: 3, Meta: []byte(text)},
			Outcome: tasks.Outcome{Error: text},
		}
		file := written(t, output.Options{Format: output.CSV}, r)
		rows, err := csv.NewReader(strings.NewReader(file)).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff([]string{":0", "", want, "", "", "", want, want + ":3", want}, rows[1]); diff != "" {
			t.Errorf("%q (-want +got):\n%s", text, diff)
		}
	}
}

func TestCSVQuotesWhatSomeSpreadsheetsSplitAt(t *testing.T) {
	for _, name := range []string{"a;=1", "a\t=1"} {
		file := written(t, output.Options{Format: output.CSV}, tasks.Result{Job: tasks.Job{Name: name}})
		if !strings.Contains(file, `,"`+name+`",`) {
			t.Errorf("%q is not quoted in %q", name, file)
		}
	}
}

func TestCSVWithoutRowsHasItsHeader(t *testing.T) {
	got := written(t, output.Options{Format: output.CSV})
	if got != "id,kind,name,status,moves,path,error,source,meta\n" {
		t.Errorf("got %q", got)
	}
}

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		"café 구슬":        "café 구슬",
		"a\x1b[31m\r\n":  `a\x1b[31m\r\n`,
		"\u009b\x9b\x7f": `\u009b\x9b\x7f`,
		"x\u202ey\u2028": `x\u202ey\u2028`,
	} {
		if got := output.Printable(text); got != want {
			t.Errorf("Printable(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestParseFormat(t *testing.T) {
	if format, err := output.ParseFormat("JSON"); format != output.JSONL || err != nil {
		t.Errorf("JSON: got %q, %v", format, err)
	}
	if _, err := output.ParseFormat("xml"); !errors.Is(err, tasks.ErrInvalid) {
		t.Errorf("xml: got %v", err)
	}
}

func TestWritesBeforeItIsFlushed(t *testing.T) {
	r := &results(t)[1]
	for _, format := range []output.Format{output.Text, output.JSONL, output.CSV, output.Judge} {
		var out strings.Builder
		w := output.NewWriter(&out, output.Options{Format: format})
		for range 20_000 {
			if err := w.Write(r); err != nil {
				t.Fatal(err)
			}
		}
		if out.Len() == 0 {
			t.Errorf("%s: 20,000 results are all held in memory", format)
		}
	}
}

func TestStreamsWithoutAllocating(t *testing.T) {
	r := &results(t)[1]
	for _, format := range []output.Format{output.JSONL, output.Judge} {
		w := output.NewWriter(io.Discard, output.Options{Format: format})
		allocs := testing.AllocsPerRun(10000, func() { _ = w.Write(r) })
		if allocs != 0 {
			t.Errorf("%s: %v allocations a result", format, allocs)
		}
	}
}

func TestWriteErrorsStick(t *testing.T) {
	reader, closed := io.Pipe()
	_ = reader.Close()
	w := output.NewWriter(closed, output.Options{})
	r := &results(t)[0]
	if err := w.Write(r); err != nil {
		t.Fatalf("a write that only fills the buffer: %v", err)
	}
	if err := w.Flush(); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("the flush: got %v", err)
	}
	if err := w.Write(r); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("the next write: got %v", err)
	}
}

func TestCountsOfPathsAreAlignedInText(t *testing.T) {
	var results []tasks.Result
	for i, paths := range []int{1, 20} {
		results = append(results, tasks.Result{
			ID:      tasks.JobID{Batch: "b", Number: i + 1},
			Outcome: tasks.Outcome{Status: tasks.Solved, Path: "RD", Paths: paths},
		})
	}
	const want = "" +
		"b:1  solved  2 moves   1 path   RD\n" +
		"b:2  solved  2 moves  20 paths  RD\n"
	if diff := cmp.Diff(want, written(t, output.Options{}, results...)); diff != "" {
		t.Error(diff)
	}
}
