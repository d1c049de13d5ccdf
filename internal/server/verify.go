package server

import (
	"bytes"
	"context"
	"net/http"

	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/internal/verify"
)

func (s *server) verify(w http.ResponseWriter, r *http.Request) error {
	u := newUpload()
	if err := readParams(r, append(u.ForSolve(), u.RequirePathOption(), u.sourceOption())...); err != nil {
		return err
	}
	w.Header().Set("Content-Type", contentType(output.JSONL))
	return s.answerCall(w, r, &u, func(ctx context.Context, c *call) error { return c.verifyAll(ctx) })
}

// verifyAll fills the reply with the verdicts on the body's lines.
func (c *call) verifyAll(ctx context.Context) error {
	u := c.upload
	judge := verify.Judge{Problem: u.Problem, RequirePath: u.RequirePath}
	entries := input.Entries(u.source, bytes.NewReader(c.body), c.inputOptions(ctx))
	reply := replyWriter{ctx: ctx, call: c}
	for verdict, err := range judge.Inline(ctx, entries, c.solveJob) {
		if err != nil {
			return err
		}
		if err := checkPuzzleCount(verdict.Expected.ID.Number); err != nil {
			return err
		}
		line, err := verdict.MarshalJSON()
		if err != nil {
			return err
		}
		if _, err := reply.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return nil
}
