// Package puzzlefile reads puzzles as the puzzleq command does: judge text or JSON, in any of the ways that people
// save them, and gzipped or not.
//
// The jobs come one at a time, so a file never has to fit in memory, and they can go straight to
// producer.Client.Submit. Each job is the caller's to keep.
//
// A puzzle that could not be read is a job with a Fault, so that job n is always puzzle n. A job without one may
// still break its kind's rules, which Puzzle.Check and Solver.Solve report. An error means that the input cannot be
// read any further, and ends the sequence. It matches tasks.ErrInvalid if the content is to blame, as when it holds
// no puzzle at all.
package puzzlefile

import (
	"bytes"
	"io"
	"iter"

	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// Options adjust how puzzles are read. The zero value is ready to use.
type Options struct {
	// Kind, if set, is the kind of every puzzle. Otherwise each is recognised from its content.
	Kind *grid.Kind
	// Warn, if set, gets a line for each thing that was passed over, such as text between the puzzles.
	Warn func(warning string)
}

// Read yields the puzzles in r, with name as their File. The sequence consumes r, so it can be used once.
func Read(name string, r io.Reader, opts Options) iter.Seq2[tasks.Job, error] {
	return withOwnCells(input.Read(name, r, opts.forInput()))
}

// ReadPath yields the puzzles in a file, or in a folder and its subfolders. In a folder it passes over answers,
// documents and source code, and takes case9.in before case10.in.
func ReadPath(path string, opts Options) iter.Seq2[tasks.Job, error] {
	if path == "-" { // Package input would take it for standard input.
		path = "./-"
	}
	return withOwnCells(input.Files([]string{path}, nil, opts.forInput()))
}

func (o Options) forInput() input.Options { return input.Options{Kind: o.Kind, Warn: o.Warn} }

// withOwnCells copies each job's cells, since package input reuses them for the next job.
func withOwnCells(jobs iter.Seq2[tasks.Job, error]) iter.Seq2[tasks.Job, error] {
	return func(yield func(tasks.Job, error) bool) {
		for job, err := range jobs {
			job.Puzzle.Cells = bytes.Clone(job.Puzzle.Cells)
			if !yield(job, err) {
				return
			}
		}
	}
}
