package cli

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/puzzleq/puzzleq/internal/gen"
	"github.com/puzzleq/puzzleq/internal/options"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

func (a *app) genCommand() *cobra.Command {
	var req options.Request
	var folder string
	opts := gen.Options{Count: 10}
	kinds := strings.Join(solver.KindNames(), ", ")
	cmd := &cobra.Command{
		Use:   "gen KIND",
		Short: "Make puzzles: random ones, those of a chosen length, or the hardest",
		Long: `Make puzzles, on all cores or on the workers. The same flags always give the same puzzles.
Where chance does not give what is asked for, a search changes a board step by step until it fits.

KIND is one of ` + kinds + `.
With --problem it may be left out, and the boards are test cases for that judge:
only what it could send, mostly small, and rich in edge cases.`,
		Example: `  puzzleq gen marble --count 100 --moves 11..14 --distinct > levels.jsonl
  puzzleq gen marble --moves 5..24 --each --count 3 --unique --no-mirrors > pack.jsonl
  puzzleq gen pacman --hardest --count 100 --batch mazes > mazes.jsonl
  puzzleq gen pacman --maze --size 15x21 --seed 7 --count 1 | puzzleq show
  puzzleq gen --problem 13460 --count 1000 > cases.txt
  puzzleq gen --problem 11451 --count 200 --out tests`,
		Args:      takes(0, 1),
		ValidArgs: solver.KindNames(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				if err := req.KindOption().Set(args[0]); err != nil {
					return err
				}
			}
			if req.Kind == nil {
				return usageError(cmd, "name a kind ("+kinds+") or give --problem")
			}
			needsBatch := req.Priority != "" || req.Retention != 0 || req.NoKeys
			if needsBatch && req.Batch == "" {
				return usageError(cmd, "--priority, --retention and --no-keys are for a batch; give --batch too")
			}
			if folder != "" && (a.json || req.Format == output.JSONL) {
				return usageError(cmd, "--out writes the judge's format, and cannot go with JSON")
			}
			opts.Kind = req.Kind
			opts.Problem = req.Problem
			opts.MaxMoves = req.MoveLimit()
			return a.generate(cmd.Context(), opts, &req, folder)
		},
	}
	maxMoves := req.MaxMovesOption()
	maxMoves.Usage = "give the puzzles a limit of `N` moves; 0 for none (default: the judge's, raised to cover --moves)"
	addFlags(cmd, req.ProblemOption(), maxMoves, options.Option{
		Name:  "format",
		Usage: "write `FORMAT`: jsonl (the default), or judge (the default with --problem)",
		Words: []string{string(output.JSONL), string(output.Judge)},
		Set:   options.Parsed(&req.Format, parsePuzzleFormat),
	}, options.Option{
		Name:  "out",
		Usage: "write the problem's test set into the folder `DIR`: 01.in, 01.out and so on",
		Needs: "problem",
		Set:   options.Text(&folder, checkFolderName),
	})
	addGenFlags(cmd, &opts)
	addSearchFlags(cmd, &opts)
	addFlags(cmd, req.ForGenBatch()...)
	bindSetting(cmd.Flags(), "retention", "retention")
	return cmd
}

func addGenFlags(cmd *cobra.Command, opts *gen.Options) {
	flags := cmd.Flags()
	flags.Uint64Var(&opts.Seed, "seed", 1, "another `NUMBER` gives other puzzles")
	flags.BoolVar(&opts.Maze, "maze", false, "make corridors in place of scattered obstacles")
	flags.BoolVar(&opts.Distinct, "distinct", false, "keep no board twice")
	flags.BoolVar(&opts.NoMirrors, "no-mirrors", false, "keep no board twice, nor its rotations and reflections")
	flags.BoolVar(&opts.Solvable, "solvable", false, "keep only boards that can be solved within the move limit")
	addFlags(cmd,
		options.Option{
			Name:  "count",
			Usage: "make `N` puzzles (default 10)",
			Set:   options.Count(&opts.Count, 1),
		},
		options.Option{
			Name:  "prefix",
			Usage: "name the boards `TEXT`1, TEXT2 and so on (default KIND-SEED-)",
			Set:   optional(&opts.Prefix, func(text string) (string, error) { return text, nil }),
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

func addSearchFlags(cmd *cobra.Command, opts *gen.Options) {
	flags := cmd.Flags()
	flags.BoolVar(&opts.Each, "each", false, "make --count boards for each length in --moves, shortest first")
	flags.BoolVar(&opts.Hardest, "hardest", false, "make each board the hardest that one search finds")
	flags.BoolVar(&opts.Unique, "unique", false, "keep only boards with exactly one shortest path")
	addFlags(cmd,
		options.Option{
			Name:  "tries",
			Usage: "turn from chance to search after `N` unwanted boards in a row (default: some seconds' worth)",
			Set:   options.Count(&opts.Tries, 1),
		},
		options.Option{
			Name:  "effort",
			Usage: "let the search for one board try `N` boards (default: as many as --tries)",
			Set:   options.Count(&opts.Effort, 1),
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

// generate makes puzzles in this process, or on the workers if the request names a batch. It prints them,
// unless there is a folder for a test set.
func (a *app) generate(ctx context.Context, opts gen.Options, req *options.Request, folder string) error {
	writer := a.newGenWriter(opts, a.outputOptions(req).Format)
	opts.Progress = writer.noteProgress
	write := writer.print
	if folder != "" {
		if err := checkNoTestSet(folder); err != nil {
			return err
		}
		write = func(jobs jobStream) error { return writer.writeTestSet(ctx, jobs, folder) }
	}
	if req.Batch == "" {
		return write(gen.Jobs(ctx, opts))
	}
	return useClient(ctx, a.redis(), func(client *producer.Client) error {
		batch := genBatch{app: a, client: client, opts: req.SubmitOptions(a.settings.Retention)}
		batch.opts.Warn = a.note
		return batch.generate(ctx, opts, write)
	})
}
