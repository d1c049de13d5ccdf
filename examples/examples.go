// Package examples holds a few small puzzles of every kind.
package examples

import "embed"

// Files are the examples: a judge file for each kind, and named levels as JSON Lines.
//
//go:embed *.txt *.jsonl
var Files embed.FS
