package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/internal/gen"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/tasks"
)

func (a *app) genCommand() *cobra.Command {
	var flags puzzleFlags
	opts := gen.Options{Count: 10}
	cmd := &cobra.Command{
		Use:   "gen KIND",
		Short: "Make random puzzles",
		Long: "Make random puzzles, on all cores. The same flags always give the same puzzles.\n\nKIND is one of " + strings.Join(kindNames(), ", ") + `.
With --problem it may be left out, and the boards are test cases for that judge:
only what it could send, mostly small, and rich in edge cases.`,
		Example: `  puzzleq gen marble --count 100 --moves 11..14 --distinct > levels.jsonl
  puzzleq gen pacman --maze --size 15x21 --seed 7 --count 1 | puzzleq show
  puzzleq gen --problem 13460 --count 1000 > cases.txt`,
		Args:      takes(0, 1),
		ValidArgs: kindNames(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				if err := flags.SetKind(args[0]); err != nil {
					return err
				}
			}
			if flags.Kind == nil {
				return usageError(cmd, "name a kind ("+strings.Join(kindNames(), ", ")+") or give --problem")
			}
			opts.Kind, opts.Problem, opts.MaxMoves = flags.Kind, flags.Problem, flags.Options().MaxMoves
			return a.generate(cmd.Context(), opts, a.outputOptions(&flags).Format == output.Judge)
		},
	}
	addGenFlags(cmd, &opts)
	flags.addProblem(cmd)
	cmd.Flags().Func("max-moves", "give the puzzles a limit of `N` moves; 0 for none (default: the judge's, raised to cover --moves)", flags.SetMaxMoves)
	cmd.Flags().Func("format", "write `FORMAT`: jsonl (the default), or judge (the default with --problem)", func(name string) (err error) {
		if flags.format, _ = output.ParseFormat(name); flags.format != output.JSONL && flags.format != output.Judge {
			return errors.New("puzzles are written as jsonl or judge")
		}
		return nil
	})
	choose(cmd, "format", string(output.JSONL), string(output.Judge))
	return cmd
}

func addGenFlags(cmd *cobra.Command, opts *gen.Options) {
	set := cmd.Flags()
	countFlag(cmd, &opts.Count, "count", "make `N` puzzles (default 10)")
	countFlag(cmd, &opts.Tries, "tries", "give up after `N` unwanted boards in a row (default: some seconds' worth)")
	set.Uint64Var(&opts.Seed, "seed", 1, "another `NUMBER` gives other puzzles")
	set.BoolVar(&opts.Maze, "maze", false, "make corridors in place of scattered obstacles")
	set.BoolVar(&opts.Distinct, "distinct", false, "keep no board twice")
	set.BoolVar(&opts.Solvable, "solvable", false, "keep only boards that can be solved within the move limit")
	set.Func("moves", "keep only boards whose shortest path is in this `RANGE`: 8..14, 8.., ..14 or 8", func(text string) error {
		span, err := tasks.ParseRange(text)
		opts.Moves = &span
		return err
	})
	set.Func("size", "rows and columns, as a `SIZE` like 8, 8x12, 5..10 or 5..10x12 (default 10)", func(text string) error {
		size, err := gen.ParseSize(text)
		opts.Size = &size
		return err
	})
	set.Func("density", "the `SHARE` of cells that are obstacles, from 0 to 1 (default: it varies by board)", func(text string) error {
		share, err := strconv.ParseFloat(text, 64)
		if opts.Density = &share; err != nil {
			return errors.New("it takes a number such as 0.25")
		}
		return nil
	})
}

// generate writes the puzzles that it gets, even when it fails to get them all.
func (a *app) generate(ctx context.Context, opts gen.Options, judge bool) error {
	var buf []byte
	flush := func() error {
		_, err := a.stdout.Write(buf)
		buf = buf[:0]
		return err
	}
	made := 0
	for job, err := range gen.Jobs(ctx, opts) {
		if errors.Is(err, gen.ErrGaveUp) {
			err = fmt.Errorf("%w; try another --size, --density or --moves, or more --tries", err)
		}
		if err != nil {
			return cmp.Or(flush(), err)
		}
		if made++; !judge {
			line, _ := job.MarshalJSON() // it cannot fail
			buf = append(append(buf, line...), '\n')
		} else {
			if made == 1 {
				a.noteLostLimit(&job, opts)
				buf = output.AppendCount(buf, opts.Kind, opts.Count)
			}
			buf = output.AppendCase(buf, job.Puzzle)
		}
		if len(buf) >= 64<<10 || a.terminal {
			if err := flush(); err != nil {
				return err
			}
		}
		a.bar.show("making", made, opts.Count)
	}
	return flush()
}

func (a *app) noteLostLimit(job *tasks.Job, opts gen.Options) {
	if job.Limit() != output.ProblemFor(opts.Kind, opts.Problem).MaxMoves {
		a.note(fmt.Sprintf("judge format has no place for a move limit; solve these with --max-moves %d", job.Limit()))
	}
}
