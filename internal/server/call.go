package server

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/tasks"
)

// A call is a request that the server answers from its own solvers, with no Redis. It reads its whole body before it
// solves, since only then does net/http notice a client that leaves. It writes its whole reply afterwards, so that
// the reply is complete or else an error.
type call struct {
	*server
	upload *upload
	place  place

	body  []byte
	reply bytes.Buffer
}

const (
	solvePath  = "/v1/solve"
	verifyPath = "/v1/verify"
)

func isCall(r *http.Request) bool { return r.URL.Path == solvePath || r.URL.Path == verifyPath }

// These are the limits of a call, which docs/http.md and openapi.yaml state too.
const (
	maxCallBytes      = 8 << 20
	maxCallReplyBytes = 16 << 20
	maxCallPuzzles    = 10_000
	maxCallStates     = 1 << 21 // of each search
)

const batchAdvice = "larger work goes to POST /v1/batches"

// answerCall has work fill the reply of a call, and sends that. Past a limit, its error points to batches.
func (s *server) answerCall(
	w http.ResponseWriter, r *http.Request, u *upload, work func(context.Context, *call) error,
) error {
	c := &call{server: s, upload: u, place: place{classes: s.callClasses}}
	err := c.answer(w, r, work)
	if err == nil {
		return nil
	}
	p := problemOf(r, err)
	if p.Status != http.StatusRequestEntityTooLarge && p.Status != http.StatusTooManyRequests {
		return err
	}
	discardBody(r)
	return refuse(p.Status, p.Detail+"; "+batchAdvice)
}

// discardBody is for clients, such as Python's, that see no reply unless they can send their whole body first.
func discardBody(r *http.Request) {
	const maxDiscardedBytes = 8 * maxCallBytes
	listensFirst := r.Header.Get("Expect") != ""
	if !listensFirst && r.ContentLength <= maxDiscardedBytes {
		_, _ = io.CopyN(io.Discard, r.Body, maxDiscardedBytes) // The limit on silence ends it too.
	}
}

func (c *call) answer(w http.ResponseWriter, r *http.Request, work func(context.Context, *call) error) error {
	if c.upload.MaxStates > maxCallStates {
		detail := fmt.Sprintf("parameter max_states: the limit here is %d; %s", maxCallStates, batchAdvice)
		return refuse(http.StatusBadRequest, detail)
	}
	if err := checkBodyHeaders(r, maxCallBytes); err != nil {
		return err
	}
	select {
	case c.calls <- struct{}{}:
		defer func() { <-c.calls }()
	default:
		detail := fmt.Sprintf("the limit of %d calls at once is reached; try again shortly", c.MaxCalls)
		return refuse(http.StatusTooManyRequests, detail)
	}
	defer c.place.leave()
	if err := c.readBody(w, r); err != nil {
		return err
	}

	tooSlow := refuse(http.StatusRequestEntityTooLarge, "the work takes over the limit of "+c.MaxCallTime.String())
	ctx, cancel := context.WithTimeoutCause(r.Context(), c.MaxCallTime, tooSlow)
	defer cancel()
	if err := work(ctx, c); err != nil {
		return err
	}
	w.Header().Set("Content-Length", strconv.Itoa(c.reply.Len()))
	_, err := c.reply.WriteTo(w)
	return err
}

func (c *call) readBody(w http.ResponseWriter, r *http.Request) error {
	body := c.openBody(w, r, maxCallBytes)
	defer body.close()
	var err error
	c.body, err = io.ReadAll(&reservingReader{body: body, reserve: func(bytes int) error {
		return c.place.growWithin(r.Context(), bytes, c.MaxQueueTime)
	}})
	return err
}

// A reservingReader tells reserve how many bytes have come, before each read. So memory goes by what a client sends,
// and not by what it announces.
type reservingReader struct {
	body    io.Reader
	reserve func(bytes int) error
	count   int
}

func (r *reservingReader) Read(p []byte) (int, error) {
	if err := r.reserve(r.count); err != nil {
		return 0, err
	}
	n, err := r.body.Read(p)
	r.count += n
	return n, err
}

// reserve waits for room for the body, the reply so far and so many bytes more. It fails once the context has ended,
// which stops a reader that finds no puzzles.
func (c *call) reserve(ctx context.Context, more int) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return c.place.growWithin(ctx, len(c.body)+c.reply.Len()+more, c.MaxQueueTime)
}

// inputOptions says how the body is read.
func (c *call) inputOptions(ctx context.Context) input.Options {
	opts := c.upload.InputOptions()
	opts.MaxBytes = maxCallBytes
	opts.Reserve = func(bytes int) error { return c.reserve(ctx, bytes) }
	return opts
}

func checkPuzzleCount(count int) error {
	if count > maxCallPuzzles {
		return fmt.Errorf("%w: the limit is %d puzzles", input.ErrTooLarge, maxCallPuzzles)
	}
	return nil
}

// solveJob gives a job its outcome. It fails only when the context ends.
func (c *call) solveJob(ctx context.Context, job *tasks.Result) error {
	budget := cmp.Or(c.upload.MaxStates, maxCallStates)
	if err := c.solvers.solve(ctx, job, budget); err != nil {
		return err
	}
	if budget == maxCallStates && chunk.SpentBudget(&job.Outcome) {
		job.Error += "; " + batchAdvice
	}
	return nil
}

// A replyWriter adds to the reply of a call.
type replyWriter struct {
	ctx  context.Context
	call *call
}

func (w replyWriter) Write(p []byte) (int, error) {
	c := w.call
	if c.reply.Len()+len(p) > maxCallReplyBytes {
		detail := fmt.Sprintf("the reply is over the limit of %d bytes", maxCallReplyBytes)
		return 0, refuse(http.StatusRequestEntityTooLarge, detail)
	}
	if err := c.reserve(w.ctx, len(p)); err != nil {
		return 0, err
	}
	return c.reply.Write(p)
}
