package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/draw"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

const playPause = 350 * time.Millisecond

type showFlags struct {
	puzzleFlags
	only, path, svg string
	play            bool
}

func (a *app) showCommand() *cobra.Command {
	var flags showFlags
	cmd := &cobra.Command{
		Use:   "show [JOB|FILE]",
		Short: "Draw a board and its solution, step by step",
		Long:  "Draw a job from Redis, or the puzzles in a file, and each step of the solution.\n" + aboutFiles,
		Example: `  puzzleq show nightly:17
  puzzleq show examples/levels.jsonl --only arcade --play
  puzzleq show levels.txt --only 3 --svg solution.svg`,
		Args: takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			what := append(args, "-")[0]
			id, notJob := tasks.ParseJobID(what)
			if _, notFile := os.Stat(what); notJob != nil || notFile == nil {
				return a.show(cmd.Context(), a.solveChosen(cmd.Context(), what, &flags), &flags)
			}
			return a.withClient(func(ctx context.Context, client *producer.Client, _ []string) error {
				result, err := client.Get(ctx, id, producer.Query{Puzzles: true, MaxMoves: flags.Limits()})
				return a.show(ctx, func(yield func(*tasks.Result, error) bool) { yield(&result, err) }, &flags)
			})(cmd, args)
		},
	}
	flags.addInput(cmd)
	cmd.Flags().StringVar(&flags.only, "only", "", "draw only the puzzle with this `NAME`, or this number counted from 1")
	cmd.Flags().StringVar(&flags.path, "path", "", "draw these `MOVES` in place of a shortest path")
	cmd.Flags().StringVar(&flags.svg, "svg", "", "write the first puzzle as an animated SVG to `FILE`, or to - for standard output")
	cmd.Flags().BoolVar(&flags.play, "play", false, "animate the steps in place, if the output is a colour terminal")
	return cmd
}

// solveChosen solves the puzzles of a file that --only selects.
func (a *app) solveChosen(ctx context.Context, path string, flags *showFlags) iter.Seq2[*tasks.Result, error] {
	return func(yield func(*tasks.Result, error) bool) {
		var s solver.Solver
		found := false
		for results, err := range chunk.Split("local", a.open([]string{path}, &flags.puzzleFlags, nil).jobs, 0) {
			if err != nil {
				yield(nil, err)
				return
			}
			for i := range results {
				r := &results[i]
				if flags.only != "" && flags.only != r.Name && flags.only != strconv.Itoa(r.ID.Number) {
					continue
				}
				err = chunk.Solve(ctx, &s, r)
				if found = true; !yield(r, err) {
					return
				}
			}
		}
		if !found {
			yield(nil, fmt.Errorf("no puzzle in %s has the name or number %q", path, flags.only))
		}
	}
}

// show prints each result as a heading over its drawing. Under --json it prints
// the result with its puzzle instead.
func (a *app) show(ctx context.Context, results iter.Seq2[*tasks.Result, error], flags *showFlags) error {
	flags.puzzles = a.json
	headings := a
	if flags.svg == "-" {
		headings = &app{stdout: a.stderr, stderr: a.stderr, bar: a.bar, json: a.json}
	}
	report := headings.newReport(&flags.puzzleFlags)
	for result, err := range results {
		if err != nil {
			return report.end(err)
		}
		if report.written > 0 && flags.svg != "" {
			a.note("the SVG shows the first puzzle; choose another with --only")
			break
		}
		if report.written > 0 && !a.json {
			fmt.Fprintln(a.stdout)
		}
		if err = cmp.Or(report.add(result), report.Flush()); err == nil && len(result.Puzzle.Cells) > 0 {
			err = a.drawLegalMoves(ctx, result.Puzzle, cmp.Or(strings.ToUpper(flags.path), result.Path), flags)
		}
		if err != nil {
			return err
		}
	}
	return report.end(nil)
}

// drawLegalMoves draws a path up to its first illegal move, which is then the error.
func (a *app) drawLegalMoves(ctx context.Context, p solver.Puzzle, path string, flags *showFlags) error {
	_, err := p.Replay(path, nil)
	if illegal, ok := errors.AsType[*solver.IllegalMoveError](err); ok {
		path = path[:illegal.Move-1]
	}
	return cmp.Or(a.draw(ctx, p, path, flags), err)
}

func (a *app) draw(ctx context.Context, p solver.Puzzle, path string, flags *showFlags) error {
	terminal := draw.Terminal{Color: a.color}
	if a.terminal {
		terminal.Width, terminal.Height, _ = term.GetSize(int(os.Stdout.Fd())) // 0 stands for a default
	}
	switch {
	case flags.svg == "-":
		return draw.SVG(a.stdout, p, path)
	case flags.svg != "":
		var picture bytes.Buffer
		if err := draw.SVG(&picture, p, path); err != nil {
			return err
		}
		return os.WriteFile(flags.svg, picture.Bytes(), 0o666)
	case a.json:
		return nil
	case flags.play && a.color:
		return terminal.Play(ctx, a.stdout, p, path, playPause)
	}
	return terminal.Strip(a.stdout, p, path)
}
