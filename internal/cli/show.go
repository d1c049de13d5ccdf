package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/puzzleq/puzzleq/internal/draw"
	"github.com/puzzleq/puzzleq/internal/options"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

const playPause = 350 * time.Millisecond

func (a *app) showCommand() *cobra.Command {
	v := viewer{app: a}
	cmd := &cobra.Command{
		Use:   "show [JOB|FILE]",
		Short: "Draw a board and its solution, step by step",
		Long: "Draw a job from Redis, or the puzzles in a file, and each step of the solution.\n" +
			"With --path '', only the boards are drawn, and nothing is solved.\n" + aboutFiles,
		Example: `  puzzleq show nightly:17
  puzzleq show examples/levels.jsonl --only arcade --play
  puzzleq show levels.txt --only 3 --svg solution.svg
  puzzleq show levels.txt --path ''
  puzzleq show levels.jsonl --sheet pack.html`,
		Args:    takes(0, 1),
		PreRunE: v.checkSheetFlags,
		RunE: func(cmd *cobra.Command, args []string) error {
			subject := "-"
			if len(args) > 0 {
				subject = args[0]
			}
			v.bare = cmd.Flags().Changed("path") && v.req.Path == ""
			v.startHeadings()
			err := v.show(cmd.Context(), subject)
			return v.headings.end(err)
		},
	}
	addFlags(cmd, v.req.ForDrawing()...)
	addFlags(cmd, v.req.KindOption(), v.req.StrictOption(), v.req.MaxStatesOption())
	addFlags(cmd, waitOption(&v.req, "wait for the job to finish"), timeoutOption(&v.req))
	flags := cmd.Flags()
	flags.StringVar(&v.only, "only", "", "draw only the puzzle with this `NAME`, or this number counted from 1")
	flags.StringVar(&v.svg, "svg", "",
		"write the first puzzle as an animated SVG to `FILE`, or to - for standard output")
	flags.StringVar(&v.sheet, "sheet", "",
		"write all the boards, and then their solutions, as printable HTML to `FILE`, or to - for standard output")
	flags.BoolVar(&v.play, "play", false, "animate the steps in place, if the output is a colour terminal")
	return cmd
}

// A viewer prints each result as a heading over its drawing. Under --json it
// prints the result with its puzzle instead.
type viewer struct {
	app      *app
	req      options.Request
	only     string
	svg      string
	sheet    string
	play     bool
	bare     bool // the boards are drawn without any moves
	headings *report
}

func (v *viewer) startHeadings() {
	v.req.Puzzles = v.app.json
	v.headings = v.app.newReport(&v.req)
	v.headings.noTotal = v.bare
	if v.svg == "-" {
		// Standard output is taken by the picture.
		opts := v.app.outputOptions(&v.req)
		opts.Color = false
		opts.ShortPaths = v.app.stderrIsTerminal()
		v.headings.out = output.NewWriter(v.app.stderr, opts)
	}
}

func (v *viewer) show(ctx context.Context, subject string) error {
	if v.sheet != "" {
		return v.showSheet(ctx, subject)
	}
	return v.eachResult(ctx, subject, func(result *tasks.Result) error { return v.showResult(ctx, result) })
}

func (v *viewer) showResult(ctx context.Context, result *tasks.Result) error {
	if v.headings.written > 0 && !v.app.json {
		fmt.Fprintln(v.app.stdout)
	}
	if err := v.headings.add(result); err != nil {
		return err
	}
	if err := v.headings.out.Flush(); err != nil {
		return err
	}
	if len(result.Puzzle.Cells) == 0 {
		return nil // An invalid puzzle has no board.
	}
	if v.bare {
		return v.draw(ctx, result.Puzzle, "")
	}
	return v.drawLegalMoves(ctx, result.Puzzle, v.req.PathToDraw(result))
}

// drawLegalMoves draws a path up to its first illegal move, which is then the error.
func (v *viewer) drawLegalMoves(ctx context.Context, p solver.Puzzle, path string) error {
	_, replayErr := p.Replay(path, nil)
	if illegal, ok := errors.AsType[*solver.IllegalMoveError](replayErr); ok {
		legal := slices.Collect(p.Kind.SplitPath(path))[:illegal.Move-1]
		path = p.Kind.JoinPath(legal)
	}
	if err := v.draw(ctx, p, path); err != nil {
		return err
	}
	return replayErr
}

func (v *viewer) draw(ctx context.Context, p solver.Puzzle, path string) error {
	a := v.app
	terminal := draw.Terminal{Color: a.color}
	if a.terminal {
		terminal.Width, terminal.Height, _ = term.GetSize(int(os.Stdout.Fd())) // 0 stands for a default.
	}
	switch {
	case v.svg == "-":
		return draw.SVG(a.stdout, p, path)
	case v.svg != "":
		var picture bytes.Buffer
		if err := draw.SVG(&picture, p, path); err != nil {
			return err
		}
		return os.WriteFile(v.svg, picture.Bytes(), 0o666)
	case a.json:
		return nil
	case v.bare:
		return terminal.Board(a.stdout, p)
	case v.play && a.color:
		return terminal.Play(ctx, a.stdout, p, path, playPause)
	}
	return terminal.Strip(a.stdout, p, path)
}
