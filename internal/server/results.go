package server

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

// A selection is what a request for results asks for.
type selection struct {
	producer.Query
	output  output.Options
	limit   int  // 0 for none
	partial bool // what there is of a batch that is not fully submitted will do
}

func (sel *selection) read(r *http.Request) error {
	var choices input.Choices
	err := params{
		"after": number(&sel.After, 0), "limit": number(&sel.limit, 1), "wait": queryWait(&sel.Query),
		"with_puzzles": flag(&sel.Puzzles), "partial": flag(&sel.partial), "problem": choices.SetProblem,
		"format": func(name string) (err error) {
			sel.output.Format, err = output.ParseFormat(name)
			return err
		},
		"status": sel.AddStatuses,
		"moves": func(span string) error {
			if sel.Moves = nil; span == "" { // as a form sends an empty field
				return nil
			}
			return sel.SetMoves(span)
		},
	}.read(r)
	sel.MaxMoves = choices.Limits()
	usual := output.JSONL
	if choices.Problem != nil && !sel.Puzzles {
		usual = output.Judge
	}
	sel.output = output.Options{Format: cmp.Or(sel.output.Format, usual), Problem: choices.Problem, Puzzles: sel.Puzzles}
	return err
}

func (s *server) results(w http.ResponseWriter, r *http.Request) error {
	var sel selection
	if err := sel.read(r); err != nil {
		return err
	}
	if err := s.reachable(r, sel.Query); err != nil {
		return err
	}
	out := &export{w: w, format: sel.output.Format, compress: acceptsGzip(r)}
	rows := output.NewWriter(out, sel.output)
	sel.Waiting = func(tasks.Batch) error { return cmp.Or(rows.Flush(), out.flush()) }
	var row tasks.Result // one for all, which saves an allocation per result
	count := 0
	for result, err := range s.client.Results(r.Context(), r.PathValue("id"), sel.Query) {
		if row = result; err == nil {
			err = rows.Write(&row)
		} else if sel.partial && errors.Is(err, tasks.ErrIncomplete) {
			break
		}
		if err != nil {
			if out.body != nil && rows.Flush() == nil {
				out.breakOff(problemOf(r, err))
			}
			return err
		}
		if count++; count == sel.limit {
			break
		}
	}
	return cmp.Or(rows.Flush(), out.close())
}

// reachable makes a request fail at once if Redis is down, where its query would wait that out.
func (s *server) reachable(r *http.Request, q producer.Query) error {
	if !q.Wait {
		return nil
	}
	return s.client.Ping(r.Context())
}

// An export is the body of a reply with results. It begins the reply as late as
// it can, so that an early error still gets its own status.
type export struct {
	w        http.ResponseWriter
	format   output.Format
	compress bool
	body     io.Writer // nil until the reply has begun
}

func (e *export) begin() io.Writer {
	if e.body != nil {
		return e.body
	}
	contentType := "text/plain; charset=utf-8"
	switch e.format {
	case output.JSONL:
		contentType = "application/x-ndjson"
	case output.CSV:
		contentType = "text/csv; charset=utf-8"
	}
	setStreamHeaders(e.w.Header(), contentType)
	e.w.Header().Set("Vary", "Accept-Encoding")
	if e.body = e.w; e.compress {
		e.w.Header().Set("Content-Encoding", "gzip")
		e.body, _ = gzip.NewWriterLevel(e.w, gzip.BestSpeed) // fails only for an unknown level
	}
	e.w.WriteHeader(http.StatusOK)
	return e.body
}

func (e *export) Write(p []byte) (int, error) { return e.begin().Write(p) }

func (e *export) flush() error {
	if zipped, ok := e.begin().(*gzip.Writer); ok {
		if err := zipped.Flush(); err != nil {
			return err
		}
	}
	return http.NewResponseController(e.w).Flush()
}

func (e *export) close() error {
	if zipped, ok := e.begin().(*gzip.Writer); ok {
		return zipped.Close()
	}
	return nil
}

// breakOff adds a line that is no result in any format. The connection is dropped
// next, but a saved file or a careless proxy would not show that.
func (e *export) breakOff(p problem) {
	fmt.Fprintln(e, "puzzleq: this export is incomplete:", p.Detail)
	_ = e.flush() // the client may be gone
}

func acceptsGzip(r *http.Request) bool {
	for coding := range strings.SplitSeq(strings.ToLower(strings.ReplaceAll(r.Header.Get("Accept-Encoding"), " ", "")), ",") {
		if name, weight, _ := strings.Cut(coding, ";q="); name == "gzip" {
			q, _ := strconv.ParseFloat(cmp.Or(weight, "1"), 64)
			return q > 0
		}
	}
	return false
}
