package input_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

const prettyJSON = "  {\n    \"kind\": \"PacMan\",\n    \"grid\": [\n      \".X..\",\n      \"P..G\",\n      \"..XP\"\n    ]\n  }"

func sameKind() cmp.Option { return cmp.Comparer(func(a, b *grid.Kind) bool { return a == b }) }

// with returns a JSON puzzle that has further fields.
func with(fields string) string { return "{" + fields + "," + pacmanJSON[1:] }

func TestJSONLayouts(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"lines":           pacmanJSON + "\r\n \r\n" + pacmanJSON,
		"quoted":          "> " + pacmanJSON + "\n> " + pacmanJSON,
		"joined":          pacmanJSON + pacmanJSON,
		"array":           "[" + pacmanJSON + ", " + pacmanJSON + "]",
		"pretty array":    "[\n" + prettyJSON + ",\n" + prettyJSON + "\n]\n",
		"pretty objects":  prettyJSON + "\n" + prettyJSON,
		"no-break spaces": strings.ReplaceAll("[\n"+prettyJSON+",\n"+prettyJSON+"]", " ", "\u00a0"),
		"fenced":          "```json\n" + pacmanJSON + "\n" + pacmanJSON + "\n```\n",
		"comments":        "// levels\n[\n  // easy\n" + prettyJSON + ", // hard\n" + prettyJSON + "\n]",
		"trailing commas": "[" + pacmanJSON + `,{"grid":[".X..","P..G","..XP",],},]`,
		"other grids":     `{"grid":"\n. x . .\r\np . . g\r\n. . x p\r\n"} {"grid":[[".","X",".","."],["p",".",".","G"],"..XP"]}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expect(t, text, input.Options{}, pacman, pacman)
		})
	}
	expect(t, `{"grid":[[1,1,0],[0,0,0.0],["0",0,1]],"height":"1","width":2.0,"start":[2,1],"finish":[3,1e0]}`, input.Options{}, rectangle)
}

func TestMalformedJSONCostsOneJob(t *testing.T) {
	t.Parallel()
	const digits = `{"grid":["00"],"height":1,"width":1,`
	for text, want := range map[string]string{
		`{"kind":"pacman","grid":["P`:        "the JSON object is cut short",
		`{"kind":"pacman","grid":[`:          "the JSON object is cut short",
		`{`:                                  "the JSON object is cut short",
		`pacman","grid":["P.P"]}`:            "the line is not a JSON object",
		`P.P"]}`:                             "the line is not a JSON object",
		`null`:                               "the line is not a JSON object",
		`{'grid': ['P.P']}`:                  "malformed JSON",
		`{"grid":["P.P"}`:                    "the JSON object is cut short",
		`{"grid":"P.P"]`:                     "malformed JSON",
		`{}`:                                 `the puzzle has no "grid"`,
		`{"grid":[]}`:                        "the grid is empty",
		`{"grid":7}`:                         `"grid" must be`,
		`{"grid":[110]}`:                     "row 1 must be",
		`{"grid":[["P","..","P"]]}`:          `".." in row 1, column 2`,
		`{"grid":["P.P",".."]}`:              "row 2 has 2 cells",
		`{"grid":"P.. ..P"}`:                 "row 1 has spaces",
		`{"grid":["..."]}`:                   "the cells do not show",
		`{"kind":"chess","grid":"P.P"}`:      `unknown kind "chess"`,
		`{"gird":"P.P"}`:                     `unknown field "gird": did you mean "grid"?`,
		with(`"maxMoves":3`):                 `unknown field "maxMoves"`,
		with(`"max_moves":3,"max_move":3`):   `unknown field "max_move"`,
		with(`"max_moves":-1`):               `"max_moves" must be`,
		with(`"max_moves":1.5`):              `"max_moves" must be`,
		with(`"max_moves":1 2`):              "malformed JSON",
		with(`"max_moves":NaN`):              "malformed JSON",
		with(`"grid":"PP"`):                  `the field "grid" is given twice`,
		digits + `"start":[1,1]}`:            `the puzzle has no "finish"`,
		digits + `"start":[1],"finish":[1]}`: `"start" must be 2 whole numbers`,
		digits + `"stert":[1,1]}`:            `unknown field "stert"`,
	} {
		t.Run(text, func(t *testing.T) {
			t.Parallel()
			expect(t, pacmanJSON+"\n"+text+"\n"+pacmanJSON, input.Options{}, pacman, "invalid at 2: "+want, pacman)
		})
	}
	expect(t, "["+pacmanJSON+`,7,"x",null,`+with(`"a":oops`)+","+pacmanJSON+"]", input.Options{},
		pacman, "invalid", "invalid", "invalid", "invalid", pacman)
	expect(t, "[\n"+strings.Replace(prettyJSON, `G",`, "G", 1)+",\n"+prettyJSON+"]", input.Options{}, "invalid at 2", pacman)
}

func TestLabels(t *testing.T) {
	t.Parallel()
	type labels struct {
		Name, Meta string
		MaxMoves   int
	}
	for fields, want := range map[string]labels{
		`"name":"a\"\u00e9", "max_moves":4`:       {Name: `a"é`, MaxMoves: 4},
		`"id":12345678901234567890,"max_moves":0`: {Name: "12345678901234567890", MaxMoves: tasks.NoLimit},
		`"id":"x","name":"y","max_moves":null`:    {Name: "y"},
		`"id":"x","status":"draft"`:               {Name: "x"},
		`"id":"b:7","status":"solved","moves":1`:  {},
		"\"name\":\"\xb9\xae\xc1\xa6\"":           {Name: "문제"},
		`"meta": {"z": [1.50, "a b"], "a": {}}`:   {Meta: `{"z":[1.50,"a b"],"a":{}}`},
		`"z":1,"meta":{"m":2},"game":3,"width":4`: {Meta: `{"game":3,"m":2,"width":4,"z":1}`},
		`"z":1,"meta":"text"`:                     {Meta: `{"meta":"text","z":1}`},
		`"z":1,"meta":{"z":2}`:                    {Meta: `{"meta":{"z":2},"z":1}`},
		`"name":"bad","z":1,"max_moves":"many"`:   {Name: "bad", Meta: `{"z":1}`},
	} {
		jobs, err := read(with(fields), input.Options{})
		if err != nil || len(jobs) != 1 {
			t.Fatalf("%s: got %d jobs and %v", fields, len(jobs), err)
		}
		if got := (labels{jobs[0].Name, string(jobs[0].Meta), jobs[0].MaxMoves}); got != want {
			t.Errorf("%s: got %+v, want %+v", fields, got, want)
		}
	}
}

func TestMaxMovesOutranksThePuzzles(t *testing.T) {
	t.Parallel()
	jobs, err := read(with(`"max_moves":4`)+"\n"+marbleText, input.Options{MaxMoves: 7})
	if err != nil || len(jobs) != 2 || jobs[0].MaxMoves != 7 || jobs[1].MaxMoves != 7 {
		t.Errorf("got %+v and %v, want two jobs with a limit of 7", jobs, err)
	}
}
