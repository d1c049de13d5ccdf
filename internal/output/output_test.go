package output_test

import (
	"encoding/csv"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

func results(t *testing.T) []tasks.Result {
	t.Helper()
	puzzle := func(kind, rows string, params ...int) solver.Puzzle {
		p, err := solver.NewPuzzle(kind, strings.Fields(rows), params...)
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	all := []tasks.Result{
		{Job: tasks.Job{Puzzle: puzzle("marble", "BRO"), Name: "구슬", Meta: []byte(`{"a":1}`)}, Outcome: tasks.Outcome{Status: tasks.Solved, Path: "R"}},
		{Job: tasks.Job{Puzzle: puzzle("pacman", "P.PX"), File: "a.txt", Line: 2}, Outcome: tasks.Outcome{Status: tasks.Solved, Path: "EE"}},
		{Job: tasks.Job{Puzzle: puzzle("rectangle", "010", 1, 1, 1, 1, 1, 3)}, Outcome: tasks.Outcome{Status: tasks.Unsolvable}},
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
	if err := errors.Join(w.Flush(), w.Flush()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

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
		"text": {output.Options{}, `b:1  구슬     marble     solved      1 move   R
b:2  a.txt:2  pacman     solved      2 moves  EE
b:3           rectangle  unsolvable
b:4                      invalid              no \x1b[2J rows
`},
		"jsonl": {output.Options{Format: output.JSONL}, `{"id":"b:1","kind":"marble","name":"구슬","status":"solved","moves":1,"path":"R","meta":{"a":1}}
{"id":"b:2","kind":"pacman","status":"solved","moves":2,"path":"EE","source":"a.txt:2"}
{"id":"b:3","kind":"rectangle","status":"unsolvable"}
{"id":"b:4","status":"invalid","error":"no \u001b[2J rows"}
`},
		"csv with puzzles": {output.Options{Format: output.CSV, Puzzles: true}, `id,kind,name,status,moves,path,error,source,meta,grid,params,max_moves
b:1,marble,구슬,solved,1,R,,,"{""a"":1}",BRO,,10
b:2,pacman,,solved,2,EE,,a.txt:2,,P.PX,,0
b:3,rectangle,,unsolvable,,,,,,010,1 1 1 1 1 3,0
b:4,,,invalid,,,no \x1b[2J rows,,,,,
`},
		"judge":              {output.Options{Format: output.Judge}, "1\n2 EE\n-1\nINVALID\n"},
		"judge of a sibling": {output.Options{Format: output.Judge, Problem: problem(t, 15644)}, "1\nR\n2 EE\n-1\nINVALID\n"},
		"judge with puzzles": {output.Options{Format: output.Judge, Puzzles: true}, "1 3\nBRO\n1\n1 4\nP.PX\n1 3\n0 1 0\n1 1 1 1 1 3\n"},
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
		{13459, tasks.Solved, "1\n"}, {13459, tasks.OverLimit, "0\n"}, {13460, tasks.OverLimit, "-1\n"}, {15653, tasks.Solved, "2\n"},
		{13460, tasks.Failed, "FAILED\n"}, {13460, tasks.Canceled, "CANCELED\n"}, {13460, tasks.Pending, "PENDING\n"},
	} {
		r.Status = test.status
		if got := string(output.AppendAnswer(nil, &r, problem(t, test.problem))); got != test.want {
			t.Errorf("%d, %s: got %q, want %q", test.problem, test.status, got, test.want)
		}
	}
}

func TestTextShortensPathsAndShowsBoards(t *testing.T) {
	r := results(t)[1]
	r.Path = strings.Repeat("E", 500) + "N"
	want := "b:2  a.txt:2  pacman  solved  501 moves  " + strings.Repeat("E", 27) + "...EEEEEEEEEN\n    1 4\n    P.PX\n\n"
	if got := written(t, output.Options{Puzzles: true}, r); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := written(t, output.Options{Color: true}, r); !strings.Contains(got, "\x1b[32msolved\x1b[0m") {
		t.Errorf("no green status in %q", got)
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", " @SUM(A1)": "' @SUM(A1)", "-2": "'-2", "+2": "'+2", "\tx": "'\tx", "＝1": "'＝1",
		"a=b": "a=b", "two\nlines, \"quoted\"": "two\nlines, \"quoted\"",
	} {
		r := tasks.Result{Job: tasks.Job{Name: text, File: text, Line: 3, Meta: []byte(text)}, Outcome: tasks.Outcome{Error: text}}
		rows, err := csv.NewReader(strings.NewReader(written(t, output.Options{Format: output.CSV}, r))).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff([]string{":0", "", want, "", "", "", want, want + ":3", want}, rows[1]); diff != "" {
			t.Errorf("%q (-want +got):\n%s", text, diff)
		}
	}
}

func TestCSVWithoutRowsHasItsHeader(t *testing.T) {
	if got := written(t, output.Options{Format: output.CSV}); got != "id,kind,name,status,moves,path,error,source,meta\n" {
		t.Errorf("got %q", got)
	}
}

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		"café 구슬": "café 구슬", "a\x1b[31m\r\n": `a\x1b[31m\r\n`, "\u009b\x9b\x7f": `\u009b\x9b\x7f`, "x\u202ey\u2028": `x\u202ey\u2028`,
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

func TestStreamsWithoutAllocating(t *testing.T) {
	r := &results(t)[1]
	for _, format := range []output.Format{output.JSONL, output.Judge} {
		w := output.NewWriter(io.Discard, output.Options{Format: format})
		if allocs := testing.AllocsPerRun(10000, func() { _ = w.Write(r) }); allocs != 0 {
			t.Errorf("%s: %v allocations a result", format, allocs)
		}
	}
}

func TestWriteErrorsStick(t *testing.T) {
	reader, closed := io.Pipe()
	_ = reader.Close()
	w, r := output.NewWriter(closed, output.Options{}), &results(t)[0]
	_ = w.Write(r)
	if flush, write := w.Flush(), w.Write(r); !errors.Is(flush, io.ErrClosedPipe) || !errors.Is(write, io.ErrClosedPipe) {
		t.Errorf("got %v, then %v", flush, write)
	}
}
