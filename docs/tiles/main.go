// Tiles is puzzleq with one more kind of puzzle: sliding tiles.
package main

import "github.com/puzzleq/puzzleq/command"

func main() { command.Main(kind()) }
