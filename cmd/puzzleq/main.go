// Puzzleq solves grid puzzles in bulk, through a job queue in Redis.
package main

import "github.com/puzzleq/puzzleq/command"

func main() { command.Main() }
