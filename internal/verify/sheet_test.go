package verify_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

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

// judged returns the verdicts, their reasons, and any warnings.
func judged(t *testing.T, puzzles, answers string, number int) (all []verify.Verdict, reasons, warnings string) {
	t.Helper()
	return judgedWith(t, puzzles, answers, verify.SheetOptions{Judge: verify.Judge{Problem: problem(number)}})
}

func judgedWith(
	t *testing.T, puzzles, answers string, opts verify.SheetOptions,
) (all []verify.Verdict, reasons, warnings string) {
	t.Helper()
	opts.Warn = func(text string) { warnings += text }
	jobs := input.Read("in", strings.NewReader(puzzles), input.Options{})
	sheet, err := verify.ReadSheet(t.Context(), jobs, iotest.HalfReader(strings.NewReader(answers)), opts)
	if err != nil {
		t.Fatal(err)
	}
	defer sheet.Close()
	all, reasons = collect(t, sheet.Verdicts(t.Context()))
	return all, reasons, warnings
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
		_, got, warnings := judged(t, c.puzzles, c.answers, c.problem)
		if got != c.want || strings.Contains(warnings, "match no puzzle") {
			t.Errorf("%.200q: got %q, want %q; warnings %q", c.answers, got, c.want, warnings)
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
		{
			puzzles: corner + haunted + corner,
			answers: `{"name":"corner","moves":2} {"name":"corner","moves":1} {"name":"haunted","moves":2}`,
			want:    "ok ok wrong_count",
		},
		{puzzles: standing, answers: `{"name":"any","moves":0}`, want: "ok"},
	})
}

