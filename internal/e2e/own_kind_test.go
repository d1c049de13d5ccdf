//go:build unix

package e2e

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// TestAKindFromAnotherModule builds the example of docs/own-kind.md, and runs it beside the stock binary.
func TestAKindFromAnotherModule(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	stock := newUserOfAnyRedis(t)
	own := stock.with()
	own.binary = own.path("tiles")
	module := filepath.Join(projectRoot, "docs", "tiles")
	testbed.Must(t, runTool(module, "go", "build", "-o", own.binary, "."))
	own.write("boards.txt", readFile(t, filepath.Join(module, "boards.jsonl"))+`{"grid":"P.PX"}`+"\n")

	stock.want(1, "solve", "boards.txt")
	stock.worker()
	own.submit()
	stock.statusSays(`no live worker knows the kind "tiles"`)
	if done := stock.status().Finished; done != 1 {
		t.Errorf("the stock worker has solved %d jobs, want the one of its own kind", done)
	}

	own.worker()
	const answers = "2\n31\n-1\n34\n2 EE\n"
	own.want(0, "results", "b", "--wait", "--format", "judge").prints(answers)
	results := own.want(0, "results", "b", "--json").out.String()
	stock.want(0, "results", "b", "--json").prints(results)
	own.want(0, "verify", "boards.txt", own.write("results.jsonl", results))

	if got := own.want(0, "show", "b:1").out.String(); !strings.Contains(got, "2. L") {
		t.Errorf("show prints %s", got)
	}
	page := own.want(0, "show", "boards.txt", "--sheet", "-").out.String()
	if strings.Count(page, "<svg") != 5 || !strings.Contains(page, "tiles · 31 moves") {
		t.Errorf("the sheet is %s", page)
	}
	reply, err := getUncompressed(t, own.server()+"/v1/jobs/b:1/drawing")
	testbed.Must(t, err)
	picture, err := io.ReadAll(reply)
	if err != nil || strings.Count(string(picture), "<animateTransform") < 2 {
		t.Errorf("got %v and the picture %s", err, picture)
	}

	own.write("made.jsonl", own.want(0, "gen", "tiles", "--count", "3", "--moves", "12").out.String())
	own.want(0, "run", "--format", "judge", "made.jsonl").prints("12\n12\n12\n")

	// No board of 2 x 3 tiles takes more than 21 moves.
	hardest := own.want(0, "gen", "tiles", "--size", "2x3", "--hardest", "--count", "1", "--batch", "hardest")
	own.want(0, "solve", "--format", "judge", own.write("hardest.jsonl", hardest.out.String())).prints("21\n")
}
