package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"
	"sync/atomic"

	"github.com/puzzleq/puzzleq/internal/gen"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/internal/repeat"
	"github.com/puzzleq/puzzleq/tasks"
)

// bufferSize is how much output is gathered for one write.
const bufferSize = 64 << 10

type jobStream = iter.Seq2[tasks.Job, error]

// A genWriter prints puzzles and the progress of making them. One may take seconds, so it does both by the clock.
type genWriter struct {
	app    *app
	opts   gen.Options
	format output.Format // any but output.Judge stands for JSON Lines
	made   atomic.Int64

	mu  sync.Mutex
	out *bufio.Writer
}

func (a *app) newGenWriter(opts gen.Options, format output.Format) *genWriter {
	return &genWriter{app: a, opts: opts, format: format, out: bufio.NewWriterSize(a.stdout, bufferSize)}
}

func (w *genWriter) noteProgress(made int) { w.made.Store(int64(made)) }

// print writes the puzzles that it gets, even when it fails to get them all.
func (w *genWriter) print(jobs jobStream) error {
	stopTicking := w.startTicking()
	err := w.writeAll(jobs)
	stopTicking()
	if flushErr := w.out.Flush(); !errors.Is(err, flushErr) {
		return errors.Join(flushErr, err)
	}
	return err
}

func (w *genWriter) startTicking() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var ticking sync.WaitGroup
	ticking.Go(func() { repeat.Every(ctx, barGap, w.tick) })
	return func() {
		cancel()
		ticking.Wait()
	}
}

func (w *genWriter) tick() {
	w.mu.Lock()
	defer w.mu.Unlock()
	_ = w.out.Flush() // The next write fails too.
	w.app.bar.show("making", int(w.made.Load()), w.opts.Total())
}

func (w *genWriter) writeAll(jobs jobStream) error {
	var text []byte
	isFirst := true
	for job, err := range jobs {
		if err != nil {
			return err
		}
		text = text[:0]
		if w.format == output.Judge && isFirst {
			w.noteLostLimit(&job)
			text = output.AppendCount(text, w.opts.Kind, w.opts.Total())
		}
		isFirst = false
		text = w.appendJob(text, &job)
		if err := w.write(text); err != nil {
			return err
		}
	}
	return nil
}

func (w *genWriter) appendJob(text []byte, job *tasks.Job) []byte {
	if w.format == output.Judge {
		return output.AppendCase(text, job.Puzzle)
	}
	line, _ := job.MarshalJSON() // It cannot fail.
	text = append(text, line...)
	return append(text, '\n')
}

func (w *genWriter) write(text []byte) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, err := w.out.Write(text)
	return err
}

func (w *genWriter) noteLostLimit(job *tasks.Job) {
	limit := job.Limit()
	if limit != output.ProblemFor(w.opts.Kind, w.opts.Problem).MaxMoves {
		w.app.note(fmt.Sprintf("judge format has no place for a move limit; solve these with --max-moves %d", limit))
	}
}