func TestWarnings(t *testing.T) {
	for _, test := range []struct{ puzzles, answers, want string }{
		{
			corner, `{"name":"corner","moves":2} {"name":"coroner","moves":2}`,
			`answers that match no puzzle: 1; the first is named "coroner"`,
		},
		{corner + haunted + corner, `{"name":"corner","moves":2}`, `puzzles 1 and 3 are both named "corner"`},
		{corner, `{"path":"DR","completion":"LL"}`, `replies that were not read, because`},
	} {
		if _, _, got := judged(t, test.puzzles, test.answers, 0); !strings.HasPrefix(got, test.want) {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
	if _, _, got := judged(t, corner+haunted+standing+standing, `{"moves":2}`, 0); got != "" {
		t.Errorf("got the warning %q", got)
	}
}

func TestNumberedAnswers(t *testing.T) {
	three := strings.Repeat(corner, 3)
	checkReasons(t, []sheetCase{
		{puzzles: three, answers: "#1 2\n#2 -1\n#3 2", want: "ok wrong_verdict ok"},
		{puzzles: three, answers: "Case #1: 2\ncase 2: 2\nTest case #3:\n2\n", want: "ok ok ok"},
		{puzzles: three, answers: "#1\n2\nDR\n#2 2\nRD\n#3 2\n", problem: 15644, want: "ok ok malformed"},
		{puzzles: three, answers: "#1 2\n#3 2\n", want: "ok missing ok"},
		{puzzles: three, answers: "#1 2\n#1 2\n#3 2\n", want: "ok malformed ok"},
		{puzzles: three, answers: "#2 2\n#1 2\n", want: "missing ok malformed"},
		{puzzles: three, answers: "#1\n#2 2\n#3", want: "missing ok missing"},
		{puzzles: haunted, answers: "Case #1: 2 EE\n", problem: 11451, want: "ok"},
		{puzzles: three, answers: "2\n2\n2\njunk\n", want: "ok ok malformed"},
	})
}

func TestFreeText(t *testing.T) {
	const result = `"id":"local:1","status":"solved","moves":2,"path":"DR"`
	checkReasons(t, []sheetCase{
		{
			puzzles: strings.Repeat(corner, 8),
			answers: `{"answer":"DR"}
				{"completion":"So:\n<answer>right, down</answer>","answer":"LL"}
				{"response":[{"role":"user","content":"UU?"},{"role":"assistant","content":"Answer: DR"}]}
				{"answer":["down","right"]}
				{"answer":2}
				{"moves":["D","R"]}
				{"path":"\\boxed{D \\to R}"}
				{"path":"DR","response":"raw text, from which the path was taken"}`,
			want: "ok ok ok ok ok ok ok ok",
		},
		{
			puzzles: strings.Repeat(corner, 8),
			answers: `{"answer":"I would go down, then right."}
				{"answer":"DX"}
				{"path":"I would go down"}
				{"path":"DX"}
				{"answer":"unsolvable"}
				{"completion":null}
				{` + result + `,"completion":"LL"}
				{` + result + `,"completion":null}`,
			want: "malformed malformed malformed illegal_move wrong_verdict missing does_not_win missing",
		},
		{
			puzzles: strings.Repeat(corner, 4),
			answers: `{"grid":["R.#B","..##",".O##"],"path":"DR","completion":"LL"}
				{"status":"completed","response":"DR"}
				{"completion":null,"answer":"DR"}
				{"completion":null,"response":"DR"}`,
			want: "does_not_win ok missing ok",
		},
		{puzzles: bothDrop + bothDrop, answers: `{"answer":"It is impossible."} {"path":"no solution"}`, want: "ok ok"},
		{puzzles: corner + bothDrop, answers: `{"answer":"1"} {"answer":"0"}`, problem: 13459, want: "ok ok"},
	})
}

func TestRequirePathAndAttempted(t *testing.T) {
	opts := verify.SheetOptions{Judge: verify.Judge{RequirePath: true}, Attempted: true, MaxStates: 100}
	tooHard := `{"name":"hard","grid":["` + strings.Repeat("0", 200) + `"],"height":1,"width":1,` +
		`"start":[1,1],"finish":[1,200]}` + "\n"
	answers := `{"name":"corner","moves":2} {"name":"corner","answer":"2"} {"name":"corner","answer":"DR"}
		{"name":"both","status":"unsolvable"} {"name":"both","completion":null}`
	_, got, _ := judgedWith(t, corner+tooHard+bothDrop, answers, opts)
	if want := "malformed ok malformed ok missing"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestScorePathAndMeta(t *testing.T) {
	const level = `{"name":"level","grid":"#@-$.#"}` + "\n"
	verdicts, _, _ := judged(t, corner+level, `
		{"name":"corner","answer":"left, down, right","model":"m","meta":{"n":1}}
		{"name":"level","id":7,"answer":"→→"}
		{"name":"corner","answer":"=1+1","model":"-x"}`, 0)
	got := []byte(verify.CSVHeader)
	for _, v := range verdicts {
		got = v.AppendCSV(got)
	}
	want := `number,name,correct,score,reason,path,expected_moves,expected_status,detail,meta,answer_meta
1,corner,false,0.6666666666666666,not_shortest,LDR,2,solved,` +
		`"the answer's path (LDR) wins in 3 moves, but our shortest path (RD) has 2 moves",,"{""model"":""m"",""n"":1}"
2,level,true,1,ok,rR,2,solved,,,"{""id"":7}"
1,corner,false,0,malformed,,2,solved,` +
		`"no answer is marked in ""=1+1"", and it is not a list of moves",,"{""model"":""-x""}"
`
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// Answers in order take another way through the code than the same ones with a stray first line.
// There are enough for every part to need its temporary file.
func TestOrderDoesNotChangeTheVerdicts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var puzzles, answers strings.Builder
	for i := range 3000 {
		noise := make([]byte, 600)
		for at := range noise {
			noise[at] = byte(random.Uint32())
		}
		fmt.Fprintf(&puzzles, `{"name":"p%d","grid":["R.#B","..##",".O##"],"meta":"%x"}`+"\n", i, noise)
		for range random.IntN(4) {
			fmt.Fprintf(&answers, `{"name":"p%d","moves":%d,"meta":"%.200x"}`+"\n", i, 2+random.IntN(2), noise)
		}
	}
	inOrder, _, _ := judged(t, puzzles.String(), answers.String(), 0)
	inMemory, _, warnings := judged(t, puzzles.String(), `{"name":"stray"}`+"\n"+answers.String(), 0)
	want, _ := json.Marshal(inMemory)
	got, _ := json.Marshal(inOrder)
	if !bytes.Equal(got, want) || len(inOrder) < 5000 || !strings.Contains(warnings, "stray") {
		t.Errorf("%d verdicts in order differ from %d in memory; warnings %q", len(inOrder), len(inMemory), warnings)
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
		if !utf8.ValidString(answers) || strings.ContainsAny(answers, "\x00\x1f") {
			t.Skip("it may be refused as not being text")
		}
		all, _, _ := judged(t, corner+haunted+standing+noHole, answers, 0)
		if _, err := json.Marshal(all); err != nil || len(all) < 4 {
			t.Errorf("%d verdicts, %v", len(all), err)
		}
	})
}
