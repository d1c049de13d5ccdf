package input_test

import (
	"testing"

	"github.com/puzzleq/puzzleq/internal/input"
)

// Most cases of JSON are in testdata/json.txt.

const prettyJSON = `  {
    "kind": "PacMan",
    "grid": [
      ".X..",
      "P..G",
      "..XP"
    ]
  }`

// with returns a JSON puzzle that has further fields.
func with(fields string) string { return "{" + fields + "," + pacmanJSON[1:] }

func TestJSONThatIsNotUTF8(t *testing.T) {
	t.Parallel()
	var warnings []string
	warn := func(warning string) { warnings = append(warnings, warning) }
	text := with("\"name\":\"\xb9\xae\xc1\xa6\"") + "\n"
	jobs, err := read(text+text, input.Options{Warn: warn})
	if err != nil || len(jobs) != 2 || jobs[0].Name != "문제" {
		t.Errorf("got %+v and %v, want two jobs with the name read as CP949", jobs, err)
	}
	if len(warnings) != 1 {
		t.Errorf("got the warnings %q, want one for the file", warnings)
	}
}

func TestMaxMovesOutranksThePuzzles(t *testing.T) {
	t.Parallel()
	jobs, err := read(with(`"max_moves":4`)+"\n"+marbleText, input.Options{MaxMoves: 7})
	if err != nil || len(jobs) != 2 || jobs[0].MaxMoves != 7 || jobs[1].MaxMoves != 7 {
		t.Errorf("got %+v and %v, want two jobs with a limit of 7", jobs, err)
	}
}
