package server

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/puzzleq/puzzleq/internal/output"
)

// An export is the body of a reply with results. It begins the reply as late as
// it can, so that an early error still gets its own status.
type export struct {
	w        http.ResponseWriter
	format   output.Format
	compress bool
	outbox   *outbox   // leads to w
	body     io.Writer // nil until the reply has begun
}

func (e *export) hasBegun() bool { return e.body != nil }

// begin sends the headers, unless that has been done.
func (e *export) begin() {
	if e.hasBegun() {
		return
	}
	setStreamHeaders(e.w.Header(), contentType(e.format))
	e.w.Header().Set("Vary", "Accept-Encoding")
	e.body = e.outbox
	if e.compress {
		e.w.Header().Set("Content-Encoding", "gzip")
		// Any other level keeps tables between writes, which an export that waits would hold.
		e.body, _ = gzip.NewWriterLevel(e.outbox, gzip.StatelessCompression) // It fails only for an unknown level.
	}
	e.w.WriteHeader(http.StatusOK)
}

func (e *export) Write(p []byte) (int, error) {
	e.begin()
	return e.body.Write(p)
}

func (e *export) flush() error {
	e.begin()
	if zipped, ok := e.body.(*gzip.Writer); ok {
		if err := zipped.Flush(); err != nil {
			return err
		}
	}
	if err := e.outbox.send(); err != nil {
		return err
	}
	return http.NewResponseController(e.w).Flush()
}

func (e *export) close() error {
	e.begin()
	if zipped, ok := e.body.(*gzip.Writer); ok {
		if err := zipped.Close(); err != nil {
			return err
		}
	}
	return e.outbox.send()
}

// markIncomplete adds a line that is no result in any format. The connection is
// dropped next, but a saved file or a careless proxy would not show that.
func (e *export) markIncomplete(p problem) {
	fmt.Fprintln(e, "puzzleq: this export is incomplete:", p.Detail)
	_ = e.flush() // The client may be gone.
}

func contentType(format output.Format) string {
	switch format {
	case output.JSONL:
		return "application/x-ndjson"
	case output.CSV:
		return "text/csv; charset=utf-8"
	}
	return "text/plain; charset=utf-8"
}

func acceptsGzip(r *http.Request) bool {
	accepted := strings.ToLower(r.Header.Get("Accept-Encoding"))
	accepted = strings.ReplaceAll(accepted, " ", "")
	for coding := range strings.SplitSeq(accepted, ",") {
		name, weight, _ := strings.Cut(coding, ";q=")
		if name == "gzip" {
			q, _ := strconv.ParseFloat(cmp.Or(weight, "1"), 64) // A malformed weight counts as 0.
			return q > 0
		}
	}
	return false
}
