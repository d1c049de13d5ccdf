//go:build unix && compat

package e2e

import (
	"flag"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

var apidiff = flag.String("compat.apidiff", "apidiff", "the apidiff program; make compat-test installs it")

func TestCompatGoAPI(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		const module = "github.com/puzzleq/puzzleq"
		releasedAPI := filepath.Join(t.TempDir(), "api")
		testbed.Must(t, runTool(r.tree, *apidiff, "-m", "-w", releasedAPI, module))

		// apidiff exits 0 whatever it finds. The findings are its standard output.
		cmd := exec.Command(*apidiff, "-m", "-incompatible", releasedAPI, module)
		cmd.Dir = projectRoot
		var stderr strings.Builder
		cmd.Stderr = &stderr
		findings, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, stderr.String())
		}
		if len(findings) > 0 {
			t.Errorf("the Go API has incompatible changes:\n%s", findings)
		}
	})
}
