package verify_test

import (
	"bytes"
	"encoding/json"
	"iter"
	"os"
	"path/filepath"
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
		all = append(all, v)
		reasons += " " + string(v.Reason)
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

// A sheetCase is some answers to some puzzles, and the reasons that they should get.
type sheetCase struct {
	puzzles, answers string
	problem          int
	want             string
}

func checkReasons(t *testing.T, cases []sheetCase) {
	t.Helper()
	for _, c := range cases {
		_, got, leftover := judged(t, c.puzzles, c.answers, c.problem)
		if got != c.want || leftover != "" {
			t.Errorf("%.200q: got %q, want %q; leftover %q", c.answers, got, c.want, leftover)
		}
	}
}

func TestKindsWithoutAJudge(t *testing.T) {
	const level = `{"grid":"#@-$.#"}` + "\n"          // rR
	const cars = `{"grid":"ooBoAABooooxoooo"}` + "\n" // B+2 A+2
	checkReasons(t, []sheetCase{
		{
			puzzles: strings.Repeat(level, 6),
			answers: "2\n2 rR\n2 RR\n4 rlrR\n1 l\n-1\n",
			want:    "ok ok ok not_shortest illegal_move wrong_verdict",
		},
		{
			puzzles: strings.Repeat(cars, 5),
			answers: "2\n2 B+2 A+2\n2\nB+2 A+2\n3 B+1 B+1 A+2\n7\n",
			want:    "ok ok ok not_shortest wrong_count",
		},
		{
			puzzles: strings.Repeat(cars, 4),
			answers: `{"path":"b+2, a+2"} {"path":["B+2","A+2"],"moves":2} {"path":"A+2"} {"path":"B+2"}`,
			want:    "ok ok illegal_move does_not_win",
		},
	})
}

func TestJudgeOutput(t *testing.T) {
	checkReasons(t, []sheetCase{
		{
			puzzles: strings.Repeat(corner, 7),
			answers: "2\r\n\r\n3\r-1\ntwo\n2 RD\n2\nDR",
			want:    "ok wrong_count wrong_verdict malformed ok ok missing",
		},
		{
			puzzles: strings.Repeat(corner, 4),
			answers: "2\nRD\n2\n2\nDX\n3\nLDR\n",
			problem: 15644,
			want:    "ok malformed illegal_move not_shortest",
		},
		{puzzles: corner + corner, answers: "2\nDR\n2\n", problem: 13460, want: "malformed ok"},
		{
			puzzles: corner + corner + corner + bothDrop + tooFar,
			answers: "1\n0\n2\n0\n1\n",
			problem: 13459,
			want:    "ok wrong_verdict malformed ok wrong_verdict",
		},
		{
			puzzles: strings.Repeat(haunted, 6),
			answers: "2 EE\n2 SE\n1 E\n3 EE\nIMPOSSIBLE\n-1",
			want:    "ok illegal_move does_not_win wrong_count wrong_verdict malformed",
		},
		{
			puzzles: tooFar + tooFar + bothDrop + standing,
			answers: "-1\n2\n1\n0\n",
			want:    "ok wrong_verdict wrong_verdict ok",
		},
		{
			puzzles: noHole + noHole + corner + corner,
			answers: "INVALID\n-1\nINVALID\nPENDING",
			want:    "ok wrong_verdict wrong_verdict missing",
		},
		{puzzles: corner, answers: "", want: "missing"},
		{puzzles: corner, answers: "\xff\xfe2\x00\n\x00", want: "ok"},
	})
}

func TestJSONAnswers(t *testing.T) {
	checkReasons(t, []sheetCase{
		{
			puzzles: strings.Repeat(corner, 7),
			answers: `{"path":"r, d"}
				{"path":["D","R"],"moves":2.0}
				{"moves":"2"}
				{"Moves":3,"MOVES":2,"path":null}
				{"status":"solved"}
				{"moves":2.5}
				{"guess":2}`,
			want: "ok ok ok ok malformed malformed malformed",
		},
		{
			puzzles: strings.Repeat(tooFar, 4),
			answers: `[{"status":"unsolvable"},{"moves":-1},{"status":"over_limit","path":"DR"},{"path":"DR"}]`,
			want:    "ok ok ok wrong_verdict",
		},
		{puzzles: corner, answers: "{\n \"status\": \"solved\"\n}", problem: 13459, want: "ok"},
		{puzzles: corner, answers: `{"path":"D` + strings.Repeat(" ", 2<<20) + `R"}`, want: "ok"},
	})
}

func TestJSONLayouts(t *testing.T) {
	const right = `{"moves":2}`
	var cases []sheetCase
	for answers, want := range map[string]string{
		right + " " + right + " " + right:                         "ok ok ok",
		"{\"a\":\n0} null " + right:                               "malformed malformed ok",
		"null 7 " + right:                                         "malformed malformed ok",
		"[null,\n7," + right + "]":                                "malformed malformed ok",
		"[" + right + ",\n" + right + `,{"moves":2,},]`:           "ok ok ok",
		"{\n\"meta\":[\n{}\n],\n\"moves\":2\n}\n[1]\n" + right:    "ok malformed ok",
		"```json\n{\n\"moves\":2\n}\n" + right + right + "\n```":  "ok ok ok",
		"```json\n{\"moves\":\n" + right + "\n" + right + "\n```": "malformed ok ok",
		"{\"moves\":\nsorry\n  " + right:                          "malformed malformed ok",
		right + "\n" + right + " or 3\n\n" + right:                "ok malformed ok",
		right + "\r\n[" + right + "," + right + "]\r\n" + right:   "ok malformed ok",
		right + "\n// no answer\n" + right:                        "ok malformed ok",
	} {
		cases = append(cases, sheetCase{puzzles: strings.Repeat(corner, 3), answers: answers, want: want})
	}
	checkReasons(t, cases)
}

func TestAnswersByName(t *testing.T) {
	checkReasons(t, []sheetCase{
		{
			puzzles: corner + bothDrop + haunted,
			answers: `{"name":"haunted","path":"EE"} {"id":"corner","moves":3}`,
			want:    "wrong_count missing ok",
		},
		{
			puzzles: corner + haunted,
			answers: `{"name":"corner","moves":2} {"name":"corner","moves":1} {"name":"haunted","moves":2}`,
			want:    "ok ok wrong_count",
		},
		{
			puzzles: corner + corner,
			answers: `{"name":"corner","moves":2} {"name":"corner","moves":1}`,
			want:    "ok wrong_count",
		},
		{puzzles: standing, answers: `{"name":"any","moves":0}`, want: "ok"},
	})
}

func TestLeftover(t *testing.T) {
	const misnamed = `{"name":"corner","moves":2} {"name":"coroner","moves":2}`
	for answers, want := range map[string]string{
		"2\n5\n6\n": `lines after the last puzzle's answer: 2, the first "5"`,
		misnamed:    `answers that match no puzzle: 1; the first is named "coroner"`,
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
	want := `[{"name":"both","meta":{"tier":1},"correct":false,"reason":"illegal_move",` +
		`"expected_moves":null,"expected_status":"unsolvable","number":1,"score":0,"path":"LR",` +
		`"detail":"the answer's path (LR) is illegal at move 2: R is not allowed there: the blue marble would drop",` +
		`"answer_meta":"try 1"},` +
		`{"name":null,"meta":null,"correct":true,"reason":"ok",` +
		`"expected_moves":0,"expected_status":"solved","number":2,"score":1,"path":null}]`
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// ownAnswers solves the puzzles, and returns what is written for them and how many they are.
func ownAnswers(t *testing.T, puzzles string, opts output.Options) (answers string, count int) {
	t.Helper()
	var text bytes.Buffer
	w := output.NewWriter(&text, opts)
	for result, err := range solved(t, puzzles) {
		if err != nil || result.Error != "" {
			t.Fatalf("got %+v and %v", result, err)
		}
		if err := w.Write(result); err != nil {
			t.Fatal(err)
		}
		count++
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	return text.String(), count
}

func TestOurOwnOutputIsRight(t *testing.T) {
	files, err := filepath.Glob("../../examples/*")
	if err != nil || len(files) == 0 {
		t.Fatalf("no examples: %v", err)
	}
	formats := []output.Options{
		{Format: output.JSONL},
		{Format: output.Judge},
		{Format: output.Judge, Problem: problem(15644)},
	}
	for _, file := range files {
		puzzles, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, opts := range formats {
			answers, count := ownAnswers(t, string(puzzles), opts)
			want := strings.TrimSpace(strings.Repeat("ok ", count))
			checkReasons(t, []sheetCase{{puzzles: string(puzzles), answers: answers, want: want}})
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
