//go:build unix

package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

var (
	codeBlock   = regexp.MustCompile("(?ms)^```(sh|text)\n(.*?)^```$")
	exitComment = regexp.MustCompile(`# exits (\d+)`)
)

// TestGuides runs each page's sh blocks in order, in an empty folder. A command
// must exit 0 unless it ends in "# exits N", and the lines of a text block must be
// among what the sh block above it printed.
func TestGuides(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	bin := t.TempDir()
	args := []string{"build", "-buildvcs=false", "-ldflags=-s", "-o", bin, "../../cmd/puzzleq"}
	if out, err := exec.CommandContext(t.Context(), "go", args...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, guide := range []string{"level-designers", "problem-setters", "dataset-builders"} {
		t.Run(guide, func(t *testing.T) {
			t.Parallel()
			page, err := os.ReadFile(filepath.Join("..", "..", "docs", guide+".md"))
			testbed.Must(t, err)
			followGuide(t, string(page), bin)
		})
	}
}

func followGuide(t *testing.T, page, bin string) {
	blocks := codeBlock.FindAllStringSubmatch(page, -1)
	if len(blocks) == 0 {
		t.Fatal("the page has no commands")
	}
	dir := t.TempDir()
	var printed string
	for _, block := range blocks {
		language, content := block[1], block[2]
		if language == "text" {
			checkPrinted(t, printed, content)
			continue
		}
		script := exitComment.ReplaceAllString(content, "&& exit 9 || test $$? = $1")
		cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
		cmd.Dir = dir
		cmd.Env = []string{"PATH=" + bin + ":" + os.Getenv("PATH")}
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s%v\n%s", content, err, out)
		}
		printed = string(out)
	}
}

func checkPrinted(t *testing.T, printed, shown string) {
	for line := range strings.Lines(shown) {
		if !strings.Contains(printed, line) {
			t.Errorf("the page shows\n%sbut the commands printed\n%s", line, printed)
		}
	}
}
