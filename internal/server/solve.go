package server

import (
	"bytes"
	"context"
	"net/http"

	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/tasks"
)

// The reader's warnings are headers, of which clients take only so many.
const (
	warningHeader     = "Puzzleq-Warning"
	maxWarningHeaders = 10
)

func (s *server) solve(w http.ResponseWriter, r *http.Request) error {
	u := newUpload()
	taken := append(u.ForSolve(), u.CountPathsOption(), u.sourceOption())
	if err := readParams(r, append(taken, u.ForOutput()...)...); err != nil {
		return err
	}
	return s.answerCall(w, r, &u, func(ctx context.Context, c *call) error { return c.solveAll(ctx, w.Header()) })
}

// solveAll fills the reply with the results of the body's puzzles.
func (c *call) solveAll(ctx context.Context, header http.Header) error {
	u := c.upload
	reading := c.inputOptions(ctx)
	reading.Warn = func(warning string) {
		if len(header.Values(warningHeader)) < maxWarningHeaders {
			header.Add(warningHeader, output.Printable(warning))
		}
	}
	writing := u.OutputOptions(output.JSONL)
	header.Set("Content-Type", contentType(writing.Format))
	rows := output.NewWriter(replyWriter{ctx: ctx, call: c}, writing)

	count := 0
	for job, err := range input.Read(u.source, bytes.NewReader(c.body), reading) {
		if err != nil {
			return err
		}
		count++
		if err := checkPuzzleCount(count); err != nil {
			return err
		}
		job.CountPaths = u.CountPaths
		result := tasks.Result{ID: tasks.JobID{Batch: "local", Number: count}, Job: job}
		if err := c.solveJob(ctx, &result); err != nil {
			return err
		}
		if !u.Filter.Match(&result.Outcome) {
			continue
		}
		if err := rows.Write(&result); err != nil {
			return err
		}
	}
	return rows.Flush()
}
