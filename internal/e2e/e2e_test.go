//go:build unix

// Package e2e tests the puzzleq binary against real servers, processes and signals.
package e2e

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	_ "github.com/puzzleq/puzzleq/internal/cli" // A change to the product must outdate cached test results.
)

// projectRoot is the module's folder, as seen from this package.
const projectRoot = "../.."

var (
	buildDir string // holds what the tests build, until they have all ended
	binary   string // the command, built from the working tree
)

func TestMain(m *testing.M) {
	var err error
	buildDir, err = os.MkdirTemp("", "puzzleq-e2e")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(buildDir) }()

	binary = filepath.Join(buildDir, "puzzleq")
	if err := runTool(projectRoot, "go", "build", "-o", binary, "./cmd/puzzleq"); err != nil {
		panic(err)
	}
	// These tests mostly wait, so more of them run at once than there are cores. The command line outranks this.
	_ = flag.Set("test.parallel", "8")
	m.Run()
}

// runTool runs a program in a folder. Its error includes all that the program printed.
func runTool(dir, program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return nil
}
