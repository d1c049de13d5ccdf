// Package command is the puzzleq program, for building one that knows further kinds of puzzle.
package command

import (
	"fmt"
	"os"

	"github.com/puzzleq/puzzleq/internal/cli"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
)

// exitError is the exit code of a command that could not do its work.
const exitError = 2

// Main registers the kinds, runs the command that the process's arguments name, and exits.
func Main(kinds ...*grid.Kind) {
	for _, kind := range kinds {
		if err := solver.Register(kind); err != nil {
			fmt.Fprintln(os.Stderr, "puzzleq:", err)
			os.Exit(exitError)
		}
	}
	os.Exit(cli.Main())
}
