//go:build unix && compat

package e2e

import (
	"flag"
	"os/exec"
	"path/filepath"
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
		if findings := startProcess(t, cmd).exits(0).out.String(); findings != "" {
			t.Errorf("the Go API has incompatible changes:\n%s", findings)
		}
	})
}
