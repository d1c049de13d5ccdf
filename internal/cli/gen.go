package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/internal/gen"
	"github.com/puzzleq/puzzleq/internal/options"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/tasks"
)

func (a *app) genCommand() *cobra.Command {
	var req options.Request
	opts := gen.Options{Count: 10}
	kinds := strings.Join(options.KindNames(), ", ")
	cmd := &cobra.Command{
		Use:   "gen KIND",
		Short: "Make random puzzles",
		Long: `Make random puzzles, on all cores. The same flags always give the same puzzles.

KIND is one of ` + kinds + `.
With --problem it may be left out, and the boards are test cases for that judge:
only what it could send, mostly small, and rich in edge cases.`,
		Example: `  puzzleq gen marble --count 100 --moves 11..14 --distinct > levels.jsonl
  puzzleq gen pacman --maze --size 15x21 --seed 7 --count 1 | puzzleq show
  puzzleq gen --problem 13460 --count 1000 > cases.txt`,
		Args:      takes(0, 1),
		ValidArgs: options.KindNames(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				if err := req.KindOption().Set(args[0]); err != nil {
					return err
				}
			}
			if req.Kind == nil {
				return usageError(cmd, "name a kind ("+kinds+") or give --problem")
			}
			opts.Kind = req.Kind
			opts.Problem = req.Problem
			opts.MaxMoves = req.MoveLimit()
			return a.generate(cmd.Context(), opts, a.outputOptions(&req).Format)
		},
	}
	maxMoves := req.MaxMovesOption()
	maxMoves.Usage = "give the puzzles a limit of `N` moves; 0 for none (default: the judge's, raised to cover --moves)"
	addFlags(cmd, req.ProblemOption(), maxMoves, options.Option{
		Name:  "format",
		Usage: "write `FORMAT`: jsonl (the default), or judge (the default with --problem)",
		Words: []string{string(output.JSONL), string(output.Judge)},
		Set:   options.Parsed(&req.Format, parsePuzzleFormat),
	})
	addGenFlags(cmd, &opts)
	return cmd
}

func addGenFlags(cmd *cobra.Command, opts *gen.Options) {
	flags := cmd.Flags()
	flags.Uint64Var(&opts.Seed, "seed", 1, "another `NUMBER` gives other puzzles")
	flags.BoolVar(&opts.Maze, "maze", false, "make corridors in place of scattered obstacles")
	flags.BoolVar(&opts.Distinct, "distinct", false, "keep no board twice")
	flags.BoolVar(&opts.Solvable, "solvable", false, "keep only boards that can be solved within the move limit")
	addFlags(cmd,
		options.Option{
			Name:  "count",
			Usage: "make `N` puzzles (default 10)",
			Set:   options.Count(&opts.Count, 1),
		},
		options.Option{
			Name:  "tries",
			Usage: "give up after `N` unwanted boards in a row (default: some seconds' worth)",
			Set:   options.Count(&opts.Tries, 1),
		},
		options.Option{
			Name:  "moves",
			Usage: "keep only boards whose shortest path is in this `RANGE`: 8..14, 8.., ..14 or 8",
			Set:   optional(&opts.Moves, tasks.ParseRange),
		},
		options.Option{
			Name:  "size",
			Usage: "rows and columns, as a `SIZE` like 8, 8x12, 5..10 or 5..10x12 (default 10, or 6 for rushhour)",
			Set:   optional(&opts.Size, gen.ParseSize),
		},
		options.Option{
			Name:  "density",
			Usage: "the `SHARE` of cells that are obstacles, from 0 to 1 (default: it varies by board)",
			Set:   optional(&opts.Density, parseDensity),
		},
	)
}

// optional is options.Parsed for a value that is nil unless it is given.
func optional[T any](dst **T, parse func(string) (T, error)) options.Setter {
	return options.Parsed(dst, func(text string) (*T, error) {
		value, err := parse(text)
		return &value, err
	})
}

func parsePuzzleFormat(name string) (output.Format, error) {
	format, _ := output.ParseFormat(name) // Its error would offer the formats of results.
	if format != output.JSONL && format != output.Judge {
		return "", errors.New("puzzles are written as jsonl or judge")
	}
	return format, nil
}

func parseDensity(text string) (float64, error) {
	share, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return 0, errors.New("it takes a number such as 0.25")
	}
	return share, nil
}

// generate writes the puzzles that it gets, even when it fails to get them all.
// Any format but output.Judge stands for JSON Lines.
func (a *app) generate(ctx context.Context, opts gen.Options, format output.Format) error {
	var buf []byte
	flush := func() error {
		_, err := a.stdout.Write(buf)
		buf = buf[:0]
		return err
	}
	made := 0
	for job, err := range gen.Jobs(ctx, opts) {
		if err != nil {
			return errors.Join(flush(), err)
		}
		made++
		if format == output.Judge {
			if made == 1 {
				a.noteLostLimit(&job, opts)
				buf = output.AppendCount(buf, opts.Kind, opts.Count)
			}
			buf = output.AppendCase(buf, job.Puzzle)
		} else {
			line, _ := job.MarshalJSON() // It cannot fail.
			buf = append(buf, line...)
			buf = append(buf, '\n')
		}
		if len(buf) >= bufferSize || a.terminal {
			if err := flush(); err != nil {
				return err
			}
		}
		a.bar.show("making", made, opts.Count)
	}
	return flush()
}

// bufferSize is how much output is gathered for one write.
const bufferSize = 64 << 10

func (a *app) noteLostLimit(job *tasks.Job, opts gen.Options) {
	if job.Limit() != output.ProblemFor(opts.Kind, opts.Problem).MaxMoves {
		a.note(fmt.Sprintf("judge format has no place for a move limit; solve these with --max-moves %d", job.Limit()))
	}
}
