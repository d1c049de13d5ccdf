package verify_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/internal/verify"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

const downLeft = `"grid":["######","#B.#R#","#..O.#","######"]`

// judgeInline returns the verdicts on some lines as JSON, and how many jobs were solved for them.
func judgeInline(t *testing.T, maxStates int, lines ...string) (verdicts []string, solved int) {
	t.Helper()
	s := solver.Solver{MaxStates: maxStates}
	solve := func(ctx context.Context, job *tasks.Result) error {
		solved++
		return chunk.SolveUnvalidated(ctx, &s, job)
	}
	entries := input.Entries("f", strings.NewReader(strings.Join(lines, "\n")), input.Options{})
	for verdict, err := range (verify.Judge{}).Inline(t.Context(), entries, solve) {
		if err != nil {
			t.Fatal(err)
		}
		row, err := verdict.MarshalJSON()
		if err != nil {
			t.Fatal(err)
		}
		verdicts = append(verdicts, string(row))
	}
	if len(verdicts) != len(lines) {
		t.Fatalf("got %d verdicts for %d lines", len(verdicts), len(lines))
	}
	return verdicts, solved
}

func TestInlineVerdicts(t *testing.T) {
	t.Parallel()
	with := func(fields string) string { return "{" + downLeft + "," + fields + "}" }
	const right = `"correct":true`
	long := strings.Repeat("Let me think. ", 100_000)
	for line, parts := range map[string][]string{
		with(`"id":"b:1","status":"solved","moves":2,"path":"DL"`):                  {right, `"name":null`},
		with(`"id":"b:1","status":"solved","moves":2,"path":"DL","completion":"U"`): {`"reason":"does_not_win"`},
		with(`"completion":"` + long + `<answer>DL</answer>"`):                      {right},
		with(`"path":"DL","prompt":"` + long + `"`):                                 {right},
		with(`"path":"DL","names":1,"grids":2,"kinds":3`):                           {right},
		with(`"completion":"` + "\xe2\x86" + `<answer>↓←</answer>"`):                {right},
		with(`"path":"DL","name":"a","meta":1,"model":"m"`):                         {`"name":"a","meta":1,`},
		with(`"path":"DL","model":"m"`):                                             {`"answer_meta":{"model":"m"}`},
		with(`"path":"DL","max_move":1`):                                            {`did you mean \"max_moves\"`},
		with(`"path":"DL","max_moves":1`):                                           {`"expected_status":"over_limit"`},
		`{"input":"1 4\nP.PX\n","status":"invalid"}`:                                {`"reason":"wrong_verdict"`},
		`{"Grid":["P.P"],"path":"E"}`:                                               {`did you mean \"grid\"`},
		`{"grid":["#R.O#"],"name":"a","path":"R"}`:                                  {`"name":"a"`, `invalid: f:1: `},
		`{"grid":["#R.O#"`:                                                          {`"malformed"`, "cut short"},
		with(`"path":"DL"`) + with(`"path":"DL"`):                                   {`"malformed"`, "more text"},
		`[1]`: {`"malformed"`, "is not a JSON object"},
	} {
		verdicts, _ := judgeInline(t, 0, line)
		for _, part := range parts {
			if !strings.Contains(verdicts[0], part) {
				t.Errorf("%.150s: %s is missing from %.400s", line, part, verdicts[0])
			}
		}
	}
}

func TestInlineSolvesEachPuzzleOnce(t *testing.T) {
	t.Parallel()
	corridor := func(finish int) string {
		return fmt.Sprintf(`{"grid":["0000"],"height":1,"width":1,"start":[1,1],"finish":[1,%d],"path":"RR"}`, finish)
	}
	lines := []string{
		`{` + downLeft + `,"path":"DL"}`,
		corridor(3),
		corridor(4),
		`{` + downLeft + `,"status":"unsolvable","max_moves":1}`,
		`{"name":"other",` + downLeft + `,"status":"unsolvable"}`,
		corridor(3),
	}
	verdicts, solved := judgeInline(t, 0, lines...)
	var correct []bool
	for _, verdict := range verdicts {
		correct = append(correct, strings.Contains(verdict, `"correct":true`))
	}
	if diff := cmp.Diff([]bool{true, true, false, true, false, true}, correct); diff != "" || solved != 3 {
		t.Errorf("solved %d puzzles, want 3; -want +got:\n%s", solved, diff)
	}
}

func TestInlineGoesOnAfterASpentBudget(t *testing.T) {
	t.Parallel()
	line := `{` + downLeft + `,"path":"DL","model":"m"}`
	verdicts, solved := judgeInline(t, 1, line, line)
	for _, part := range []string{`"correct":false,"reason":"undecided"`, `"failed"`, "budget", `{"model":"m"}`} {
		if !strings.Contains(verdicts[1], part) || solved != 1 {
			t.Errorf("solved %d puzzles, and got %s; want 1, and %s", solved, verdicts[1], part)
		}
	}
}
