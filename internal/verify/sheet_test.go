package verify_test

import (
	"bytes"
	"encoding/json"
	"iter"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/internal/verify"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

const (
	corner   = `{"kind":"marble","name":"corner","grid":["R.#B","..##",".O##"]}` + "\n" // DR or RD
	tooFar   = `{"kind":"marble","name":"far","grid":["R.#B","..##",".O##"],"max_moves":1}` + "\n"
	bothDrop = `{"kind":"marble","name":"both","grid":["BRO"],"meta":{"tier":1}}` + "\n"
	haunted  = `{"kind":"pacman","name":"haunted","grid":["P.PX",".G..","...."]}` + "\n" // EE
	standing = `{"kind":"rectangle","grid":["00"],"height":1,"width":1,"start":[1,1],"finish":[1,1]}` + "\n"
	noHole   = `{"kind":"marble","grid":["BR."]}` + "\n"
)

func solved(t *testing.T, puzzles string) iter.Seq2[*tasks.Result, error] {
	return chunk.SolveAll(t.Context(), input.Read("in", strings.NewReader(puzzles), input.Options{}), 0)
}

func problem(number int) *grid.Problem {
	if _, found, err := solver.ProblemNumbered(number); err == nil {
		return &found
	}
	return nil
}

func collect(t *testing.T, verdicts iter.Seq2[verify.Verdict, error]) (all []verify.Verdict, reasons string) {
	t.Helper()
	for v, err := range verdicts {
		if err != nil {
			t.Fatal(err)
		}
		all, reasons = append(all, v), reasons+" "+string(v.Reason)
	}
	return all, strings.TrimSpace(reasons)
}

func judged(t *testing.T, puzzles, answers string, number int) (all []verify.Verdict, reasons, leftover string) {
	t.Helper()
	sheet, err := verify.ReadSheet(strings.NewReader(answers))
	if err != nil {
		t.Fatal(err)
	}
	all, reasons = collect(t, sheet.Judge(solved(t, puzzles), problem(number)))
	return all, reasons, sheet.Leftover()
}

func TestReasons(t *testing.T) {
	for _, test := range []struct {
		puzzles, answers string
		problem          int
		want             string
	}{
		{strings.Repeat(corner, 7), "2\r\n\r\n3\r-1\ntwo\n2 RD\n2\nDR", 0, "ok wrong_count wrong_verdict malformed ok ok missing"},
		{strings.Repeat(corner, 4), "2\nRD\n2\n2\nDX\n3\nLDR\n", 15644, "ok malformed illegal_move not_shortest"},
		{corner + corner, "2\nDR\n2\n", 13460, "malformed ok"},
		{corner + corner + corner + bothDrop + tooFar, "1\n0\n2\n0\n1\n", 13459, "ok wrong_verdict malformed ok wrong_verdict"},
		{strings.Repeat(haunted, 6), "2 EE\n2 SE\n1 E\n3 EE\nIMPOSSIBLE\n-1", 0, "ok illegal_move does_not_win wrong_count wrong_verdict malformed"},
		{tooFar + tooFar + bothDrop + standing, "-1\n2\n1\n0\n", 0, "ok wrong_verdict wrong_verdict ok"},
		{noHole + noHole + corner + corner, "INVALID\n-1\nINVALID\nPENDING", 0, "ok wrong_verdict wrong_verdict missing"},
		{corner, "", 0, "missing"},
		{corner, "\xff\xfe2\x00\n\x00", 0, "ok"},

		{strings.Repeat(corner, 6), `{"path":"r, d"}
			{"path":["D","R"],"moves":2.0}
			{"moves":"2"}
			{"status":"solved"}
			{"moves":2.5}
			{"answer":2}`, 0, "ok ok ok malformed malformed malformed"},
		{strings.Repeat(tooFar, 4), `[{"status":"unsolvable"},{"moves":-1},{"status":"over_limit","path":"DR"},{"path":"DR"}]`, 0, "ok ok ok wrong_verdict"},
		{corner + corner + standing, "```json\n{\"moves\":\n{\"path\":\"DRL\"}\n{\"path\":\"\"}\n```", 0, "malformed illegal_move ok"},
		{corner, "{\n \"status\": \"solved\"\n}", 13459, "ok"},
		{corner + bothDrop + haunted, `{"name":"haunted","path":"EE"} {"id":"corner","moves":3}`, 0, "wrong_count missing ok"},
		{corner + haunted, `{"name":"corner","moves":2} {"name":"corner","moves":1} {"name":"haunted","moves":2}`, 0, "ok ok wrong_count"},
		{corner + corner, `{"name":"corner","moves":2} {"name":"corner","moves":1}`, 0, "ok wrong_count"},
		{standing, `{"name":"any","moves":0}`, 0, "ok"},
	} {
		if _, got, leftover := judged(t, test.puzzles, test.answers, test.problem); got != test.want || leftover != "" {
			t.Errorf("%q: got %q, want %q; leftover %q", test.answers, got, test.want, leftover)
		}
	}
}

func TestLeftover(t *testing.T) {
	for answers, want := range map[string]string{
		"2\n5\n6\n": `lines after the last puzzle's answer: 2, the first "5"`,
		`{"name":"corner","moves":2} {"name":"coroner","moves":2}`: `answers that match no puzzle: 1; the first is named "coroner"`,
	} {
		if _, _, got := judged(t, corner, answers, 0); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestVerdictsAsJSON(t *testing.T) {
	verdicts, _, _ := judged(t, bothDrop+standing, `{"name":"both","path":"LR","meta":"try 1"} {"moves":0}`, 0)
	got, err := json.Marshal(verdicts)
	if err != nil {
		t.Fatal(err)
	}
	want := `[{"name":"both","meta":{"tier":1},"correct":false,"reason":"illegal_move","expected_moves":null,"expected_status":"unsolvable",` +
		`"number":1,"detail":"illegal at move 2: R is not allowed there","answer_meta":"try 1"},` +
		`{"name":null,"meta":null,"correct":true,"reason":"ok","expected_moves":0,"expected_status":"solved","number":2}]`
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestOurOwnOutputIsRight(t *testing.T) {
	files, _ := os.ReadDir("../../examples")
	for _, file := range files {
		puzzles, _ := os.ReadFile("../../examples/" + file.Name())
		for _, opts := range []output.Options{{Format: output.JSONL}, {Format: output.Judge}, {Format: output.Judge, Problem: problem(15644)}} {
			var answers bytes.Buffer
			w, want := output.NewWriter(&answers, opts), ""
			for r, err := range solved(t, string(puzzles)) {
				if err != nil || r.Error != "" || w.Write(r) != nil || w.Flush() != nil {
					t.Fatalf("%s: %v, %+v", file.Name(), err, r)
				}
				want += " ok"
			}
			if _, got, leftover := judged(t, string(puzzles), answers.String(), 0); got != want[1:] || leftover != "" {
				t.Errorf("%s as %s: %s; leftover %q", file.Name(), opts.Format, got, leftover)
			}
		}
	}
}

func FuzzSheet(f *testing.F) {
	for _, seed := range []string{"2\nDR\n-1", `[{"name":1,"path":[]},null]`, "{", `{"moves":1e99}`, "[]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, answers string) {
		sheet, err := verify.ReadSheet(strings.NewReader(answers))
		if err != nil {
			return
		}
		all, _ := collect(t, sheet.Judge(solved(t, corner+haunted+standing+noHole), nil))
		if _, err := json.Marshal(all); err != nil || len(all) < 4 {
			t.Errorf("%d verdicts, %v; leftover %q", len(all), err, sheet.Leftover())
		}
	})
}
