//go:build unix

package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestGuides runs each page's sh blocks in order, in an empty folder. A command
// must exit 0 unless it ends in "# exits N", and the lines of a text block must be
// among what the sh block above it printed.
func TestGuides(t *testing.T) {
	t.Parallel()
	bin := t.TempDir()
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-ldflags=-s", "-o", bin, "../../cmd/puzzleq").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	blocks, exits := regexp.MustCompile("(?ms)^```(sh|text)\n(.*?)^```$"), regexp.MustCompile(`# exits (\d+)`)
	for _, guide := range []string{"level-designers", "problem-setters", "dataset-builders"} {
		t.Run(guide, func(t *testing.T) {
			t.Parallel()
			page, err := os.ReadFile(filepath.Join("..", "..", "docs", guide+".md"))
			if err != nil {
				t.Fatal(err)
			}
			dir, printed := t.TempDir(), []byte(nil)
			for _, block := range blocks.FindAllStringSubmatch(string(page), -1) {
				if block[1] == "sh" {
					cmd := exec.CommandContext(t.Context(), "sh", "-ec", exits.ReplaceAllString(block[2], "&& exit 9 || test $$? = $1"))
					cmd.Dir, cmd.Env = dir, []string{"PATH=" + bin + ":" + os.Getenv("PATH")}
					if printed, err = cmd.CombinedOutput(); err != nil {
						t.Fatalf("%s%v\n%s", block[2], err, printed)
					}
					continue
				}
				for line := range strings.Lines(block[2]) {
					if !strings.Contains(string(printed), line) {
						t.Errorf("the page shows\n%sbut the commands printed\n%s", line, printed)
					}
				}
			}
			if printed == nil {
				t.Error("the page has no commands")
			}
		})
	}
}
