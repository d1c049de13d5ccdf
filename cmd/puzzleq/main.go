// Puzzleq solves grid puzzles in bulk, through a job queue in Redis.
package main

import (
	"os"

	"github.com/puzzleq/puzzleq/internal/cli"
)

func main() { os.Exit(cli.Main()) }
